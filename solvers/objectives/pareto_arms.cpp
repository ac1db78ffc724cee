#include "fogbench/solvers/objectives/pareto_arms.hpp"

#include "fogbench/kernels/lane_math.hpp"

namespace fogbench::objectives {

ParetoArms::ParetoArms(std::size_t actions, std::size_t objectives)
    : actions_(actions), hopes_(objectives, actions), candidates_(actions + 1) {}

std::uint32_t ParetoArms::choose(const Arms& arms, const float* means, std::uint32_t visits,
                                 float exploration, std::uint64_t random) {
  std::size_t count = 0;
  const auto offer = [&](std::uint32_t action, bool wanted) {
    candidates_[count] = action;
    count += wanted ? 1 : 0;
  };
  const auto any_candidate = [&] { return candidates_[((random >> 32) * count) >> 32]; };
  for (std::uint32_t action = 0; action < actions_; ++action) {
    offer(action,
          arms.started[action] == 0 && arms.tallies[action].mean <= static_cast<float>(visits));
  }
  if (count > 0) return any_candidate();

  const RealColumns hopes = hopes_.view();
  const float spread = exploration * std::sqrt((2 * std::log(static_cast<float>(visits))) +
                                               (std::log(static_cast<float>(hopes.width)) / 2));
  for (std::size_t first = 0; first < actions_; first += kRegisterLanes) {
    const detail::ArmLanes<false> lanes(arms, first);
    const Real<Vector> bonus = Real<Vector>(spread) / sqrt(to_real(max(lanes.started, 1)));
    for (std::size_t part = 0; part < hopes.width; ++part) {
      const Real<Vector> mean = load<Vector>(means + (part * actions_) + first);
      store(select(lanes.exists && lanes.finished > 0, mean + bonus, -kNeverOpens),
            hopes.column(part) + first);
    }
  }
  for (std::uint32_t action = 0; action < actions_; ++action) {
    offer(action,
          arms.started[action] > 0 && (arms.tallies[action].count == 0 || !dominated(action)));
  }
  return any_candidate();
}

bool ParetoArms::dominated(std::size_t action) const {
  const auto hopes = hopes_.view();
  for (std::size_t first = 0; first < actions_; first += kRegisterLanes) {
    Real<Vector> least_lead = kNeverOpens;
    Real<Vector> most_lead = -kNeverOpens;
    for (std::size_t part = 0; part < hopes.width; ++part) {
      const Real<Vector> lead = load<Vector>(hopes.column(part) + first) - hopes.at(part, action);
      least_lead = min(least_lead, lead);
      most_lead = max(most_lead, lead);
    }
    if (any(least_lead >= 0.0F && most_lead > 0.0F)) return true;
  }
  return false;
}

}  // namespace fogbench::objectives
