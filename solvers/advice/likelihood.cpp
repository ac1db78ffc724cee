#include "fogbench/solvers/advice/likelihood.hpp"

#include <array>
#include <numeric>

#include "fogbench/kernels/lane_math.hpp"
#include "fogbench/kernels/memory.hpp"

namespace fogbench::advice {
namespace {

void scaled_log_chances(const Cell* best_actions, std::size_t actions, Cell suggestion,
                        const float* trusts, float* out, std::size_t count) {
  const float share = 1.0F / static_cast<float>(std::max<std::size_t>(actions - 1, 1));
  for_each_pack<Vector>(count, [&](std::size_t first, std::size_t lanes) {
    const Real<Vector> trust = load<Vector>(trusts + first, lanes);
    const Mask<Vector> agrees = load<Vector>(best_actions + first, lanes) == suggestion;
    store(log(select(agrees, trust, (1.0F - trust) * share)), out + first, lanes);
  });
}

}  // namespace

void noisy_chances(std::span<const double> values, double rationality, std::span<double> out) {
  const double best = std::ranges::max(values);
  std::ranges::transform(values, out.begin(),
                         [&](double value) { return std::exp(rationality * (value - best)); });
  const double sum = std::reduce(out.begin(), out.end());
  for (double& chance : out) chance /= sum;
}

int draw_index(std::span<const double> chances, Stream stream) {
  int index = 0;
  for (double left = stream.unit(); index + 1 < std::ssize(chances); ++index) {
    left -= chances[index];
    if (left < 0) break;
  }
  return index;
}

void noisy_log_chances(ColumnsView<const float> values, Cell suggestion, const float* rationalities,
                       float* out, std::size_t count) {
  // Terms below this vanish beside the best action's 1, and would be slow subnormal numbers.
  constexpr float kNegligible = -30;
  for_each_vector(count, [=](std::size_t first, auto lanes) {
    const auto value = [&](std::size_t action) {
      return load<Vector>(values.column(action) + first, lanes);
    };
    const Real<Vector> rationality = load<Vector>(rationalities + first, lanes);
    Real<Vector> best = value(0);
    for (std::size_t action = 1; action < values.width; ++action) best = max(best, value(action));
    Real<Vector> sum = 0.0F;
    for (std::size_t action = 0; action < values.width; ++action) {
      sum += exp_in_range(max((value(action) - best) * rationality, kNegligible));
    }
    store((value(suggestion) - best) * rationality - log_in_range(sum), out + first, lanes);
  });
}

Likelihood::Likelihood(const Guide& guide, std::size_t actions, SuggesterTypes types)
    : guide_(&guide),
      actions_(actions),
      types_(std::move(types)),
      numbers_(types_.numbers.begin(), types_.numbers.end()) {}

void Likelihood::log_chances(ConstColumns states, ConstColumns types, Cell suggestion, float* out,
                             std::size_t count) const {
  for (std::size_t first = 0; first < count; first += Guide::kMostLanes) {
    const std::size_t lanes = std::min(Guide::kMostLanes, count - first);
    alignas(64) std::array<float, Guide::kMostLanes> numbers;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      numbers[lane] = numbers_[types.at(0, first + lane)];
    }
    if (types_.law == SuggesterTypes::Law::kScaled) {
      alignas(64) std::array<Cell, Guide::kMostLanes> best;
      guide_->best_actions(states.from(first), best.data(), lanes);
      scaled_log_chances(best.data(), actions_, suggestion, numbers.data(), out + first, lanes);
    } else {
      const RealColumns values = value_scratch(actions_);
      guide_->action_values(states.from(first), values, lanes);
      noisy_log_chances(values, suggestion, numbers.data(), out + first, lanes);
    }
  }
}

LikelihoodTable::LikelihoodTable(const Likelihood& likelihood, const Tabulation& tabulation) {
  const Tabular& table = tabulation.dynamics();
  const StateRows& rows = tabulation.rows();
  const auto types = static_cast<Cell>(likelihood.types().size());
  require_memory(static_cast<double>(table.pairs() * types * sizeof(double)),
                 "the chances of each suggestion");
  std::vector<float> logs(rows.size());
  for (Cell suggestion = 0; std::cmp_less(suggestion, table.actions); ++suggestion) {
    // After the end of an episode, all are equally likely.
    auto& chances = chances_.emplace_back(std::size_t{types} * table.states, 1.0 / table.actions);
    for (Cell type = 0; type < types; ++type) {
      likelihood.log_chances(rows.columns(), repeated({&type, 1}), suggestion, logs.data(),
                             logs.size());
      for (std::size_t state = 0; state < logs.size(); ++state) {
        chances[(state * types) + type] = std::exp(double{logs[state]});
      }
    }
  }
}

}  // namespace fogbench::advice
