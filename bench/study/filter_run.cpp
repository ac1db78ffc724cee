#include "fogbench/bench/study/filter_run.hpp"

#include <bit>

#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/budget.hpp"

namespace fogbench {

FilterRun::FilterRun(const Model& model, const FilterSettings& settings, std::size_t filters,
                     int threads, std::uint64_t seed)
    : model_(&model),
      policy_(model.policy(model.info().rollout)),
      seed_(seed),
      batch_(model, settings, filters, threads),
      evidence_(filters),
      action_(model.info().actions.width) {
  worlds_.reserve(filters);
  std::vector<RowView> visible;
  while (worlds_.size() < filters) {
    worlds_.emplace_back(model, Stream::for_episode(seed, Purpose::kWorld, episodes_++));
    visible.push_back(worlds_.back().visible());
  }
  batch_.reset(visible, Stream::for_episode(seed, Purpose::kBelief, 0).child(0));
}

// Takes a step that does not end the episode, starting new episodes until one does not.
void FilterRun::advance_world(std::size_t index) {
  constexpr int kMostAttempts = 10'000;
  World& world = worlds_[index];
  const Stream acting = Stream::for_episode(seed_, Purpose::kSolver, index).child(steps_);
  Row first_visible;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    model_->act(policy_, {repeated(world.visible()), repeated(world.history())}, single(action_), 1,
                {acting.child(attempt)});
    world.step(action_);
    if (!world.ended()) {
      if (attempt == 0) return;
      past_depletions_ += filters()[index].depletions();
      batch_.reset(index, first_visible, Stream::for_episode(seed_, Purpose::kBelief, episodes_));
      return;
    }
    world = World(*model_, Stream::for_episode(seed_, Purpose::kWorld, episodes_++));
    first_visible.assign(world.visible().begin(), world.visible().end());
  }
  throw UsageError("this domain's episodes end at their first step, so there is nothing to filter");
}

double FilterRun::step() {
  ++steps_;
  for (std::size_t index = 0; index < worlds_.size(); ++index) {
    advance_world(index);
    evidence_[index] = worlds_[index].evidence();
    particle_updates_ += filters()[index].size();
  }
  const auto start = Clock::now();
  batch_.update(evidence_, Stream::for_episode(seed_, Purpose::kBelief, 0).child(steps_));
  return seconds_since(start);
}

std::uint64_t FilterRun::depletions() const {
  std::uint64_t count = past_depletions_;
  for (const ParticleFilter& filter : filters()) count += filter.depletions();
  return count;
}

std::uint64_t FilterRun::checksum() const {
  std::uint64_t hash = 0;
  const auto add = [&](std::uint64_t bits) { hash = Stream(hash ^ bits).bits(); };
  for (const ParticleFilter& filter : filters()) {
    const ConstColumns states = filter.states();
    filter.for_each_weight([&](std::size_t particle, double weight) {
      add(std::bit_cast<std::uint64_t>(weight));
      for (std::size_t column = 0; column < states.width; ++column)
        add(states.at(column, particle));
    });
  }
  return hash;
}

}  // namespace fogbench
