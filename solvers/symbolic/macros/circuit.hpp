#pragma once

// Rules compiled to operations on columns. A condition is a set of objects in each lane, one bit an
// object, so a rule is the AND of a few columns however many objects there are. Each condition is
// computed once, however many rules have it.

#include <cstddef>
#include <vector>

#include "fogbench/solvers/symbolic/rule.hpp"

namespace fogbench::symbolic {

class Circuit {
 public:
  // The model outlives it. Throws a UsageError if the domain keeps no hunches.
  explicit Circuit(const Model& model);

  // Rules are numbered as they are added. Throws a UsageError if it is beyond the domain's hunches.
  void add(const Rule& rule);

  // One evaluation over a batch. A thread has one at a time.
  class Pass {
   public:
    Pass(const Circuit& circuit, const Known& known, ConstColumns hunches, std::size_t count);

    // The actions that a rule yields, legal or not, until the next call. Like `spare` it has room
    // for whole vectors, and its lanes past the count are unspecified.
    ConstColumns fired(std::size_t rule);
    // Two sets of columns for the caller's own use.
    [[nodiscard]] Columns spare(std::size_t index) const {
      return slot(circuit_->gates_.size() + 1 + index);
    }

   private:
    [[nodiscard]] Columns slot(std::size_t index) const {
      return {cells_ + (index * circuit_->words_ * stride_), stride_, circuit_->words_};
    }
    void conjoin(const std::vector<std::size_t>& inputs, bool over_objects, Columns out);
    void compute(std::size_t gate);

    const Circuit* circuit_;
    Known known_;
    ConstColumns hunches_;
    std::size_t count_;
    std::size_t stride_;
    Cell* cells_;
    Cell* computed_;  // By gate.
  };

 private:
  // An input is twice a gate's number, plus one for its complement.
  using Inputs = std::vector<std::size_t>;
  struct Gate {
    std::size_t predicate = 0;  // Or Literal::kNearest, of its inputs.
    int threshold = 0;
    Inputs inputs = {};

    bool operator==(const Gate&) const = default;
  };
  struct Output {
    Inputs inputs;
    bool over_objects = false;
    std::optional<Cell> action;  // If any object is left. Without it, the actions on those left.
  };

  std::size_t input_of(const Gate& gate);
  void add_inputs(const Literal& literal, Inputs& inputs);

  const Vocabulary* vocabulary_;
  const Hunches* hunches_;
  std::size_t words_;
  Row objects_;
  std::vector<Gate> gates_;
  std::vector<Output> outputs_;
};

}  // namespace fogbench::symbolic
