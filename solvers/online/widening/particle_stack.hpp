#pragma once

// A weighted particle set that only grows, and that threads share without a lock.
//
// It is a stack of arena records that never change, so one compare-and-swap on its head adds a
// particle. Each record also links one further down, at skew-binary distances (Myers, 1983), and
// holds the weight beneath both. A draw is therefore wait-free and takes O(log n) steps.

#include <cmath>
#include <new>

#include "fogbench/solvers/online/widening/worker.hpp"

namespace fogbench {

struct Particle {
  double total = 0;  // Its own weight and all beneath it, in units of exp(log_unit).
  float log_unit = 0;
  float beneath = 0;
  float beneath_jump = 0;
  Arena::Index next = Arena::kNone;
  Arena::Index jump = Arena::kNone;
  Cell jump_length = 0;
  float reward = 0;  // Of the step that led to this state.

  // The state's cells follow the record.
  [[nodiscard]] Cell* state() { return reinterpret_cast<Cell*>(this + 1); }
};
static_assert(sizeof(Particle) == 40);

template <Sharing S>
class ParticleStack {
 public:
  ParticleStack(const Arena& arena, Arena::Index& head) : arena_(&arena), head_(&head) {}

  // Adds one lane of `states`, unless its weight is negligible or the arena is full.
  void push(Arena::Cursor& cursor, const ConstColumns& states, std::size_t lane, float reward,
            float log_weight) const {
    if (!std::isfinite(log_weight)) return;
    Arena::Index seen = read<S>(*head_, std::memory_order_acquire);
    if (seen != Arena::kNone && log_weight < at(seen).log_unit - kNegligible) return;
    const Arena::Index made =
        cursor.allocate(units_for_cells((sizeof(Particle) / sizeof(Cell)) + states.width));
    if (made == Arena::kNone) return;
    do {
      auto* const particle = new (arena_->at(made)) Particle(on_top_of(seen, log_weight));
      particle->reward = reward;
      read_lane(states, lane, particle->state());
    } while (!relink<S>(*head_, seen, made));
  }

  // A particle in proportion to its weight, or null if there is none.
  [[nodiscard]] Particle* draw(Stream stream) const {
    const Arena::Index top = read<S>(*head_, std::memory_order_acquire);
    if (top == Arena::kNone) return nullptr;
    Particle* particle = &at(top);
    const auto target = static_cast<float>(particle->total * stream.unit());
    while (particle->beneath > target) {
      particle = &at(particle->beneath_jump > target ? particle->jump : particle->next);
    }
    return particle;
  }

 private:
  // No stack holds enough particles to make up for a factor of e to this power.
  static constexpr float kNegligible = 30;

  [[nodiscard]] Particle& at(Arena::Index index) const {
    return *std::launder(reinterpret_cast<Particle*>(arena_->at(index)));
  }

  [[nodiscard]] Particle on_top_of(Arena::Index top, float log_weight) const {
    // A particle that dwarfs all others starts the stack afresh, so no weight can overflow.
    if (top == Arena::kNone || log_weight > at(top).log_unit + (2 * kNegligible)) {
      return {.total = 1, .log_unit = log_weight};
    }
    const Particle& below = at(top);
    Particle made{.total = below.total + std::exp(log_weight - below.log_unit),
                  .log_unit = below.log_unit,
                  .beneath = static_cast<float>(below.total),
                  .beneath_jump = below.beneath,
                  .next = top,
                  .jump = top,
                  .jump_length = 1};
    if (below.jump != Arena::kNone && at(below.jump).jump_length == below.jump_length) {
      made.jump = at(below.jump).jump;
      made.beneath_jump = at(below.jump).beneath_jump;
      made.jump_length = (2 * below.jump_length) + 1;
    }
    return made;
  }

  const Arena* arena_;
  Arena::Index* head_;
};

}  // namespace fogbench
