#pragma once

// Successive halving (Karnin, Koren and Somekh, 2013), with compute counted in decisions.
//
// Each round has an equal share of the allowance. All who are left play the same episodes, and the
// better half, by their mean over all rounds, goes on. The last one left owes its mean partly to
// luck, so a final round on fresh episodes sets it against the solver as it was given.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace fogbench {

struct Score {
  double value = 0;  // Minus infinity for a failure that has no return.
  std::int64_t decisions = 0;
};

// Plays `count` episodes, from `first` on, with each entrant, and returns their scores in that
// order.
using PlayHeat = std::function<std::vector<std::vector<Score>>(
    const std::vector<std::size_t>& entrants, std::uint32_t first, std::uint32_t count)>;

struct Halving {
  struct Round {
    std::vector<std::size_t> entrants;
    std::uint32_t episodes = 0;      // For each of them.
    std::vector<double> means = {};  // Over this round.
  };

  static constexpr std::size_t kGiven = 0;  // The entrant that only plays the final.

  // Entrants 1 to `candidates` start. An episode is expected to take at most `horizon` decisions.
  static Halving run(std::size_t candidates, std::int64_t allowance, std::int64_t horizon,
                     const PlayHeat& play);
  // Enough for one episode of each candidate in the first round.
  static std::int64_t least_allowance(std::size_t candidates, std::int64_t horizon);

  std::vector<Round> rounds;  // The last is the final.
  std::size_t finalist = 0;
  std::vector<double> gains;  // The finalist's over the given solver, in each episode of the final.
  std::size_t winner = 0;     // The finalist, if its mean in the final is the higher.
  std::int64_t decisions = 0;
};

}  // namespace fogbench
