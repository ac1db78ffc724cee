#pragma once

// The networks that guide a search: BetaZero's perceptron, and our graph network for GammaZero.

#include "parameters.hpp"

namespace fogbench::learnt {

class TorchAppraiser : public Parameters<Appraiser> {
 public:
  void evaluate(const Graphs& beliefs, std::vector<float>& values,
                std::vector<float>& logits) const final {
    const c10::InferenceMode no_gradients;
    const NoSubnormals fast;
    const Outputs outputs = forward(beliefs, logits.size() / beliefs.count);
    copy_out(outputs.values, values);
    copy_out(outputs.logits, logits);
  }

  [[nodiscard]] Gradient gradient(const Lessons& lessons, double value_weight) const final {
    const NoSubnormals fast;
    const Tensor policies = rows_of(lessons.policies, lessons.beliefs.count);
    const Outputs outputs = forward(lessons.beliefs, policies.size(1));
    const Tensor value_loss =
        at::mse_loss(outputs.values, rows_of(lessons.values, lessons.beliefs.count));
    const Tensor logs = outputs.logits.masked_fill(policies < 0, -1e9).log_softmax(1);
    const Tensor policy_loss = -(policies.clamp_min(0) * logs).sum(1).mean();
    return gradient_of((value_loss * value_weight) + policy_loss, value_loss, policy_loss);
  }

 protected:
  using Parameters::Parameters;

  // Each has a row for each belief.
  struct Outputs {
    Tensor values;
    Tensor logits;
  };
  [[nodiscard]] virtual Outputs forward(const Graphs& beliefs, std::int64_t actions) const = 0;
};

// Three shared ReLU layers, and one more in each head.
class Perceptron final : public TorchAppraiser {
 public:
  Perceptron(const Shape& shape, std::uint64_t seed)
      : TorchAppraiser(seed),
        trunk_{dense(shape.globals, shape.width), dense(shape.width, shape.width),
               dense(shape.width, shape.width)},
        value_(two_layers(shape.width, shape.width, 1, 0)),
        policy_(two_layers(shape.width, shape.width, shape.actions, 0)) {
    join();
  }

 private:
  [[nodiscard]] Outputs forward(const Graphs& beliefs, std::int64_t /*actions*/) const override {
    Tensor hidden = rows_of(beliefs.globals, beliefs.count);
    for (const Dense& layer : trunk_) hidden = layer(hidden).relu_();
    return {value_(hidden), policy_(hidden)};
  }

  std::vector<Dense> trunk_;
  TwoLayers value_;
  TwoLayers policy_;
};

// Rounds of message passing among the nodes and a global vector. Whatever gathers many vectors
// takes their maximum, which keeps its meaning in a larger graph. An action's logit is read from
// its node. The value has a part from the global vector, and one from each node.
class GraphNetwork final : public TorchAppraiser {
 public:
  GraphNetwork(const Shape& shape, std::uint64_t seed)
      : TorchAppraiser(seed),
        edge_types_(at::eye(static_cast<std::int64_t>(shape.edge_types))),
        node_encoder_(two_layers(shape.node_features, shape.width, shape.width, 1)),
        global_encoder_(dense(shape.globals, shape.width, 1)),
        readout_{dense(shape.width, shape.width, 1), matrix(shape.width, shape.width, 1),
                 dense(shape.width, 2, 0)},
        value_(two_layers(shape.width, shape.width, 1, 0)) {
    constexpr int kRounds = 3;
    constexpr double kResidualGain = 0.5;
    const std::size_t width = shape.width;
    for (int round = 0; round < kRounds; ++round) {
      rounds_.push_back(
          {matrix(shape.edge_types, width, 2),
           matrix(width, width, 1),
           {dense(width, width, 1), matrix(width, width, 1), dense(width, width, kResidualGain)},
           two_layers(2 * width, width, width, kResidualGain)});
    }
    join();
  }

 private:
  // Two layers over a node's vector and its graph's.
  struct NodeLayers {
    Dense from_global;
    Tensor from_node;
    Dense last;

    [[nodiscard]] Tensor sums(const Tensor& nodes, const Tensor& globals,
                              const Tensor& owners) const {
      return from_global(globals).index_select(0, owners).addmm_(nodes, from_node);
    }
  };
  struct Round {
    Tensor from_type;
    Tensor from_messages;
    NodeLayers node;
    TwoLayers global;
  };

  // Of each run of rows; zeros for an empty run.
  enum Pooling : std::int64_t { kSum = 0, kMaximum = 2 };
  static Tensor pooled(const Tensor& rows, const Tensor& starts, Pooling pooling) {
    return std::get<0>(at::embedding_bag(rows, at::arange(rows.size(0)), starts, false, pooling));
  }

  [[nodiscard]] Outputs forward(const Graphs& beliefs, std::int64_t actions) const override {
    const Tensor owners = view_of(beliefs.owners);
    const Tensor first_nodes = view_of(beliefs.first_nodes);
    const Tensor types = edge_types_.index_select(0, view_of(beliefs.edge_types));
    Tensor nodes = node_encoder_(rows_of(beliefs.nodes, beliefs.owners.size()));
    Tensor globals = global_encoder_(rows_of(beliefs.globals, beliefs.count));
    for (const Round& round : rounds_) {
      const Tensor messages =
          nodes.index_select(0, view_of(beliefs.senders)).addmm_(types, round.from_type);
      const Tensor heard = pooled(messages, view_of(beliefs.first_edges), kMaximum);
      nodes = round.node
                  .last(round.node.sums(nodes, globals, owners)
                            .addmm_(heard, round.from_messages)
                            .relu_())
                  .add_(nodes);
      globals = globals + round.global(at::cat({globals, pooled(nodes, first_nodes, kMaximum)}, 1));
    }
    const Tensor read = readout_.last(readout_.sums(nodes, globals, owners).relu_());
    // The first column takes the nodes that are no action.
    const auto count = static_cast<std::int64_t>(beliefs.count);
    const Tensor places = (owners * (actions + 1)) + view_of(beliefs.actions) + 1;
    const Tensor logits = at::zeros({count * (actions + 1)}).scatter(0, places, read.select(1, 0));
    constexpr double kNodeShare = 0.25;
    return {value_(globals) + (pooled(read, first_nodes, kSum).narrow(1, 1, 1) * kNodeShare),
            logits.view({count, actions + 1}).narrow(1, 1, actions)};
  }

  Tensor edge_types_;
  TwoLayers node_encoder_;
  Dense global_encoder_;
  NodeLayers readout_;
  TwoLayers value_;
  std::vector<Round> rounds_;
};

}  // namespace fogbench::learnt
