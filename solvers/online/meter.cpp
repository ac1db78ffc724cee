#include "fogbench/solvers/online/meter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace fogbench {

void Meter::restart(const Budget& budget, Clock::time_point start, const Lanes& lanes, int worker,
                    int workers) {
  kind_ = budget.kind;
  share_ = budget.counted() ? std::floor((budget.amount + (workers - 1 - worker)) / workers)
                            : budget.amount;
  start_ = start;
  lanes_ = lanes;
  owes_a_wave_ = worker == 0;
  last_width_ = 0;
}

std::size_t Meter::next_width(const Effort& spent) {
  double affordable = 0;
  if (kind_ == Budget::Kind::kSeconds) {
    affordable = affordable_in_time();
  } else {
    const bool steps = kind_ == Budget::Kind::kSteps;
    const auto cost = static_cast<double>(steps ? lanes_.most_steps_each : lanes_.simulations_each);
    const double left = share_ - static_cast<double>(steps ? spent.model_steps : spent.simulations);
    affordable = std::min(left / cost, std::max(share_ / 4 / cost, 1.0));
  }
  // Each worker's wave is blind to the returns of all the others, which tells most in a young tree.
  if (lanes_.shares_tree) {
    affordable = std::min(affordable, std::max(static_cast<double>(spent.simulations) / 128, 16.0));
  }
  const double least = std::exchange(owes_a_wave_, false) ? 1 : 0;
  last_width_ =
      static_cast<std::size_t>(std::clamp(affordable, least, static_cast<double>(lanes_.widest)));
  return last_width_;
}

double Meter::affordable_in_time() {
  const double now = seconds_since(start_);
  if (last_width_ > 0) seconds_per_lane_ = (now - last_seconds_) / static_cast<double>(last_width_);
  last_seconds_ = now;
  if (now >= share_) return 0;
  if (seconds_per_lane_ == 0) return 1;
  // A wave that was descheduled looks slow. Going on with one lane, rather than stopping early,
  // corrects the estimate at once.
  return std::max(std::min(share_ - now, share_ / 4) / seconds_per_lane_, 1.0);
}

StopReason Meter::stop_reason(const Budget& budget) {
  if (!budget.counted()) return StopReason::kDeadline;
  return budget.kind == Budget::Kind::kSteps ? StopReason::kSteps : StopReason::kSimulations;
}

}  // namespace fogbench
