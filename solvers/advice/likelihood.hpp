#pragma once

// A suggestion as an observation (Asmar and Kochenderfer, 2022): how likely it is in each state.

#include <cstdint>
#include <span>
#include <vector>

#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/solvers/advice/guide.hpp"

namespace fogbench::advice {

// What the agent supposes of the suggester: that it is one of these types, each a number.
struct SuggesterTypes {
  enum class Law : std::uint8_t {
    kScaled,  // The number τ is the chance that it suggests π(s). Other actions are equally likely.
    kNoisy    // With the number λ, it suggests a in proportion to exp(λ Q(s, a)).
  };
  Law law = Law::kNoisy;
  std::vector<double> numbers = {0};
  std::vector<double> prior = {1};
  double drift = 0;  // The chance, at each step, that it turns into one of the other types.

  [[nodiscard]] int size() const { return static_cast<int>(numbers.size()); }
  [[nodiscard]] double chance_of_change(int from, int to) const {
    return from == to ? 1 - drift : drift / (size() - 1);
  }
};

// The noisy law in one state: the chance of each action. And a draw from such chances.
void noisy_chances(std::span<const double> values, double rationality, std::span<double> out);
int draw_index(std::span<const double> chances, Stream stream);

// ln of the noisy law's chance of `suggestion`, from each lane's action values and its own λ.
void noisy_log_chances(ColumnsView<const float> values, Cell suggestion, const float* rationalities,
                       float* out, std::size_t count);

class Likelihood {
 public:
  // The guide outlives this.
  Likelihood(const Guide& guide, std::size_t actions, SuggesterTypes types);

  // ln L(suggestion | state, type) for any number of lanes. `types` is one column of indices.
  void log_chances(ConstColumns states, ConstColumns types, Cell suggestion, float* out,
                   std::size_t count) const;

  [[nodiscard]] const SuggesterTypes& types() const { return types_; }

 private:
  const Guide* guide_;
  std::size_t actions_;
  SuggesterTypes types_;
  std::vector<float> numbers_;
};

// The same chances for every state of a tabular form.
class LikelihoodTable {
 public:
  // Throws a UsageError if it would not fit in memory.
  LikelihoodTable(const Likelihood& likelihood, const Tabulation& tabulation);

  // By state and then by type.
  [[nodiscard]] std::span<const double> of(Cell suggestion) const { return chances_[suggestion]; }

 private:
  std::vector<std::vector<double>> chances_;
};

}  // namespace fogbench::advice
