// Two problems in which an early cue decides a later reward, as laid out by Allen, Kirtland, Tao et
// al. (2024). The T-maze is Bakker's (2001).

#include <fmt/format.h>

#include <array>

#include "fogbench/domains/puzzles/puzzle.hpp"

namespace fogbench {
namespace {

OptionSpec cue_option() {
  return choice_option(
      "cue", "shown", {"shown", "unseen"},
      "Whether the first state shows its cue before any action; a .pomdp file's does not");
}

bool is_shown(const Options& options) { return options.get<std::string>("cue") == "shown"; }

// State 2x + g is place x, from the start through the corridor to the junction, with goal g.
std::shared_ptr<const Model> make_tmaze(Options& options, Stream /*layout*/) {
  enum : int { kUp, kDown, kEast, kWest };
  const int junction = static_cast<int>(options.get<std::int64_t>("length")) + 1;
  const int end = 2 * (junction + 1);
  std::vector<std::string> states;
  states.reserve(end + 1);
  for (int state = 0; state < end; ++state) {
    states.push_back(fmt::format("x{}-{}", state / 2, state % 2 == kUp ? "up" : "down"));
  }
  states.emplace_back("end");
  return Puzzle{.states = std::move(states),
                .actions = {"up", "down", "east", "west"},
                .observations = {"cue-up", "cue-down", "corridor", "junction", "end"},
                .discount = options.get<double>("discount"),
                .starts = 2,
                .told_apart = is_shown(options) ? std::vector{1, 2} : std::vector<int>(),
                .shows =
                    [=](int state) {
                      return state < 2 ? state : 2 + std::max(0, (state / 2) - junction + 1);
                    },
                .move = [=](int state, int action) -> Puzzle::Move {
                  const int place = state / 2;
                  if (state == end) return {end};
                  if (action == kEast) return {place < junction ? state + 2 : state};
                  if (action == kWest) return {place > 0 ? state - 2 : state};
                  if (place < junction) return {state};
                  return {end, action == state % 2 ? 4 : -0.1};
                }}
      .model();
}

// State 4x + t is place x on track t. The even tracks' two colours have the same parity.
std::shared_ptr<const Model> make_parity_check(Options& options, Stream /*layout*/) {
  constexpr int kTracks = 4;
  constexpr int kEnd = 3 * kTracks;
  static constexpr std::array<int, kEnd + 1> kShown = {0, 0, 1, 1, 2, 3, 3, 2, 5, 5, 5, 5, 6};
  std::vector<std::string> states;
  states.reserve(kEnd + 1);
  for (int state = 0; state < kEnd; ++state) {
    states.push_back(fmt::format("x{}-track{}", state / kTracks, state % kTracks));
  }
  states.emplace_back("end");
  return Puzzle{
      .states = std::move(states),
      .actions = {"same", "different"},
      .observations = {"first-0", "first-1", "second-0", "second-1", "unused", "junction", "end"},
      .discount = options.get<double>("discount"),
      .starts = kTracks,
      .told_apart = is_shown(options) ? std::vector{2, kTracks} : std::vector<int>(),
      .shows = [](int state) { return kShown[state]; },
      .move = [](int state, int action) -> Puzzle::Move {
        if (state == kEnd) return {kEnd};
        if (state < 2 * kTracks) return {state + kTracks};
        return {kEnd, action == state % 2 ? 1.0 : -1.0};
      }}
      .model();
}

const Registered<DomainEntry> kTmaze({
    .about = {.name = "tmaze",
              .summary = "A cue at the start says which way to turn at the end of a corridor",
              .options = {integer_option("length", 5, 0, 10'000, "Cells in the corridor"),
                          cue_option(), puzzle_discount_option()},
              .examples = {"length=1,cue=unseen"}},
    .make = make_tmaze,
});

const Registered<DomainEntry> kParityCheck({
    .about = {.name = "parity-check",
              .summary = "Say whether two colours matched: hidden state with no λ-discrepancy",
              .options = {cue_option(), puzzle_discount_option()}},
    .make = make_parity_check,
});

}  // namespace
}  // namespace fogbench
