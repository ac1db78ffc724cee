#pragma once

// What the tree searches over several objectives share.

#include "fogbench/solvers/objectives/front.hpp"
#include "fogbench/solvers/online/tree_search.hpp"

namespace fogbench::objectives {

// The searches work on values that are scaled to lie between 0 and 1.
class Scale {
 public:
  explicit Scale(const std::vector<Objective>& parts) : objectives_(parts.size()) {
    for (std::size_t part = 0; part < objectives_; ++part) {
      lowest_[part] = parts[part].returns.lowest;
      per_unit_[part] = 1 / (parts[part].returns.highest - lowest_[part]);
    }
  }

  [[nodiscard]] std::size_t objectives() const { return objectives_; }
  [[nodiscard]] const Value& lowest() const { return lowest_; }
  [[nodiscard]] const Value& per_unit() const { return per_unit_; }

 private:
  std::size_t objectives_;
  Value lowest_{};
  Value per_unit_{};
};

// Those of tree search, less what needs one objective or a shared tree.
std::vector<OptionSpec> vector_search_options();

// Settings for a search of model.unweighted(), with a tree for each thread.
SearchSettings vector_search_settings(Options& options, const Model& model, int threads,
                                      double usual_exploration);

}  // namespace fogbench::objectives
