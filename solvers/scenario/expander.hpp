#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "fogbench/solvers/scenario/heuristic.hpp"
#include "fogbench/solvers/scenario/records.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench::scenario {

// Builds nodes for one thread. It holds one belief at a time: take_root or take_child makes its
// particles, and expand steps them under every action offered. A planner says how beliefs are
// drawn, and how the outcomes of an action are split among children.
class Expander {
 public:
  virtual ~Expander() = default;

  // After the arena has been cleared.
  void restart(Arena& arena, const Outlook& outlook);

  // Each returns the number of particles.
  std::size_t take_root(const Situation& situation);
  std::size_t take_child(Node& parent, const Edge& edge, const Child& child, int depth);

  // The node of the belief in hand, not yet published; kNone if the arena is full or, below the
  // root, if the deadline passes.
  Arena::Index expand();
  [[nodiscard]] bool arena_is_full() const { return cursor_.ran_out(); }

  // What the default policy does in the root, if there is one and the root is in hand.
  std::optional<Cell> default_action();

  // Since the restart. Stepping a parent's particles again, to enter a child, is not counted.
  [[nodiscard]] std::uint64_t model_steps() const { return model_steps_; }

 protected:
  // A child as its parent sees it. The bounds are multiplied by the chance.
  struct Branch {
    Cell witness;
    float chance;
    Interval bounds;
  };

  // Particles have `extra_columns` after the key.
  Expander(const Model& model, const Settings& settings, std::size_t extra_columns);

  // Each fills `held`, and returns the number of particles.
  virtual std::size_t draw_root(const Belief& belief) = 0;
  // Leaves the witness's step in lane `child.witness` of `next`.
  virtual std::size_t draw_child(ConstColumns parents, std::size_t count, Cell action,
                                 const Child& child) = 0;

  // Fills `branches` from the `count` lanes of `next` that start at `first`, in which the
  // particles in hand took `action`. Returns the mean reward.
  virtual float split(Cell action, std::size_t first, std::size_t count) = 0;

  // Repeats the step that led to the belief in hand, for some of the parent's particles.
  void replay(ConstColumns parents, Cell action, std::size_t first, std::size_t count);
  // Draws states from the belief into `held`.
  void sample(const Belief& belief, std::size_t count);
  // Gives each particle in hand a key of its own.
  void deal_keys(std::size_t count);

  [[nodiscard]] const Model& model() const { return *model_; }
  [[nodiscard]] const Outlook& outlook() const { return outlook_; }
  [[nodiscard]] int depth() const { return depth_; }

  Buffer held;
  Successors next;
  Heuristic lower;
  Heuristic upper;
  std::vector<Branch> branches;

 private:
  void find_actions();
  void step_all(std::span<const Cell> actions);
  bool build_edge(Edge* edge, Cell action, float reward);
  [[nodiscard]] Columns particles_of(Node& node) const;

  const Model* model_;
  const Settings* settings_;
  std::size_t lanes_;
  std::vector<float> discounts_;  // By depth.
  Arena* arena_ = nullptr;
  Arena::Cursor cursor_;
  Outlook outlook_;
  std::uint64_t model_steps_ = 0;

  // The belief in hand.
  std::size_t count_ = 0;
  int depth_ = 0;
  float weight_ = 1;
  Row history_;
  Row offered_set_;
  Row offered_;
};

using MakeExpander = std::function<std::unique_ptr<Expander>(const Settings& settings)>;

}  // namespace fogbench::scenario
