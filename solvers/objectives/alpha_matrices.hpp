#pragma once

// Alpha matrices (Roijers, Whiteson and Oliehoek, 2015): a plan's value in each state, for each
// objective. One is a lower bound at every weight, so it can start the solve of any other.

#include <memory>
#include <span>
#include <vector>

#include "fogbench/solvers/objectives/front.hpp"
#include "fogbench/solvers/offline/alpha_policy.hpp"

namespace fogbench::objectives {

// A table with a reward for each objective.
struct VectorTable {
  // `model` is a weighted one, and outlives this. Throws a UsageError if it has no table.
  explicit VectorTable(const Model& model);

  const Tabular* table;
  std::size_t objectives;
  int horizon;
  std::vector<double> rewards;  // By Tabular::pair, then by objective.
};

struct AlphaMatrix {
  int action = 0;
  std::vector<double> values;  // By state of one group, then by objective.

  [[nodiscard]] Value at(SparseView belief, std::size_t objectives) const;
};
using SharedMatrix = std::shared_ptr<const AlphaMatrix>;
using MatricesByGroup = std::vector<std::vector<SharedMatrix>>;

// The plans that repeat one action: for ever or, without a discount, up to the horizon.
MatricesByGroup repeating_plans(const VectorTable& problem);

// The matrices of one group at one weight. Their utilities lie side by side for each state, so that
// a belief is tried against all of them in vector instructions.
class WeighedSet {
 public:
  struct Best {
    std::size_t index = 0;
    double utility = 0;
  };

  WeighedSet(std::vector<SharedMatrix> matrices, const Value& weights, std::size_t objectives);

  void add(SharedMatrix matrix);
  // Keeps those that are marked, or the first if none is.
  void keep(const std::vector<bool>& marked);

  // The belief need not sum to 1.
  [[nodiscard]] Best best(SparseView belief) const;
  [[nodiscard]] const std::vector<SharedMatrix>& matrices() const { return matrices_; }
  [[nodiscard]] std::vector<AlphaVector> vectors() const;

 private:
  void lay_out();
  void write_column(std::size_t index);

  std::vector<SharedMatrix> matrices_;
  Value weights_;
  std::size_t objectives_;
  std::size_t states_;
  std::size_t stride_ = 0;
  AlignedVector<double> utilities_;
};

}  // namespace fogbench::objectives
