#include "fogbench/domains/tabular/enumerate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cmath>
#include <numeric>
#include <unordered_map>

#include "fogbench/domains/tabular/draw_walk.hpp"

namespace fogbench {
namespace {

// What one run of the rules gave.
struct Sample {
  Row state;
  Row observation;  // Empty if it is not wanted.
  float reward = 0;
  Cell terminal = 0;

  bool operator==(const Sample&) const = default;
};

class Walker {
 public:
  Walker(const Model& model, bool observed)
      : model_(&model), sample_{Row(model.info().state_width), Row(observed ? 1 : 0)} {}

  // Each calls visit(sample, probability) for every sequence of draws.
  template <class Visit>
  void starts(Visit visit) {
    walk([&](const Noise& noise) { model_->initial(single(sample_.state), 1, noise); }, visit);
  }

  template <class Visit>
  void steps(RowView state, Cell action, Visit visit) {
    const StepBatch batch{repeated(state),
                          repeated({&action, 1}),
                          single(sample_.state),
                          single(sample_.observation),
                          single({&sample_.reward, 1}),
                          &sample_.terminal};
    walk([&](const Noise& noise) { model_->step(batch, 1, noise); }, visit);
  }

 private:
  template <class Rules, class Visit>
  void walk(Rules rules, Visit visit) {
    const auto run = [&] {
      script_.rewind();
      rules(Noise{.first_key = static_cast<Cell>(runs_), .script = &script_});
      if (++runs_ > kMaxWalkedSteps) {
        throw UsageError(
            fmt::format("its steps have more than {} outcomes in all", kMaxWalkedSteps));
      }
    };
    std::size_t outcomes = 0;
    for (bool more = true; more; more = script_.advance()) {
      if (++outcomes > kMaxWalkedOutcomes) {
        throw UsageError(
            fmt::format("its start or one step has more than {} outcomes", kMaxWalkedOutcomes));
      }
      run();
      if (script_.drew_continuous()) check_unaffected(run);
      visit(sample_, script_.probability());
    }
  }

  // A continuous draw does no harm if it only feeds an observation that is not wanted. Nothing
  // says where it goes, so the step is repeated with other numbers.
  template <class Run>
  void check_unaffected(Run run) {
    constexpr int kRepeats = 4;
    first_sample_ = sample_;
    const double probability = script_.probability();
    for (int repeat = 0; repeat < kRepeats; ++repeat) {
      run();
      if (sample_ != first_sample_ || script_.probability() != probability) {
        throw UsageError(
            fmt::format("its {} depend on continuous draws",
                        sample_.observation.empty() ? "states or rewards" : "observations"));
      }
    }
  }

  const Model* model_;
  DrawWalk script_;
  Sample sample_;
  Sample first_sample_;
  std::size_t runs_ = 0;
};

// A breadth-first search, which numbers states as it meets them.
class Search {
 public:
  static constexpr int kEnded = -1;

  explicit Search(const Model& model) : info_(&model.info()) {
    Walker walker(model, false);
    walker.starts([&](const Sample& sample, double probability) {
      const int state = number(sample.state);
      start_.resize(states_.size());
      start_[state] += probability;
    });
    std::vector<SparseEntry> row;
    // NOLINTNEXTLINE(modernize-loop-convert): the list grows.
    for (std::size_t state = 0; state < states_.size(); ++state) {
      for (Cell action = 0; action < info_->actions.count; ++action) {
        double reward = 0;
        row.clear();
        walker.steps(*states_[state], action, [&](const Sample& sample, double probability) {
          const bool stays = sample.state == *states_[state];
          ends_ = ends_ || sample.terminal != 0;
          row.push_back({sample.terminal != 0 ? kEnded
                         : stays              ? static_cast<int>(state)
                                              : number(sample.state),
                         probability});
          reward += probability * sample.reward;
        });
        transitions_.add_unsorted_row(row);
        rewards_.push_back(reward);
      }
    }
    start_.resize(states_.size());
  }

  // Renumbers the states in the order of their cells, so that the visible cells vary slowest and
  // a saved policy does not depend on the order of the search.
  [[nodiscard]] Enumeration sorted() const {
    std::vector<int> order(states_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](int state) -> const Row& { return *states_[state]; });

    Tabular table;
    table.states = static_cast<int>(order.size()) + (ends_ ? 1 : 0);
    table.actions = static_cast<int>(info_->actions.count);
    table.discount = info_->discount;
    table.action_names = info_->action_names;
    std::vector<Cell> cells;
    for (int index = 0; index < std::ssize(order); ++index) {
      const Row& state = *states_[order[index]];
      if (index == 0 || !std::equal(state.begin(), state.begin() + info_->visible_width,
                                    cells.end() - state.size())) {
        table.group_starts.push_back(index);
      }
      cells.insert(cells.end(), state.begin(), state.end());
      table.start.push_back(start_[order[index]]);
    }
    if (ends_) table.group_starts.push_back(table.states - 1);
    table.group_starts.push_back(table.states);
    table.start.resize(table.states);
    add_dynamics(order, table);
    return {std::move(table), {info_->state_width, std::move(cells)}};
  }

 private:
  int number(const Row& state) {
    const auto [found, is_new] = numbers_.try_emplace(state, static_cast<int>(states_.size()));
    if (is_new) {
      states_.push_back(&found->first);
      if (states_.size() > kMaxWalkedStates) {
        throw UsageError(fmt::format("it has more than {} states", kMaxWalkedStates));
      }
      check_table_size(static_cast<double>(states_.size()),
                       static_cast<double>(info_->actions.count), 1);
    }
    return found->second;
  }

  void add_dynamics(const std::vector<int>& order, Tabular& table) const {
    const int last = table.states - 1;
    std::vector<int> rank(order.size());
    for (int index = 0; index < std::ssize(order); ++index) rank[order[index]] = index;
    std::vector<SparseEntry> row;
    for (int action = 0; action < table.actions; ++action) {
      for (const int state : order) {
        const std::size_t pair = (static_cast<std::size_t>(state) * table.actions) + action;
        const SparseView next = transitions_.row(pair);
        row.clear();
        for (std::size_t k = 0; k < next.size(); ++k) {
          row.push_back({next.indices[k] == kEnded ? last : rank[next.indices[k]], next.values[k]});
        }
        table.transitions.add_unsorted_row(row);
        table.rewards.push_back(rewards_[pair]);
      }
      if (!ends_) continue;
      table.transitions.add(last, 1);
      table.transitions.end_row();
      table.rewards.push_back(0);
    }
  }

  const ModelInfo* info_;
  std::unordered_map<Row, int, boost::hash<Row>> numbers_;
  std::vector<const Row*> states_;
  std::vector<double> start_;
  SparseRows transitions_;  // State after state, like the rewards.
  std::vector<double> rewards_;
  bool ends_ = false;
};

bool nearly_equal(SparseView one, SparseView other) {
  return std::ranges::equal(one.indices, other.indices) &&
         std::ranges::equal(one.values, other.values,
                            [](double x, double y) { return std::abs(x - y) < 1e-6; });
}

// Appends the rows of one action. Each is the law of the observation among the steps that reach
// its state, and must be the same whichever state those steps left.
void add_emissions(Walker& walker, const Enumeration& dynamics, int action, SparseRows& emissions) {
  const auto& [table, rows] = dynamics;
  SparseRows laws;
  laws.add(0, 1);  // For states that the action never reaches, and for the end.
  laws.end_row();
  std::vector<std::size_t> law_of(table.states);
  std::vector<std::vector<SparseEntry>> seen;
  SparseRows law;
  for (int state = 0; state < static_cast<int>(rows.size()); ++state) {
    const SparseView next = table.transition(state, action);
    seen.resize(std::max(seen.size(), next.size()));
    walker.steps(rows.row(state), action, [&](const Sample& sample, double probability) {
      if (sample.terminal != 0) return;
      const auto is_before = [&](std::size_t index) {
        return index < rows.size() &&
               std::ranges::lexicographical_compare(rows.row(index), sample.state);
      };
      const auto k = std::ranges::partition_point(next.indices, is_before) - next.indices.begin();
      seen.at(k).push_back({static_cast<int>(sample.observation[0]), probability / next.values[k]});
    });
    for (std::size_t k = 0; k < next.size() && !seen[k].empty(); ++k) {
      law.clear();
      law.add_unsorted_row(seen[k]);
      seen[k].clear();
      std::size_t& known = law_of[next.indices[k]];
      if (known == 0) {
        known = laws.rows();
        laws.add_row(law.row(0));
      } else if (!nearly_equal(laws.row(known), law.row(0))) {
        throw UsageError("its observations depend on the state before the step");
      }
    }
  }
  for (const std::size_t index : law_of) emissions.add_row(laws.row(index));
}

}  // namespace

Enumeration enumerate_dynamics(const Model& model) {
  const ModelInfo& info = model.info();
  if (!info.actions.discrete()) throw UsageError("its actions are continuous");
  if (info.objectives != 1) throw UsageError("it has several objectives");
  Enumeration result = Search(model).sorted();
  if (info.observations.count <= static_cast<std::int64_t>(kMaxTableObservations)) {
    result.table.observations = static_cast<int>(info.observations.count);
  }
  return result;
}

SparseRows enumerate_emissions(const Model& model, const Enumeration& dynamics) {
  const Space& observations = model.info().observations;
  if (!observations.discrete()) throw UsageError("its observations are continuous");
  check_table_size(1, 1, static_cast<double>(observations.count));
  if (observations.width != 1) throw UsageError("its observations are not single numbers");
  Walker walker(model, true);
  SparseRows emissions;
  for (int action = 0; action < dynamics.table.actions; ++action) {
    add_emissions(walker, dynamics, action, emissions);
  }
  return emissions;
}

}  // namespace fogbench
