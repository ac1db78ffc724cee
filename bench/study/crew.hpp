#pragma once

// Shares a study among the ranks of an MPI job. Rank 0 leads: it alone touches the result folder,
// so the machines need no common disk. It deals out the episodes in advance, and the other ranks
// send back each one as it ends. Without MPI the leader is the whole crew.

#include <cstddef>
#include <functional>
#include <memory>

#include "fogbench/bench/study/ranks.hpp"
#include "fogbench/bench/study/scheduler.hpp"

namespace fogbench {

// What one rank is to play.
struct Hand {
  Backlog backlog;
  int sharers = 1;  // The ranks that may run on its CPUs, itself included.
};

// Each takes the manifest that this rank would write, and the description of its run.

class Leader {
 public:
  // Hears from every rank. Throws a UsageError if one of them has another study.
  Leader(Ranks& ranks, const Json& manifest, const Json& run);

  // A list, by rank.
  [[nodiscard]] const Json& runs() const { return *runs_; }

  // Sends the others their parts of the backlog, and returns our own.
  Hand deal(const Backlog& backlog);

  // Hands over the episodes that have come in, after waiting up to this long for the first.
  void collect(int milliseconds, const std::function<void(int rank, const PlayedEpisode&)>& record);
  [[nodiscard]] bool is_owed_episodes() const { return owed_ > 0; }

 private:
  Ranks* ranks_;
  std::shared_ptr<Json> runs_;
  std::size_t owed_ = 0;
};

Hand ask_leader(Ranks& ranks, const Json& manifest, const Json& run);
void tell_leader(const Ranks& ranks, const PlayedEpisode& played);

}  // namespace fogbench
