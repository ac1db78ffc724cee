#include "fogbench/solvers/scenario/mode_policy.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "fogbench/kernels/lanes.hpp"

namespace fogbench::scenario {
namespace {

// A tally is a stamp, a count and a lane, so that one maximum finds a group's commonest state.
constexpr int kStampShift = 32;
constexpr std::uint64_t kOneMore = 1 << 16;
constexpr Cell kLaneBits = 0xffff;

enum Fate : std::uint8_t { kStays, kStrays, kEnds };

}  // namespace

ModePolicy::ModePolicy(const Model& model, std::size_t lanes)
    : model_(&model),
      rows_(&model.tabulation().rows()),
      best_actions_(rows_->size() + 1),
      now_(model.info(), model.info().state_width + kCarried, lanes),
      strays_(model.info().state_width + kCarried, lanes + kWidestLanes),
      grouping_(lanes),
      indices_(lanes),
      fates_(lanes),
      places_(lanes + 1),
      runs_(lanes),
      leading_(lanes + kWidestLanes),
      tallies_(best_actions_.size()) {
  std::iota(best_actions_.begin(), best_actions_.end(), 0);
  model.tabulation()
      .lanes(TabularBound::kMdp)
      .best_actions(best_actions_.data(), best_actions_.data(), best_actions_.size());
}

template <class Value>
void ModePolicy::spread(Cell* cells, Value of_leader) const {
  Cell lane = 0;
  for (const Run& run : std::span(runs_).first(run_count_)) {
    const Word<Vector> value = of_leader(run.leader);
    for (; lane < run.end; lane += kRegisterLanes) store(value, cells + lane);
    lane = run.end;
  }
}

std::uint64_t ModePolicy::roll_out(Successors& start, std::size_t count, Stream decision, int depth,
                                   int end, float* returns) {
  std::fill_n(returns, count, 0.0F);
  copy_lanes(start.particles.view().slice(0, now_.state_width + 1), now_.particles.view(), count);
  std::iota(carried(now_.particles, kOrigin), carried(now_.particles, kOrigin) + count, 0);
  std::fill_n(carried(now_.particles, kReturn), count, 0);
  std::transform(start.signatures.data(), &start.signatures[count], start.actions.data(),
                 carried(now_.particles, kGroup),
                 [](Cell signature, Cell action) { return signed_with(signature, action); });
  count =
      pack_lanes(now_.particles.view(), std::span(start.terminal).first(count), 0, strays_.view());
  groups_ = 0;
  form_groups(count, 0);

  std::uint64_t steps = 0;
  float weight = 1;
  for (; depth < end && count > 0; ++depth) {
    choose_actions(count);
    now_.step(*model_, now_.particles.view(), now_.action_column(), decision, depth, 0, count);
    steps += count;
    count = part_ways(count, weight, returns);
    weight *= static_cast<float>(model_->info().discount);
  }
  for (std::size_t lane = 0; lane < count; ++lane) {
    returns[carried(now_.particles, kOrigin)[lane]] =
        std::bit_cast<float>(carried(now_.particles, kReturn)[lane]);
  }
  return steps;
}

Cell ModePolicy::act(ConstColumns states, std::size_t count) {
  copy_lanes(states, now_.states(), count);
  std::fill_n(carried(now_.particles, kGroup), count, 0);
  groups_ = 1;
  choose_actions(count);
  return now_.actions.front();
}

// Groups are numbered in the order of their lanes, and stamps only rise. So a new group outranks
// every earlier tally, and nothing has to be cleared or branched on between groups.
void ModePolicy::choose_actions(std::size_t count) {
  if ((next_stamp_ + groups_) >> kStampShift != 0) {
    std::ranges::fill(tallies_, 0);
    next_stamp_ = 0;
  }
  const Cell* const groups = carried(now_.particles, kGroup);
  Cell* const indices = indices_.data();
  Run* const runs = runs_.data();
  rows_->find(now_.states(), indices, count);
  const std::uint64_t stamp = std::exchange(next_stamp_, next_stamp_ + groups_);
  std::uint64_t best = 0;
  std::size_t run = 0;
  for (Cell lane = 0; lane < count; ++lane) {
    std::uint64_t& tally = tallies_[indices[lane]];
    tally = std::max(tally, (stamp + groups[lane]) << kStampShift) + kOneMore;
    best = std::max(best, tally | lane);
    runs[run] = {static_cast<Cell>(best & kLaneBits), lane + 1};
    run += static_cast<std::size_t>(lane + 1 == count || groups[lane + 1] != groups[lane]);
  }
  run_count_ = run;
  spread(now_.actions.data(), [&](Cell leader) { return best_actions_[indices[leader]]; });
}

// Adds up the step's rewards and drops the lanes that have ended. Those that saw something other
// than their leader did move to new groups at the end. Returns how many lanes are left.
std::size_t ModePolicy::part_ways(std::size_t count, float weight, float* returns) {
  Cell* const signatures = now_.signatures.data();
  Cell* const groups = carried(now_.particles, kGroup);
  Cell* const totals = carried(now_.particles, kReturn);
  Cell* const fates = fates_.data();
  sign(now_.sights(), now_.visible(), now_.terminal.data(), signatures, count);
  spread(leading_.data(), [&](Cell leader) { return signatures[leader]; });
  std::size_t strays = 0;
  std::size_t ends = 0;
  for_each_vector(count, [&](std::size_t first, auto size) {
    const Real<Vector> total = reinterpret<float>(load<Vector>(totals + first, size)) +
                               load<Vector>(&now_.rewards[first], size) * weight;
    store(as_word(total), totals + first, size);
    const Word<Vector> group = load<Vector>(groups + first, size);
    const Word<Vector> seen = load<Vector>(signatures + first, size);
    const Mask<Vector> real = lane_index<Vector>() < static_cast<int>(size);
    const Mask<Vector> ended = real && seen == kEnded;
    const Mask<Vector> strayed = real && !ended && seen != load<Vector>(&leading_[first]);
    store(as_word(select(ended, kEnds, select(strayed, kStrays, kStays))), fates + first, size);
    store(select(strayed, signed_with(seen, group), group), groups + first, size);
    strays += count_true(strayed);
    ends += count_true(ended);
  });
  if (strays + ends == 0) return count;

  const Columns lanes = now_.particles.view();
  const std::span<const Cell> flags(fates, count);
  if (ends > 0) {
    pack_lanes(lanes, flags, kEnds, strays_.view());
    for (std::size_t lane = 0; lane < ends; ++lane) {
      returns[carried(strays_, kOrigin)[lane]] =
          std::bit_cast<float>(carried(strays_, kReturn)[lane]);
    }
  }
  if (strays > 0) pack_lanes(lanes, flags, kStrays, strays_.view());
  const std::size_t stayed = pack_lanes(lanes, flags, kStays, lanes);
  if (strays > 0) form_groups(strays, stayed);
  return stayed + strays;
}

// Sorts the strays into groups, in the lanes from `first` on.
void ModePolicy::form_groups(std::size_t strays, std::size_t first) {
  Cell* const groups = carried(strays_, kGroup);
  const std::size_t formed = grouping_.group({groups, strays});
  std::fill_n(places_.begin(), formed + 1, 0);
  for (std::size_t lane = 0; lane < strays; ++lane) ++places_[grouping_.group_of(lane) + 1];
  std::partial_sum(places_.data(), &places_[formed], places_.data());

  const Columns from = strays_.view();
  const Columns to = now_.particles.view().from(first);
  for (std::size_t lane = 0; lane < strays; ++lane) {
    const Cell group = grouping_.group_of(lane);
    const Cell place = places_[group]++;
    groups[lane] = groups_ + group;
    for (std::size_t index = 0; index < from.width; ++index) {
      to.column(index)[place] = from.column(index)[lane];
    }
  }
  groups_ += formed;
}

}  // namespace fogbench::scenario
