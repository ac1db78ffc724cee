#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <string>
#include <vector>

#include "fogbench/bench/study/machine.hpp"
#include "fogbench/bench/study/study.hpp"

namespace fogbench {

// For each cell of a study, the numbers of the episodes still to play.
using Backlog = std::vector<std::deque<std::uint32_t>>;

struct PlayedEpisode {
  std::size_t cell = 0;  // An index into Study::cells.
  std::uint32_t episode = 0;
  bool oversubscribed = false;  // At some point more threads were running than CPUs are usable.
  bool failed = false;
  std::string text;  // The worker's measurements, or why it failed.
};

// Plays the backlog in worker processes and hands over each episode as it ends. One that throws,
// crashes or hangs is handed over as failed, and a new worker carries on.
// `jobs` is the number of episodes at once. With 0 it is as many as fit the machine: under a time
// budget each thread then has a core to itself.
void play_episodes(const Study& study, Backlog backlog, const Machine& machine, int jobs,
                   const std::function<void(const PlayedEpisode&)>& record);

}  // namespace fogbench
