#pragma once

// A distribution over policies, for the cross-entropy method. A slot is a rule in several variants,
// which differ in how near their object must be. It has a chance of being used, and a position.

#include <bitset>
#include <span>
#include <vector>

#include "fogbench/kernels/stream.hpp"
#include "fogbench/solvers/symbolic/relational/pregoals.hpp"

namespace fogbench::symbolic {

struct Sample {
  struct Origin {
    std::size_t slot = 0;
    std::size_t variant = 0;
  };

  std::vector<Rule> rules = {};
  std::vector<Origin> origins = {};  // By rule, as is `fired`.
  std::bitset<kMostRules> fired = {};
  double score = 0;
};

class Slots {
 public:
  // A slot with no condition for each aimed verb or, if there is none, for each plain one.
  explicit Slots(const Vocabulary& vocabulary);

  [[nodiscard]] Sample draw(Stream stream) const;
  // The likeliest.
  [[nodiscard]] Sample mode() const;

  // Every variant of every slot.
  [[nodiscard]] std::vector<Rule> all_rules() const;

  // Moves toward the best samples, counting only their rules that fired.
  void update(std::span<const Sample> elite);

  // Adds each slot that is one fact nearer to a pre-goal than a present one.
  void mutate(const PreGoals& pregoals);

  [[nodiscard]] std::size_t size() const { return slots_.size(); }

 private:
  struct Slot {
    Rule rule;
    std::vector<double> variants;  // Chances: of each of the distance's marks, and then of none.
    double use = 0.5;
    double position = 0.5;
  };

  void add(const Rule& rule);
  [[nodiscard]] Sample in_order(std::vector<std::pair<double, Sample::Origin>> placed) const;

  const Vocabulary* vocabulary_;
  std::vector<Slot> slots_;
};

}  // namespace fogbench::symbolic
