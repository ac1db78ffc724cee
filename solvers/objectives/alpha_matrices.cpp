#include "fogbench/solvers/objectives/alpha_matrices.hpp"

#include <algorithm>
#include <limits>

#include "fogbench/domains/tabular/tabulation.hpp"

namespace fogbench::objectives {
namespace {

constexpr std::size_t kBlock = 16;  // Matrices whose sums stay in registers.

// By state, then by action.
std::vector<double> repeating_values(const Tabular& dynamics, int horizon) {
  if (dynamics.discount < 1) return blind_values(dynamics).values;
  std::vector<double> values(dynamics.pairs());
  for (int step = 0; step < horizon; ++step) {
    const std::vector<double> later = values;
    for (int state = 0; state < dynamics.states; ++state) {
      for (int action = 0; action < dynamics.actions; ++action) {
        values[(state * dynamics.actions) + action] =
            dynamics.reward(state, action) +
            dynamics.transition(state, action).dot(&later[action], dynamics.actions);
      }
    }
  }
  return values;
}

}  // namespace

VectorTable::VectorTable(const Model& model)
    : table(&model.tabulation().table()),
      objectives(model.info().reward_parts.size()),
      horizon(model.info().horizon),
      rewards(table->pairs() * objectives) {
  const std::shared_ptr<const Model> borrowed(std::shared_ptr<void>(), model.unweighted());
  for (std::size_t part = 0; part < objectives; ++part) {
    std::vector<double> pure(objectives);
    pure[part] = 1;
    const std::vector<double> own = enumerate_dynamics(*weighted(borrowed, pure)).table.rewards;
    for (std::size_t pair = 0; pair < table->pairs(); ++pair) {
      rewards[(pair * objectives) + part] = own.at(pair);
    }
  }
}

Value AlphaMatrix::at(SparseView belief, std::size_t objectives) const {
  Value value{};
  for (std::size_t part = 0; part < objectives; ++part) {
    value[part] = belief.dot(&values[part], objectives);
  }
  return value;
}

MatricesByGroup repeating_plans(const VectorTable& problem) {
  const Tabular& table = *problem.table;
  std::vector<std::vector<double>> by_objective;
  Tabular single = table;
  for (std::size_t part = 0; part < problem.objectives; ++part) {
    for (std::size_t pair = 0; pair < table.pairs(); ++pair) {
      single.rewards[pair] = problem.rewards[(pair * problem.objectives) + part];
    }
    by_objective.push_back(repeating_values(single, problem.horizon));
  }
  MatricesByGroup plans(table.groups());
  for (int group = 0; group < table.groups(); ++group) {
    const auto [first, count] = table.group(group);
    for (int action = 0; action < table.actions; ++action) {
      AlphaMatrix matrix{action, {}};
      for (int state = first; state < first + count; ++state) {
        for (const std::vector<double>& values : by_objective) {
          matrix.values.push_back(values[(state * table.actions) + action]);
        }
      }
      plans[group].push_back(std::make_shared<AlphaMatrix>(std::move(matrix)));
    }
  }
  return plans;
}

WeighedSet::WeighedSet(std::vector<SharedMatrix> matrices, const Value& weights,
                       std::size_t objectives)
    : matrices_(std::move(matrices)),
      weights_(weights),
      objectives_(objectives),
      states_(matrices_.front()->values.size() / objectives) {
  lay_out();
}

void WeighedSet::add(SharedMatrix matrix) {
  matrices_.push_back(std::move(matrix));
  if (matrices_.size() > stride_) {
    lay_out();
  } else {
    write_column(matrices_.size() - 1);
  }
}

void WeighedSet::keep(const std::vector<bool>& marked) {
  std::size_t kept = 0;
  for (std::size_t index = 0; index < matrices_.size(); ++index) {
    if (marked[index]) std::swap(matrices_[kept++], matrices_[index]);
  }
  if (kept == matrices_.size()) return;
  matrices_.resize(std::max<std::size_t>(kept, 1));
  lay_out();
}

WeighedSet::Best WeighedSet::best(SparseView belief) const {
  Best best{0, std::numeric_limits<double>::lowest()};
  for (std::size_t first = 0; first < matrices_.size(); first += kBlock) {
    std::array<double, kBlock> sums{};
    for (std::size_t entry = 0; entry < belief.size(); ++entry) {
      const double* const row = &utilities_[(belief.indices[entry] * stride_) + first];
      const double share = belief.values[entry];
      for (std::size_t lane = 0; lane < kBlock; ++lane) sums[lane] += share * row[lane];
    }
    for (std::size_t lane = 0; lane < std::min(kBlock, matrices_.size() - first); ++lane) {
      if (sums[lane] > best.utility) best = {first + lane, sums[lane]};
    }
  }
  return best;
}

std::vector<AlphaVector> WeighedSet::vectors() const {
  std::vector<AlphaVector> vectors;
  for (std::size_t index = 0; index < matrices_.size(); ++index) {
    vectors.push_back({matrices_[index]->action, std::vector<double>(states_)});
    for (std::size_t state = 0; state < states_; ++state) {
      vectors.back().values[state] = utilities_[(state * stride_) + index];
    }
  }
  return vectors;
}

void WeighedSet::lay_out() {
  stride_ = ((2 * matrices_.size() / kBlock) + 1) * kBlock;
  utilities_.resize(stride_ * states_);
  for (std::size_t index = 0; index < matrices_.size(); ++index) write_column(index);
}

void WeighedSet::write_column(std::size_t index) {
  const double* row = matrices_[index]->values.data();
  for (std::size_t state = 0; state < states_; ++state, row += objectives_) {
    utilities_[(state * stride_) + index] =
        std::inner_product(row, row + objectives_, weights_.begin(), 0.0);
  }
}

}  // namespace fogbench::objectives
