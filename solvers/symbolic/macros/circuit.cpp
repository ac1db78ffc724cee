#include "fogbench/solvers/symbolic/macros/circuit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "fogbench/kernels/lanes.hpp"
#include "fogbench/solvers/symbolic/rules_file.hpp"

namespace fogbench::symbolic {

Circuit::Circuit(const Model& model)
    : vocabulary_(&relations_of(model).vocabulary()),
      hunches_(&hunches_of(model)),
      words_(model.info().actions.set_width()),
      objects_(words_) {
  const Verb& subject = vocabulary_->verbs[hunches_->subject()];
  for (std::size_t object = 0; object < vocabulary_->tuples(subject.arguments); ++object) {
    const std::size_t action = *subject.first_action + object;
    objects_[action / 32] |= 1U << (action % 32);
  }
}

void Circuit::add(const Rule& rule) {
  const Verb& verb = vocabulary_->verbs[rule.verb];
  const Arguments& subject = vocabulary_->verbs[hunches_->subject()].arguments;
  if (!verb.first_action) {
    throw UsageError(fmt::format(
        "{} is for relational policies, which `relational:file=` and `pomcp:policy=` play",
        verb.name));
  }
  if (!rule.variables.empty() && rule.variables != subject) {
    throw UsageError(fmt::format("a rule that guides a planner has at most one variable, a {}",
                                 vocabulary_->kinds[subject.front()].name));
  }
  Output output{
      {}, !rule.variables.empty(), verb.arguments.empty() ? verb.first_action : std::nullopt};
  for (const Literal& literal : rule.body) add_inputs(literal, output.inputs);
  outputs_.push_back(output);
}

void Circuit::add_inputs(const Literal& literal, Inputs& inputs) {
  if (literal.predicate == Literal::kSame || literal.terms[0] != Term()) {
    throw UsageError("a rule that guides a planner has no =, _ or named object; use a variable");
  }
  if (literal.predicate == Literal::kNearest) {
    if (!hunches_->has_nearest()) throw UsageError("`nearest` has no meaning in this domain");
    inputs = {input_of({Literal::kNearest, 0, inputs})};
    return;
  }
  const Predicate& predicate = vocabulary_->predicates[literal.predicate];
  const auto at_least = [&](int threshold) {
    const int chance = predicate.hidden ? std::clamp(threshold, 0, 100) : 1;
    return input_of({literal.predicate, predicate.numeric() ? threshold : chance});
  };
  if (literal.lowest > (predicate.numeric() ? -Literal::kUnbounded : 0)) {
    inputs.push_back(at_least(literal.lowest));
  }
  if (literal.limit < (predicate.numeric() ? Literal::kUnbounded : 101)) {
    inputs.push_back(at_least(literal.limit) + 1);
  }
}

std::size_t Circuit::input_of(const Gate& gate) {
  const std::size_t index = std::ranges::find(gates_, gate) - gates_.begin();
  if (index == gates_.size()) gates_.push_back(gate);
  return 2 * index;
}

Circuit::Pass::Pass(const Circuit& circuit, const Known& known, ConstColumns hunches,
                    std::size_t count)
    : circuit_(&circuit),
      known_(known),
      hunches_(hunches),
      count_(count),
      stride_((count + kWidestLanes - 1) / kWidestLanes * kWidestLanes) {
  thread_local AlignedVector<Cell> scratch;
  const std::size_t gates = circuit.gates_.size();
  const std::size_t cells = (gates + 3) * circuit.words_ * stride_;
  scratch.resize(std::max(scratch.size(), cells + gates));
  cells_ = scratch.data();
  computed_ = cells_ + cells;
  std::fill_n(computed_, gates, 0);
}

ConstColumns Circuit::Pass::fired(std::size_t rule) {
  const Output& output = circuit_->outputs_[rule];
  const Columns out = slot(circuit_->gates_.size());
  conjoin(output.inputs, output.over_objects, out);
  if (!output.action) return out;
  Cell* const own = out.column(*output.action / 32);
  Cell* const other = out.column(out.width - 1 - (*output.action / 32));
  const Cell bit = 1U << (*output.action % 32);
  for (std::size_t first = 0; first < count_; first += kRegisterLanes) {
    const Word<Vector> objects = load<Vector>(own + first) | load<Vector>(other + first);
    store(Word<Vector>(0U), other + first);
    store(select(objects != 0U, bit, 0U), own + first);
  }
  return out;
}

void Circuit::Pass::conjoin(const Inputs& inputs, bool over_objects, Columns out) {
  for (const std::size_t input : inputs) compute(input / 2);
  for (std::size_t word = 0; word < out.width; ++word) {
    // A fact with no argument gives all objects or none, but there may be no object.
    const Cell all = over_objects ? circuit_->objects_[word] : (word == 0 ? 1 : 0);
    Cell* const result = out.column(word);
    const Cell* const sources = slot(0).column(word);
    const std::size_t step = out.width * stride_;
    for (std::size_t first = 0, end = count_; first < end; first += kWidestLanes) {
      using Wide = Simd<kWidestLanes / kRegisterLanes>;
      Word<Wide> left = all;
      for (const std::size_t input : inputs) {
        left &= load<Wide>(sources + (input / 2 * step) + first) ^ -static_cast<Cell>(input % 2);
      }
      store(left, result + first);
    }
  }
}

void Circuit::Pass::compute(std::size_t gate) {
  if (std::exchange(computed_[gate], 1) != 0) return;
  const auto& [predicate, threshold, inputs] = circuit_->gates_[gate];
  if (predicate == Literal::kNearest) {
    conjoin(inputs, true, slot(gate));
    circuit_->hunches_->keep_nearest(known_.visible, slot(gate), count_);
  } else {
    circuit_->hunches_->at_least(predicate, threshold, known_, hunches_, slot(gate), count_);
  }
}

}  // namespace fogbench::symbolic
