#include "fogbench/solvers/learn_meter.hpp"

#include <algorithm>

#include "fogbench/solvers/online/meter.hpp"

namespace fogbench {

LearnMeter::LearnMeter(const LearnSetup& setup, std::string_view usual)
    : setup_(&setup), budget_(setup.budget.value_or(Budget::parse(usual))) {}

bool LearnMeter::spend(const Effort& effort) {
  const std::scoped_lock lock(mutex_);
  effort_ += effort;
  interrupted_ =
      interrupted_ || (setup_->report && !setup_->report(std::max(spent(), done_), status_));
  return !interrupted_ && (budget_.counted() || spent() < 1);
}

void LearnMeter::set_status(std::string status, double done) {
  const std::scoped_lock lock(mutex_);
  status_ = std::move(status);
  done_ = done;
}

double LearnMeter::spent() const {
  const std::scoped_lock lock(mutex_);
  const bool steps = budget_.kind == Budget::Kind::kSteps;
  const double amount = budget_.counted()
                            ? static_cast<double>(steps ? effort_.model_steps : effort_.simulations)
                            : seconds_since(setup_->start);
  return std::min(amount / budget_.amount, 1.0);
}

std::string_view LearnMeter::stop_reason() const {
  const std::scoped_lock lock(mutex_);
  if (interrupted_) return "interrupted";
  return spent() < 1 ? "finished" : to_string(Meter::stop_reason(budget_));
}

}  // namespace fogbench
