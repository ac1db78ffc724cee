#pragma once

#include <map>
#include <string>
#include <vector>

#include "fogbench/bench/study/progress.hpp"
#include "fogbench/bench/study/scheduler.hpp"

namespace fogbench {

// A study's progress bar. Episodes differ in cost a thousandfold, so it goes by expected time:
// each solver's time per unit of budget so far, applied to the cells that it has left.
class StudyProgress {
 public:
  StudyProgress(const Study& study, const Backlog& backlog);

  void add(const PlayedEpisode& played);
  [[nodiscard]] bool due() const { return bar_.due(); }
  void show(std::string_view doing);

 private:
  struct Pace {
    double seconds = 0;
    double budget_seconds = 0;  // Of one decision, added up over the same episodes.
  };

  const Study* study_;
  Progress bar_;
  std::vector<std::size_t> left_;
  std::map<std::string, Pace> pace_of_solver_;
  std::size_t total_ = 0;
  std::size_t played_ = 0;
  std::size_t failed_ = 0;
  double spent_core_seconds_ = 0;
};

}  // namespace fogbench
