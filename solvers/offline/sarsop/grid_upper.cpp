#include <algorithm>
#include <limits>

#include "fogbench/domains/tabular/fixed_point.hpp"
#include "fogbench/solvers/offline/sarsop/grid.hpp"

namespace fogbench::sarsop {
namespace {

// An MDP whose states are the grid's beliefs. The optimal value is convex, so however a next belief
// is split among them, this MDP's value is no lower.
class SplitMdp final : public BellmanEquations {
 public:
  // Each split is the one that is best under `values`.
  SplitMdp(const Grid& grid, std::span<const double> values) : grid_(&grid) {
    const Tabular& table = *grid.table;
    std::vector<Sawtooth> surfaces;
    for (int group = 0; group < table.groups(); ++group) {
      const auto corners = values.subspan(table.group(group).first, table.group(group).count);
      surfaces.emplace_back(std::vector(corners.begin(), corners.end()));
    }
    std::vector<std::vector<int>> belief_of_point(table.groups());
    for (int index = table.states; index < std::ssize(grid.beliefs); ++index) {
      const Belief& belief = grid.beliefs[index];
      surfaces[belief.group].add(belief.view(), values[index]);
      belief_of_point[belief.group].push_back(index);
    }

    std::vector<SparseEntry> row;
    for (std::size_t choice = 0; choice < grid.rewards.size(); ++choice) {
      row.clear();
      for (const std::size_t outcome : grid.outcomes_of(choice)) {
        const int group = grid.outcomes[outcome].group;
        const SparseView next = grid.weights.row(outcome);
        UpperBound bound{std::numeric_limits<double>::max()};
        const Serial point = surfaces[group].lower(next, bound);
        split(next, table.group(group).first, point == 0 ? -1 : belief_of_point[group][point - 1],
              row);
      }
      transitions_.add_unsorted_row(row);
    }
  }

  double evaluate(std::size_t index, std::span<const double> x,
                  std::vector<SparseEntry>* weights) override {
    const double discount = grid_->table->discount;
    double best = std::numeric_limits<double>::lowest();
    SparseView best_row;
    for (int action = 0; action < grid_->table->actions; ++action) {
      const std::size_t choice = grid_->choice(index, action);
      const double value =
          grid_->rewards[choice] + (discount * transitions_.row(choice).dot(x.data()));
      if (value > best) {
        best = value;
        best_row = transitions_.row(choice);
      }
    }
    add_weights(best_row, discount, weights);
    return best;
  }

 private:
  // As much as fits goes to the belief `inner`, if there is one, and the rest to the corners.
  void split(SparseView next, int first, int inner, std::vector<SparseEntry>& row) const {
    const SparseView point = inner < 0 ? SparseView() : grid_->beliefs[inner].view();
    double share = inner < 0 ? 0 : 1;
    for (std::size_t k = 0; k < point.size(); ++k)
      share = std::min(share, next.at(point.indices[k]) / point.values[k]);
    if (share > 0) row.push_back({inner, share});
    for (std::size_t k = 0; k < next.size(); ++k) {
      const double rest = next.values[k] - (share * point.at(next.indices[k]));
      if (rest > 0) row.push_back({first + next.indices[k], rest});
    }
  }

  const Grid* grid_;
  SparseRows transitions_;  // By choice.
};

}  // namespace

void lower_on_grid(const Grid& grid, std::span<double> values, const Impatience& give_up) {
  constexpr int kPasses = 6;
  // Splits are chosen by each pass's own solution: the bounds that came in are of mixed ages.
  std::vector<double> solution(values.begin(), values.end());
  for (int pass = 0; pass < kPasses && !give_up(); ++pass) {
    SplitMdp mdp(grid, solution);
    solve_fixed_point(mdp, grid.table->discount, solution);
    std::ranges::transform(values, solution, values.begin(), std::ranges::min);
  }
}

}  // namespace fogbench::sarsop
