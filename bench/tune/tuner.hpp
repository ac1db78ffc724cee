#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "fogbench/bench/study/study.hpp"
#include "fogbench/bench/tune/ranges.hpp"

namespace fogbench {

inline constexpr std::size_t kMaxCandidates = 1024;
inline constexpr std::int64_t kMaxTuningDecisions = 1'000'000'000;

struct TuningEffort {
  std::size_t candidates = 32;
  std::int64_t decisions = 0;  // For each cell. 0: those of 1,000 episodes of full length.
  int jobs = 0;
};

// Tunes each cell of a study on one domain, with the same effort. Episodes are played in worker
// processes, on worlds that no study can meet.
class Tuner {
 public:
  // Throws a UsageError for anything wrong with the study, the ranges or the effort.
  Tuner(Study study, const std::vector<Range>& asked, TuningEffort effort);

  // One of `tuned` in docs/tuning.md.
  [[nodiscard]] Json tune(std::size_t cell) const;

  [[nodiscard]] std::int64_t decisions() const { return effort_.decisions; }
  [[nodiscard]] bool domain_is_file() const { return domain_is_file_; }

 private:
  Study study_;
  TuningEffort effort_;
  std::vector<std::vector<Range>> ranges_;
  int horizon_ = 0;
  double lowest_return_ = 0;
  bool domain_is_file_ = false;
};

}  // namespace fogbench
