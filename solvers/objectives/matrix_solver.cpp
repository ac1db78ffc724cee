#include "fogbench/solvers/objectives/matrix_solver.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <ranges>

#include "fogbench/kernels/error.hpp"

namespace fogbench::objectives {
namespace {

constexpr int kWalksPerRound = 32;
constexpr int kIdleRounds = 3;  // Rounds of new beliefs without a gain that end a solve.
constexpr double kRandomShare = 0.1;

// The position of a draw among weights that sum to 1.
template <class Weights>
std::size_t draw_among(const Weights& weights, Stream stream) {
  double left = stream.unit();
  std::size_t index = 0;
  while (index + 1 < weights.size() && (left -= weights[index]) >= 0) ++index;
  return index;
}

}  // namespace

MatrixSolver::MatrixSolver(const VectorTable& problem, const Settings& settings)
    : problem_(&problem),
      table_(problem.table),
      settings_(settings),
      starts_(table_->start_by_group()),
      sample_(*table_, settings.beliefs),
      known_(repeating_plans(problem)),
      rewards_(table_->pairs()) {
  for (int group = 0; group < table_->groups(); ++group) {
    if (!starts_.row(group).empty()) sample_.add(sample_.expand(group, starts_.row(group)));
  }
}

Value MatrixSolver::solve(const Value& weights, const std::function<bool()>& goes_on) {
  weigh(weights);
  prune();
  double best = std::numeric_limits<double>::lowest();
  for (int idle = 0; idle < kIdleRounds && goes_on();) {
    const bool grew = explore(goes_on);
    if (grew || idle == 0) {
      while (sweep(goes_on)) prune();
    }
    const double reached = utility(weights, at_start());
    idle = reached > best + (1000 * settings_.precision) ? 1 : idle + 1;
    best = reached;
  }
  prune();
  for (int group = 0; settings_.reuse && group < table_->groups(); ++group) {
    for (const SharedMatrix& matrix : sets_[group].matrices()) {
      if (!std::ranges::contains(known_[group], matrix)) known_[group].push_back(matrix);
    }
  }
  return at_start();
}

void MatrixSolver::weigh(const Value& weights) {
  const std::size_t objectives = problem_->objectives;
  for (std::size_t pair = 0; pair < rewards_.size(); ++pair) {
    const double* const parts = &problem_->rewards[pair * objectives];
    rewards_[pair] = std::inner_product(parts, parts + objectives, weights.begin(), 0.0);
  }
  sets_.clear();
  for (const auto& matrices : known_) sets_.emplace_back(matrices, weights, objectives);
  solve_fully_observed();
}

// From zero, so that without a discount it settles only if episodes have a best end.
void MatrixSolver::solve_fully_observed() {
  informed_.assign(table_->states, 0);
  informed_plan_.resize(table_->states);
  const bool discounted = table_->discount < 1;
  double change = 1;
  for (int sweeps = 0; change > settings_.precision; ++sweeps) {
    if (!discounted && sweeps > 100 * problem_->horizon) {
      throw UsageError("without a discount, this domain's returns have no limit; give it one");
    }
    change = 0;
    for (int state = table_->states; state-- > 0;) {
      double best = std::numeric_limits<double>::lowest();
      for (int action = 0; action < table_->actions; ++action) {
        const double value =
            rewards_[table_->pair(state, action)] +
            (table_->discount * table_->transition(state, action).dot(informed_.data()));
        if (value > best) std::tie(best, informed_plan_[state]) = std::pair(value, action);
      }
      change = std::max(change, std::abs(best - std::exchange(informed_[state], best)));
    }
  }
}

// Backs up each belief that no earlier backup of this sweep has improved, the latest met first.
// Returns whether any gained; if none did, every belief was backed up.
bool MatrixSolver::sweep(const std::function<bool()>& goes_on) {
  const auto utility_at = [&](const SampledBelief& point) {
    return sets_[point.group].best(point.belief()).utility;
  };
  std::vector<double> before(sample_.beliefs().size());
  std::ranges::transform(sample_.beliefs(), before.begin(), utility_at);
  bool gained = false;
  for (std::size_t index = before.size(); index-- > 0;) {
    const SampledBelief& point = sample_.beliefs()[index];
    const double now = utility_at(point);
    if (now > before[index] + settings_.precision) continue;
    if (!goes_on()) return false;
    gained = back_up(point, now) || gained;
  }
  return gained;
}

bool MatrixSolver::back_up(const SampledBelief& point, double utility) {
  ++backups_;
  sequels_.resize(point.outcomes.size());
  const int first = table_->group(point.group).first;
  double best = utility + settings_.precision;
  int best_action = -1;
  for (int action = 0; action < table_->actions; ++action) {
    double value = point.belief().dot(&rewards_[table_->pair(first, action)]);
    for (std::size_t outcome = point.first_outcome[action];
         outcome < point.first_outcome[action + 1]; ++outcome) {
      const auto sequel = sets_[point.outcomes[outcome].group].best(point.after(outcome));
      sequels_[outcome] = sequel.index;
      value += table_->discount * sequel.utility;
    }
    if (value > best) std::tie(best, best_action) = std::pair(value, action);
  }
  if (best_action >= 0) sets_[point.group].add(extend(point, best_action));
  return best_action >= 0;
}

// The plan that takes this action, and then follows the sequels of the latest backup. What the
// belief rules out gets its group's first matrix.
SharedMatrix MatrixSolver::extend(const SampledBelief& point, int action) const {
  const std::size_t objectives = problem_->objectives;
  const auto sequel = [&](int group, int observation) -> const AlphaMatrix& {
    std::size_t index = 0;
    for (std::size_t outcome = point.first_outcome[action];
         outcome < point.first_outcome[action + 1]; ++outcome) {
      const SampledBelief::Outcome& met = point.outcomes[outcome];
      if (met.group == group && met.observation == observation) index = sequels_[outcome];
    }
    return *sets_[group].matrices()[index];
  };
  const auto [first, count] = table_->group(point.group);
  const double* const rewards = &problem_->rewards[table_->pair(first, action) * objectives];
  AlphaMatrix matrix{action, {rewards, rewards + (count * objectives)}};
  for (int state = 0; state < count; ++state) {
    const SparseView moves = table_->transition(first + state, action);
    for (std::size_t move = 0; move < moves.size(); ++move) {
      const int next = moves.indices[move];
      const int group = table_->group_of(next);
      const SparseView sights = table_->emission(next, action);
      for (std::size_t sight = 0; sight < sights.size(); ++sight) {
        const double share = table_->discount * moves.values[move] * sights.values[sight];
        const double* const later = &sequel(group, sights.indices[sight])
                                         .values[(next - table_->group(group).first) * objectives];
        for (std::size_t part = 0; part < objectives; ++part) {
          matrix.values[(state * objectives) + part] += share * later[part];
        }
      }
    }
  }
  return std::make_shared<AlphaMatrix>(std::move(matrix));
}

// Keeps the matrices that are best at some belief of the sample. A group with none keeps all.
void MatrixSolver::prune() {
  std::vector<std::vector<bool>> marks(sets_.size());
  for (const SampledBelief& point : sample_.beliefs()) {
    const WeighedSet& set = sets_[point.group];
    marks[point.group].resize(set.matrices().size());
    marks[point.group][set.best(point.belief()).index] = true;
  }
  for (std::size_t group = 0; group < sets_.size(); ++group) {
    if (!marks[group].empty()) sets_[group].keep(marks[group]);
  }
}

// Walks that follow the plans in hand refine them. Those that act as if they saw the state find
// rewards that no plan reaches yet.
bool MatrixSolver::explore(const std::function<bool()>& goes_on) {
  bool gained = false;
  for (int index = 0; index < kWalksPerRound && goes_on(); ++index) {
    std::vector<SampledBelief> path = walk(settings_.stream.child(walks_++), (index % 4) / 3.0);
    for (SampledBelief& point : std::views::reverse(path)) {
      if (!back_up(point, sets_[point.group].best(point.belief()).utility)) continue;
      gained = true;
      sample_.add(std::move(point));
    }
  }
  return gained;
}

std::vector<SampledBelief> MatrixSolver::walk(Stream stream, double informed_share) {
  const int start = table_->group_of(static_cast<int>(draw_among(table_->start, stream.child(0))));
  std::vector<SampledBelief> path = {sample_.expand(start, starts_.row(start))};
  const auto depth = std::min(problem_->horizon, static_cast<int>(2 / (1.001 - table_->discount)));
  for (int step = 1; step <= depth; ++step) {
    const Stream luck = stream.child(step);
    const SampledBelief& point = path.back();
    const SparseView belief = point.belief();
    const int state =
        table_->group(point.group).first + belief.indices[draw_among(belief.values, luck.child(0))];
    if (table_->is_final(state)) break;
    const WeighedSet& set = sets_[point.group];
    int action = set.matrices()[set.best(belief).index]->action;
    if (luck.child(1).unit() < informed_share) action = informed_plan_[state];
    if (luck.child(2).unit() < kRandomShare) {
      action = static_cast<int>(luck.child(3).bits() % table_->actions);
    }
    const std::size_t first = point.first_outcome[action];
    const auto chances =
        std::span(point.outcomes).subspan(first, point.first_outcome[action + 1] - first) |
        std::views::transform(&SampledBelief::Outcome::probability);
    const std::size_t outcome = first + draw_among(chances, luck.child(4));
    SampledBelief next = sample_.expand(point.outcomes[outcome].group, point.after(outcome));
    if (next.name == path.front().name) break;  // The next walk may as well go on from here.
    path.push_back(std::move(next));
  }
  return path;
}

Value MatrixSolver::at_start() const {
  Value total{};
  for (int group = 0; group < table_->groups(); ++group) {
    const SparseView start = starts_.row(group);
    const WeighedSet& set = sets_[group];
    const Value part = set.matrices()[set.best(start).index]->at(start, problem_->objectives);
    std::ranges::transform(total, part, total.begin(), std::plus());
  }
  return total;
}

AlphaPolicy MatrixSolver::policy() const {
  AlphaPolicy policy;
  for (const WeighedSet& set : sets_) policy.groups.push_back(set.vectors());
  return policy;
}

double MatrixSolver::fully_observed_utility() const {
  return std::inner_product(informed_.begin(), informed_.end(), table_->start.begin(), 0.0);
}

}  // namespace fogbench::objectives
