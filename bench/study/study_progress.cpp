#include "fogbench/bench/study/study_progress.hpp"

#include <fmt/format.h>

namespace fogbench {
namespace {

// First guesses, until a solver has been timed.
constexpr double kStepsPerEpisode = 30;
constexpr double kSecondsPerSimulation = 3e-7;
constexpr double kSecondsPerModelStep = 5e-9;

double budget_seconds(const Budget& budget) {
  if (!budget.counted()) return budget.amount;
  return budget.amount *
         (budget.kind == Budget::Kind::kSteps ? kSecondsPerModelStep : kSecondsPerSimulation);
}

}  // namespace

StudyProgress::StudyProgress(const Study& study, const Backlog& backlog) : study_(&study) {
  for (const auto& episodes : backlog) {
    left_.push_back(episodes.size());
    total_ += episodes.size();
  }
}

void StudyProgress::add(const PlayedEpisode& played) {
  const StudyCell& cell = study_->cells()[played.cell];
  Pace& pace = pace_of_solver_[cell.setting.solver];
  pace.seconds += played.seconds;
  pace.budget_seconds += budget_seconds(cell.budget);
  spent_core_seconds_ += played.seconds * cell.setting.threads;
  --left_[played.cell];
  ++played_;
  if (played.failed) ++failed_;
}

void StudyProgress::show(std::string_view doing) {
  if (!bar_.due()) return;
  double core_seconds = spent_core_seconds_;
  for (std::size_t index = 0; index < left_.size(); ++index) {
    const StudyCell& cell = study_->cells()[index];
    const Pace& pace = pace_of_solver_[cell.setting.solver];
    const double factor =
        pace.budget_seconds > 0 ? pace.seconds / pace.budget_seconds : kStepsPerEpisode;
    core_seconds += static_cast<double>(left_[index]) * factor * budget_seconds(cell.budget) *
                    cell.setting.threads;
  }
  bar_.show(spent_core_seconds_ / core_seconds,
            fmt::format("{}/{} episodes{}  {}", played_, total_,
                        failed_ > 0 ? fmt::format(", {} failed", failed_) : "", doing));
}

}  // namespace fogbench
