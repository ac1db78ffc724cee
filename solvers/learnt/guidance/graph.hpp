#pragma once

// The action-centric graph of a belief (Mangannavar and Tadepalli's GammaZero), from a domain's
// relational facts. Nothing in it is scaled by the size of the problem, or names an object.
//
//   node     for                                        features
//   action   each legal action                          the verbs that it serves
//   fact     each hidden fact, and each about two       its predicate, chance and entropy
//            objects, if its chance is at least a tenth
//   object   each that an action or a fact concerns     its kind, and the facts about it alone
//
// An edge joins an object to each action or fact that concerns it, both ways. Its type is the verb
// or the predicate, the object's place in it, and the way. Facts with no argument are the globals.

#include <array>
#include <cstddef>
#include <vector>

#include "fogbench/domains/relations.hpp"
#include "fogbench/solvers/learnt/network.hpp"

namespace fogbench::learnt {

// One thread uses it at a time.
class GraphReader {
 public:
  // The model outlives it, and has relations.
  GraphReader(const Model& model, std::size_t particles);

  // The same at every size of the domain, as is its signature.
  [[nodiscard]] Appraiser::Shape shape(std::size_t width) const;
  // Its task, kinds, predicates and verbs, as numbers for a file.
  [[nodiscard]] std::vector<float> signature() const;

  // Of equally weighted particles, with one history.
  void append(ConstColumns states, ConstColumns history, Graphs& graphs);

 private:
  // Where a predicate or a verb has its features and its edge types.
  struct Slots {
    std::size_t feature = 0;
    std::size_t fact_feature = 0;
    std::size_t edge_type = 0;
  };
  struct Edge {
    std::size_t receiver = 0;
    std::size_t sender = 0;
    std::size_t type = 0;
  };
  struct Belief {
    ConstColumns states;
    ConstColumns history;
  };

  std::size_t add_node(std::int64_t action = -1);
  float* features(std::size_t node) { return &graphs_->nodes[node * node_features_]; }
  void link(std::size_t node, const Arguments& arguments, std::size_t tuple, std::size_t type);
  void add_actions(const Belief& belief);
  void serve(std::size_t verb, std::size_t tuple, std::size_t action);
  void add_facts(std::size_t index, const Belief& belief);
  void add_edges(std::size_t first_node);

  const Model* model_;
  const Relations* relations_;
  const Vocabulary* vocabulary_;
  std::size_t particles_;
  std::vector<Slots> predicates_;
  std::vector<Slots> verbs_;
  std::size_t globals_ = 1;  // The first is always 0, as a network needs one.
  std::size_t object_features_ = 0;
  std::size_t chance_feature_ = 0;
  std::size_t node_features_ = 0;
  std::size_t edge_types_ = 0;
  std::vector<std::size_t> first_objects_;  // By kind.

  // Of the belief in hand.
  Graphs* graphs_ = nullptr;
  Buffer columns_;
  Row legal_;
  std::vector<std::size_t> action_nodes_;
  std::vector<std::size_t> object_nodes_;
  std::vector<float> blank_objects_;  // The features that are the same in every belief.
  std::vector<float> objects_;
  std::vector<Edge> edges_;
};

// Adds the beliefs of `more` to `graphs`.
void append(const Graphs& more, Graphs& graphs);

}  // namespace fogbench::learnt
