#include "fogbench/solvers/learnt/guidance/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <utility>

#include "fogbench/solvers/crowd.hpp"

namespace fogbench::learnt {
namespace {

constexpr float kLeastChance = 0.1F;
constexpr std::size_t kNoNode = ~std::size_t{0};
// Enough to find the usual value of a hidden number, or the usual aim at a hidden object.
constexpr std::size_t kFewParticles = 16;

// A number as whether it is 0, and its sign times three powers. They are bounded, and so keep
// their meaning in a larger problem.
constexpr std::size_t kNumberFeatures = 4;
void add_number(std::int32_t number, float weight, float* features) {
  using Powers = std::array<float, kNumberFeatures - 1>;
  static const auto kPowers = [] {
    std::array<Powers, 256> powers{};
    for (int size = 0; size < std::ssize(powers); ++size) {
      const auto exponent = static_cast<float>(size);
      powers[size] = {std::pow(0.5F, exponent), std::pow(0.8F, exponent),
                      std::pow(0.95F, exponent)};
    }
    return powers;
  }();
  *features += number == 0 ? weight : 0;
  for (const float power : kPowers[std::min<std::size_t>(std::abs(number), kPowers.size() - 1)]) {
    *++features += number < 0 ? -weight * power : weight * power;
  }
}

float entropy(float chance) {
  const auto term = [](float share) { return share > 0 ? -share * std::log2(share) : 0; };
  return term(chance) + term(1 - chance);
}

bool has_nodes(const Predicate& predicate) {
  return predicate.arguments.size() == 2 ||
         (predicate.hidden && !predicate.numeric() && !predicate.arguments.empty());
}

}  // namespace

GraphReader::GraphReader(const Model& model, std::size_t particles)
    : model_(&model),
      relations_(model.relations()),
      vocabulary_(&relations_->vocabulary()),
      particles_(particles),
      object_features_(vocabulary_->kinds.size() + vocabulary_->constants.size()),
      legal_(model.info().actions.set_width()),
      action_nodes_(model.info().actions.count) {
  const auto take = [](std::size_t& next, std::size_t count) {
    return std::exchange(next, next + count);
  };
  std::size_t columns = 1;
  for (const Predicate& predicate : vocabulary_->predicates) {
    const std::size_t size = predicate.numeric() ? kNumberFeatures : 1;
    const std::size_t arity = predicate.arguments.size();
    predicates_.push_back({arity == 2 ? 0 : take(arity == 0 ? globals_ : object_features_, size)});
    columns = std::max(columns, vocabulary_->tuples(predicate.arguments));
  }
  node_features_ = object_features_;
  chance_feature_ = take(node_features_, 2);
  for (std::size_t index = 0; index < predicates_.size(); ++index) {
    const Predicate& predicate = vocabulary_->predicates[index];
    if (!has_nodes(predicate)) continue;
    predicates_[index].fact_feature =
        take(node_features_, predicate.numeric() ? kNumberFeatures : 1);
    predicates_[index].edge_type = take(edge_types_, 2 * predicate.arguments.size());
  }
  for (const Verb& verb : vocabulary_->verbs) {
    verbs_.push_back({take(node_features_, 1), 0, take(edge_types_, 2 * verb.arguments.size())});
    columns = std::max(columns, vocabulary_->tuples(verb.arguments));
  }
  columns_ = Buffer(columns, particles);

  for (std::size_t kind = 0; kind < vocabulary_->kinds.size(); ++kind) {
    first_objects_.push_back(object_nodes_.size());
    for (std::size_t object = 0; object < vocabulary_->kinds[kind].count; ++object) {
      object_nodes_.push_back(kNoNode);
      for (std::size_t feature = 0; feature < object_features_; ++feature) {
        blank_objects_.push_back(feature == kind ? 1 : 0);
      }
    }
  }
  std::size_t feature = vocabulary_->kinds.size();
  for (const Constant& constant : vocabulary_->constants) {
    blank_objects_[((first_objects_[constant.kind] + constant.object) * object_features_) +
                   feature++] = 1;
  }
}

Appraiser::Shape GraphReader::shape(std::size_t width) const {
  return {.globals = globals_,
          .width = width,
          .node_features = node_features_,
          .edge_types = std::max<std::size_t>(edge_types_, 1)};
}

std::vector<float> GraphReader::signature() const {
  std::string text =
      fmt::format("{} {} {} {}", vocabulary_->task, globals_, node_features_, edge_types_);
  for (const Predicate& predicate : vocabulary_->predicates) text += " " + predicate.name;
  for (const Verb& verb : vocabulary_->verbs) text += " " + verb.name;
  return {text.begin(), text.end()};
}

void GraphReader::append(ConstColumns states, ConstColumns history, Graphs& graphs) {
  graphs_ = &graphs;
  const std::size_t first_node = graphs.owners.size();
  graphs.first_nodes.push_back(static_cast<std::int64_t>(first_node));
  graphs.globals.resize(graphs.globals.size() + globals_);
  std::ranges::fill(object_nodes_, kNoNode);
  objects_ = blank_objects_;
  edges_.clear();

  history.shared = true;
  add_actions({states, history});
  for (std::size_t index = 0; index < predicates_.size(); ++index)
    add_facts(index, {states, history});
  for (std::size_t object = 0; object < object_nodes_.size(); ++object) {
    if (object_nodes_[object] == kNoNode) continue;
    std::copy_n(&objects_[object * object_features_], object_features_,
                features(object_nodes_[object]));
  }
  add_edges(first_node);
  ++graphs.count;
}

std::size_t GraphReader::add_node(std::int64_t action) {
  graphs_->nodes.resize(graphs_->nodes.size() + node_features_);
  graphs_->owners.push_back(static_cast<std::int64_t>(graphs_->count));
  graphs_->actions.push_back(action);
  return graphs_->owners.size() - 1;
}

void GraphReader::link(std::size_t node, const Arguments& arguments, std::size_t tuple,
                       std::size_t type) {
  for (std::size_t place = 0; place < arguments.size(); ++place, type += 2) {
    std::size_t& object = object_nodes_[first_objects_[arguments[place]] +
                                        vocabulary_->object(arguments, tuple, place)];
    if (object == kNoNode) object = add_node();
    edges_.push_back({node, object, type});
    edges_.push_back({object, node, type + 1});
  }
}

void GraphReader::add_actions(const Belief& belief) {
  model_->action_sets(kLegalPolicy, model_->known(belief.states, belief.history), single(legal_),
                      1);
  for (std::size_t action = 0; action < action_nodes_.size(); ++action) {
    action_nodes_[action] = has_action(repeated(legal_), 0, action)
                                ? add_node(static_cast<std::int64_t>(action))
                                : kNoNode;
  }
  for (std::size_t index = 0; index < verbs_.size(); ++index) {
    const Verb& verb = vocabulary_->verbs[index];
    const std::size_t lanes = verb.hidden ? std::min(particles_, kFewParticles) : 1;
    if (!verb.first_action)
      relations_->aims(index, belief.states, belief.history, columns_.view(), lanes);
    for (std::size_t tuple = 0; tuple < vocabulary_->tuples(verb.arguments); ++tuple) {
      if (verb.first_action) {
        serve(index, tuple, *verb.first_action + tuple);
        continue;
      }
      const RowView sets(columns_.view().column(tuple), lanes);
      for (Cell some = std::reduce(sets.begin(), sets.end(), 0U, std::bit_or()); some != 0;
           some &= some - 1) {
        const int action = std::countr_zero(some);
        const auto serves = [&](Cell set) { return ((set >> action) & 1U) != 0; };
        if (2 * std::ranges::count_if(sets, serves) >= std::ssize(sets))
          serve(index, tuple, action);
      }
    }
  }
}

void GraphReader::serve(std::size_t verb, std::size_t tuple, std::size_t action) {
  const std::size_t node = action_nodes_[action];
  if (node == kNoNode) return;
  features(node)[verbs_[verb].feature] = 1;
  link(node, vocabulary_->verbs[verb].arguments, tuple, verbs_[verb].edge_type);
}

void GraphReader::add_facts(std::size_t index, const Belief& belief) {
  const Predicate& predicate = vocabulary_->predicates[index];
  const Slots& slots = predicates_[index];
  const std::size_t wanted = predicate.numeric() ? std::min(particles_, kFewParticles) : particles_;
  const std::size_t lanes = predicate.hidden ? wanted : 1;
  const float weight = 1 / static_cast<float>(lanes);
  relations_->facts(index, belief.states, belief.history, columns_.view(), lanes);
  for (std::size_t tuple = 0; tuple < vocabulary_->tuples(predicate.arguments); ++tuple) {
    const RowView values(columns_.view().column(tuple), lanes);
    const float chance =
        predicate.numeric()
            ? 1
            : weight * static_cast<float>(std::reduce(values.begin(), values.end()));
    const auto describe = [&](float* own) {
      if (!predicate.numeric()) {
        *own = chance;
        return;
      }
      for (const Cell value : values) add_number(static_cast<std::int32_t>(value), weight, own);
    };
    if (predicate.arguments.empty()) {
      describe(&graphs_->globals[(graphs_->count * globals_) + slots.feature]);
    } else if (predicate.arguments.size() == 1) {
      describe(&objects_[((first_objects_[predicate.arguments[0]] + tuple) * object_features_) +
                         slots.feature]);
    }
    if (!has_nodes(predicate) || chance < kLeastChance) continue;
    const std::size_t node = add_node();
    describe(features(node) + slots.fact_feature);
    features(node)[chance_feature_] = chance;
    features(node)[chance_feature_ + 1] = entropy(chance);
    link(node, predicate.arguments, tuple, slots.edge_type);
  }
}

// A counting sort by receiver, from the ends of the runs back to their starts.
void GraphReader::add_edges(std::size_t first_node) {
  graphs_->first_edges.resize(graphs_->owners.size());
  const std::span ends = std::span(graphs_->first_edges).subspan(first_node);
  ends.front() = std::ssize(graphs_->senders);
  for (const Edge& edge : edges_) ++graphs_->first_edges[edge.receiver];
  std::inclusive_scan(ends.begin(), ends.end(), ends.begin());
  graphs_->senders.resize(ends.back());
  graphs_->edge_types.resize(ends.back());
  for (const Edge& edge : edges_) {
    const std::int64_t place = --graphs_->first_edges[edge.receiver];
    graphs_->senders[place] = static_cast<std::int64_t>(edge.sender);
    graphs_->edge_types[place] = static_cast<std::int64_t>(edge.type);
  }
}

void append(const Graphs& more, Graphs& graphs) {
  const auto add = [&]<class T>(std::vector<T> Graphs::* list, std::int64_t offset = 0) {
    const auto added =
        (graphs.*list).insert((graphs.*list).end(), (more.*list).begin(), (more.*list).end());
    if (offset != 0) std::for_each(added, (graphs.*list).end(), [&](T& index) { index += offset; });
  };
  const std::int64_t nodes = std::ssize(graphs.owners);
  add(&Graphs::globals);
  add(&Graphs::first_nodes, nodes);
  add(&Graphs::nodes);
  add(&Graphs::owners, static_cast<std::int64_t>(graphs.count));
  add(&Graphs::actions);
  add(&Graphs::first_edges, std::ssize(graphs.senders));
  add(&Graphs::senders, nodes);
  add(&Graphs::edge_types);
  graphs.count += more.count;
}

}  // namespace fogbench::learnt
