#include "fogbench/bench/tune/halving.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

namespace fogbench {
namespace {

constexpr double kMostInAHeat = 1e6;  // Episodes, over all entrants.
// Every heat builds its solvers anew, so a round's last scraps are left to the next round.
constexpr double kScraps = 0.03;

std::int64_t round_count(std::size_t candidates) {
  return static_cast<std::int64_t>(std::bit_width(candidates - 1)) + 1;
}

class Rounds {
 public:
  Rounds(std::size_t candidates, std::int64_t horizon, const PlayHeat& play)
      : horizon_(horizon), play_(&play), values_(candidates + 1), costs_(candidates + 1) {}

  // The lengths of episodes are not known in advance, so a round is several heats, each sized by
  // those before it. `each` sees the scores of every heat.
  template <class Each>
  Halving::Round play(const std::vector<std::size_t>& entrants, std::int64_t allowance, Each each) {
    Halving::Round round{entrants, 0, std::vector<double>(entrants.size())};
    const std::int64_t end = spent_ + allowance;
    while (static_cast<double>(end - spent_) > kScraps * static_cast<double>(allowance) ||
           round.episodes == 0) {
      const std::uint32_t count =
          std::max<std::uint32_t>(heat_size(entrants, end - spent_), round.episodes == 0 ? 1 : 0);
      if (count == 0) break;
      const auto scores = (*play_)(entrants, next_episode_, count);
      next_episode_ += count;
      round.episodes += count;
      for (std::size_t place = 0; place < entrants.size(); ++place) {
        round.means[place] += add(entrants[place], scores[place]);
      }
      each(scores);
    }
    for (double& mean : round.means) mean /= round.episodes;
    return round;
  }

  // All who are left have played the same episodes.
  [[nodiscard]] double total(std::size_t entrant) const { return values_[entrant]; }
  [[nodiscard]] std::int64_t spent() const { return spent_; }

 private:
  struct Cost {
    double episodes = 0;
    double decisions = 0;
  };

  double add(std::size_t entrant, const std::vector<Score>& scores) {
    double sum = 0;
    for (const Score& score : scores) {
      sum += score.value;
      spent_ += score.decisions;
      costs_[entrant].decisions += static_cast<double>(score.decisions);
      ++costs_[entrant].episodes;
    }
    values_[entrant] += sum;
    return sum;
  }

  // One made-up episode of full length keeps a few short ones from promising too much.
  [[nodiscard]] std::uint32_t heat_size(const std::vector<std::size_t>& entrants,
                                        std::int64_t left) const {
    double decisions = 0;
    for (const std::size_t entrant : entrants) {
      const Cost& cost = costs_[entrant];
      decisions += (cost.decisions + static_cast<double>(horizon_)) / (cost.episodes + 1);
    }
    const double most = kMostInAHeat / static_cast<double>(entrants.size());
    return static_cast<std::uint32_t>(std::clamp(static_cast<double>(left) / decisions, 0.0, most));
  }

  std::int64_t horizon_;
  const PlayHeat* play_;
  std::vector<double> values_;
  std::vector<Cost> costs_;
  std::uint32_t next_episode_ = 0;
  std::int64_t spent_ = 0;
};

}  // namespace

std::int64_t Halving::least_allowance(std::size_t candidates, std::int64_t horizon) {
  return round_count(candidates) * static_cast<std::int64_t>(candidates) * horizon;
}

Halving Halving::run(std::size_t candidates, std::int64_t allowance, std::int64_t horizon,
                     const PlayHeat& play) {
  Halving result;
  Rounds rounds(candidates, horizon, play);
  std::vector<std::size_t> left(candidates);
  std::iota(left.begin(), left.end(), 1);
  while (left.size() > 1) {
    const std::int64_t share = (allowance - rounds.spent()) / round_count(left.size());
    result.rounds.push_back(rounds.play(left, share, [](const auto& /*scores*/) {}));
    std::ranges::stable_sort(left, std::greater(),
                             [&](std::size_t entrant) { return rounds.total(entrant); });
    left.resize((left.size() + 1) / 2);
  }

  result.finalist = left.front();
  const Round last =
      rounds.play({result.finalist, kGiven}, allowance - rounds.spent(), [&](const auto& scores) {
        for (std::size_t episode = 0; episode < scores[0].size(); ++episode) {
          result.gains.push_back(scores[0][episode].value - scores[1][episode].value);
        }
      });
  result.rounds.push_back(last);
  result.winner = last.means[0] > last.means[1] ? result.finalist : kGiven;
  result.decisions = rounds.spent();
  return result;
}

}  // namespace fogbench
