#pragma once

#include <filesystem>

#include "fogbench/bench/study/machine.hpp"
#include "fogbench/bench/study/shard.hpp"
#include "fogbench/bench/study/study.hpp"

namespace fogbench {

struct RunOptions {
  std::filesystem::path folder = {};  // Empty: keep no rows.
  int jobs = 0;                       // 0: as many as fit.
  Shard shard = {};
  std::filesystem::path trace = {};  // Where the steps of a traced study go.
  // Share the study with the other processes that mpirun started, if any. Once in a process.
  bool joins_ranks = false;
};

// Checks the study, plays the episodes that the folder lacks, and returns the summary of all that
// it then holds. Like anything that forks, it must come before this process makes any Team.
// MPI ranks other than 0 return null.
Json run_study(const Study& study, const RunOptions& options);

// Throws what run_study would throw about the folder, but plays and writes nothing.
void check_continues(const Study& study, const std::filesystem::path& folder);

// Checks the study, and judges from a few short episodes of its first cell how long it would take
// if all cells were as slow.
double estimate_study_seconds(const Study& study, const Machine& machine);

}  // namespace fogbench
