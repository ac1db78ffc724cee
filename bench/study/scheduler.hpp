#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "fogbench/bench/study/study.hpp"

namespace fogbench {

// For each cell of a study, the numbers of the episodes still to play.
using Backlog = std::vector<std::deque<std::uint32_t>>;

struct PlayedEpisode {
  std::size_t cell = 0;  // An index into Study::cells.
  std::uint32_t episode = 0;
  bool oversubscribed = false;  // At some point more threads were running than CPUs are usable.
  bool failed = false;
  double seconds = 0;
  std::string text;  // The worker's measurements, or why it failed.
};

// What the workers may use.
struct Capacity {
  // Episodes at once. With 0 it is as many as fit: under a time budget each thread then has a core
  // to itself.
  int jobs = 0;
  int cpus = 1;  // 0 if not even one is ours alone.
  int cores = 1;
};

inline constexpr int kTickMilliseconds = 500;

// Plays the backlog in worker processes and hands over each episode as it ends. One that throws,
// crashes or hangs is handed over as failed, and a new worker carries on. Meanwhile it calls
// `tick`, at least once in kTickMilliseconds, with the cell that it has come to.
void play_episodes(const Study& study, Backlog backlog, const Capacity& capacity,
                   const std::function<void(const PlayedEpisode&)>& record,
                   const std::function<void(std::size_t cell)>& tick);

}  // namespace fogbench
