#include "fogbench/solvers/vopp/brancher.hpp"

#include <algorithm>
#include <numeric>

#include "fogbench/kernels/lanes.hpp"

namespace fogbench::vopp {
namespace {

// Arrivals are handled in blocks, so that their nodes are still in the cache for each stage.
constexpr std::size_t kBlock = 256;

float total_of(std::span<const float> values) {
  if (values.size() == 1) return values.front();
  Real<Vector> sum = 0.0F;
  for_each_vector(values.size(), [&](std::size_t first, auto size) {
    sum += select(lane_index<Vector>() < static_cast<int>(size), load<Vector>(&values[first], size),
                  0.0F);
  });
  return sum_of_lanes(sum);
}

void add_to_mean(float& mean, Cell& visits, float sum, Cell count) {
  visits += count;
  mean += (sum - (mean * static_cast<float>(count))) / static_cast<float>(visits);
}

}  // namespace

Brancher::Brancher(const Model& model, const Settings& settings, Arena& arena)
    : model_(&model),
      settings_(&settings),
      tree_(arena, model.info(), settings.preferences),
      histories_(model.info().history_width, kBlock),
      steps_(1 + model.info().observations.width + model.info().visible_width, kBlock),
      offered_(model.info().actions.set_width(), kBlock) {
  if (settings.offered) return;
  for (std::int64_t action = 0; action < model.info().actions.count; ++action) {
    for (std::size_t lane = 0; lane < kBlock; ++lane) {
      offered_.view().at(action / 32, lane) |= 1U << (action % 32);
    }
  }
}

void Brancher::resize(std::size_t lanes) {
  sources_.resize(lanes);
  grouping_ = scenario::Grouping(lanes);
}

void Brancher::restart() {
  tree_.restart();
  for (std::vector<BeliefNode*>& nodes : moving_) nodes.clear();
}

BeliefNode* Brancher::make_root(const Situation& situation) {
  Arena::Index link = Arena::kNone;
  BeliefNode* const root = tree_.child(link, 0);
  copy_lanes(repeated(situation.history), histories_.view(), 1);
  offer(repeated(situation.visible), 1);
  return root != nullptr && tree_.open(*root, histories_.view(), offered_.view(), 0, 0) ? root
                                                                                        : nullptr;
}

void Brancher::start(BeliefNode& root, std::size_t lanes, const Place& place) {
  runs_.clear();
  staying_ = lanes;
  std::iota(sources_.data(), sources_.data() + lanes, 0);
  deal({&root, nullptr, 0, 0, static_cast<Cell>(lanes)}, place, 0);
}

void Brancher::branch(std::span<const Run> runs, const Batch& batch, const Place& place) {
  runs_.clear();
  staying_ = 0;
  for (auto run = runs.begin(); run != runs.end();) {
    arrivals_.clear();
    while (run != runs.end() && arrivals_.size() < kBlock) split(*run++, batch, place.last);
    open_leaves(batch, place.iteration);
    if (tree_.ran_out() || place.late()) return;
    for (const Arrival& arrival : arrivals_) deal(arrival, place, place.level + 1);
  }
}

void Brancher::split(const Run& run, const Batch& batch, bool last) {
  add_to_mean(run.arm->reward, run.arm->visits, total_of({&batch.rewards[run.first], run.count}),
              run.count);
  const std::span estimates(&batch.estimates[run.first], run.count);
  const std::size_t groups =
      run.count == 1 ? 1 : grouping_.group({&batch.signatures[run.first], run.count});
  if (groups == 1) {
    const float sum = last ? total_of(estimates) : 0;
    const Cell first = arrive(run, batch, run.first, run.count, last ? &sum : nullptr);
    std::iota(sources_.data() + first, sources_.data() + staying_, run.first);
    return;
  }

  places_.assign(groups, 0);
  for (Cell lane = 0; lane < run.count; ++lane) ++places_[grouping_.group_of(lane)];
  sums_.resize(groups);
  if (last) grouping_.sum(estimates, sums_);
  for (std::size_t group = 0; group < groups; ++group) {
    places_[group] = arrive(run, batch, run.first + grouping_.first_of(group), places_[group],
                            last ? &sums_[group] : nullptr);
  }
  for (Cell lane = 0; lane < run.count && !last; ++lane) {
    if (batch.signatures[run.first + lane] == scenario::kEnded) continue;
    sources_[places_[grouping_.group_of(lane)]++] = run.first + lane;
  }
}

// Returns where in sources_ the lanes go, if they stay. With a sum of `estimates` they do not.
Cell Brancher::arrive(const Run& run, const Batch& batch, Cell witness, Cell count,
                      const float* estimates) {
  const Cell signature = batch.signatures[witness];
  BeliefNode* const node =
      signature == scenario::kEnded ? nullptr : tree_.child(run.arm->children, signature);
  if (node == nullptr) return staying_;
  if (estimates != nullptr) {
    add_to_mean(node->value, node->visits, *estimates, count);
    return staying_;
  }
  node->visits += count;
  arrivals_.push_back({node, run.node, witness, staying_, count});
  return std::exchange(staying_, staying_ + count);
}

// A node's history and actions are worked out once, from the first lane that goes on from it.
void Brancher::open_leaves(const Batch& batch, Cell iteration) {
  const ConstColumns seen = batch.observations.view();
  const ConstColumns states = batch.particles.view();
  const Columns histories = histories_.view();
  const Columns actions = steps_.view().slice(0, 1);
  const Columns observations = steps_.view().slice(1, seen.width);
  const Columns visible = steps_.view().slice(1 + seen.width, model_->info().visible_width);
  for (auto arrival = arrivals_.begin(); arrival != arrivals_.end();) {
    opening_.clear();
    for (; arrival != arrivals_.end() && opening_.size() < kBlock; ++arrival) {
      if (arrival->node->notes != Arena::kNone) continue;
      const std::size_t lane = opening_.size();
      opening_.push_back(arrival->node);
      const Cell* const before = tree_.history(*arrival->parent);
      for (std::size_t cell = 0; cell < histories.width; ++cell) {
        histories.at(cell, lane) = before[cell];
      }
      actions.at(0, lane) = batch.actions[arrival->witness];
      for (std::size_t cell = 0; cell < seen.width; ++cell) {
        observations.at(cell, lane) = seen.at(cell, arrival->witness);
      }
      for (std::size_t cell = 0; cell < visible.width; ++cell) {
        visible.at(cell, lane) = states.at(cell, arrival->witness);
      }
    }
    if (opening_.empty()) return;
    model_->remember(histories, visible, actions, observations, opening_.size());
    offer(visible, opening_.size());
    for (std::size_t lane = 0; lane < opening_.size(); ++lane) {
      if (!tree_.open(*opening_[lane], histories, offered_.view(), lane, iteration)) return;
    }
  }
}

void Brancher::offer(ConstColumns visible, std::size_t count) {
  if (!settings_->offered) return;
  model_->action_sets(*settings_->offered, {visible, histories_.view()}, offered_.view(), count);
}

void Brancher::deal(const Arrival& arrival, const Place& place, std::size_t level) {
  BeliefNode& node = *arrival.node;
  if (!std::exchange(node.moving, true)) {
    tree_.catch_up(node, place.iteration);
    if (moving_.size() <= level) moving_.resize(level + 1);
    moving_[level].push_back(&node);
  }
  const std::size_t earlier = runs_.size();
  tree_.deal(node, arrival.first, arrival.count, place.stream.child(arrival.witness), runs_);
  if (!settings_->shares_luck) return;
  // Each arm gets copies of the node's first lanes, so that luck cancels when arms are compared.
  const auto runs = std::span(runs_).subspan(earlier);
  if (runs.size() < 2) return;
  const Cell longest = std::ranges::max(runs, {}, &Run::count).count;
  shared_.assign_range(std::span(&sources_[arrival.first], longest));
  for (const Run& run : runs) std::copy_n(shared_.data(), run.count, &sources_[run.first]);
}

void Brancher::back_up(std::size_t level) {
  if (level >= moving_.size()) return;
  std::erase_if(moving_[level], [&](BeliefNode* node) {
    tree_.back_up(*node);
    return !node->moving;
  });
}

}  // namespace fogbench::vopp
