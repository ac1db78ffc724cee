#pragma once

// Neural networks, behind an interface that names nothing of LibTorch. They are defined in torch/,
// which is built as a module of its own and loaded when the first network is made.
// This header keeps to C++17, as that module must.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

namespace fogbench::learnt {

struct Losses {
  double value = 0;
  double policy = 0;
};

// Of the loss on one minibatch.
struct Gradient {
  std::vector<float> slopes;  // By weight.
  double loss = 0;
  Losses parts;
};

// Many threads may call its const members at once.
class Network {
 public:
  virtual ~Network() = default;

  [[nodiscard]] virtual std::vector<float> weights() const = 0;
  // As many as weights() gives.
  virtual void set_weights(const std::vector<float>& weights) = 0;
  // One step of Adam.
  virtual void descend(const std::vector<float>& slopes, double rate) = 0;
};

// A batch of beliefs as networks read them. Each has a row of numbers, and may have a graph.
struct Graphs {
  std::size_t count = 0;
  std::vector<float> globals = {};             // A row for each belief.
  std::vector<std::int64_t> first_nodes = {};  // By belief.
  std::vector<float> nodes = {};               // A row for each node.
  std::vector<std::int64_t> owners = {};       // By node: its belief...
  std::vector<std::int64_t> actions = {};      // ...the action that it stands for, or -1...
  std::vector<std::int64_t> first_edges = {};  // ...and the first of the edges into it.
  std::vector<std::int64_t> senders = {};      // By edge.
  std::vector<std::int64_t> edge_types = {};
};

struct Lessons {
  Graphs beliefs;
  std::vector<float> policies;  // A row of chances for each belief; negative where not legal.
  std::vector<float> values;
};

// From a belief to a value and a logit for each action. Untrained, it gives zeros.
class Appraiser : public Network {
 public:
  // With node features it is a graph network, for any number of actions. Without, a perceptron.
  struct Shape {
    std::size_t globals = 0;
    std::size_t width = 0;
    std::size_t actions = 0;
    std::size_t node_features = 0;
    std::size_t edge_types = 0;
  };

  // The caller sizes the results.
  virtual void evaluate(const Graphs& beliefs, std::vector<float>& values,
                        std::vector<float>& logits) const = 0;

  // Of value_weight × the values' mean squared error + the policies' cross-entropy.
  [[nodiscard]] virtual Gradient gradient(const Lessons& lessons, double value_weight) const = 0;
};

// Stretches of play, a row for each step of each lane, with the lanes of one step together.
struct Stretches {
  std::vector<float> memories = {};  // By lane alone: before the first step.
  std::vector<float> inputs = {};
  std::vector<float> continues = {};  // 0 at an episode's first step, and otherwise 1.
  std::vector<float> barred = {};     // Added to the logits.
  std::vector<std::int64_t> actions = {};
  std::vector<float> log_chances = {};  // Of those actions, when they were taken.
  std::vector<float> advantages = {};
  std::vector<float> values = {};  // Each critic's, at that time.
  std::vector<float> targets = {};
};

// An actor and its critics, over a memory that a gated recurrent unit keeps.
class ActorCritic : public Network {
 public:
  struct Shape {
    std::size_t inputs = 0;
    std::size_t width = 0;
    std::size_t actions = 0;
    std::size_t critics = 1;
    bool recurrent = true;  // If not, a dense layer takes the unit's place.
  };
  struct Weighting {
    double entropy = 0;
    double discrepancy = 0;  // The share of the value loss that is the critics' disagreement.
  };

  // One step in each lane, which moves its `width` memories on. The caller sizes the results.
  virtual void step(const std::vector<float>& inputs, std::vector<float>& memories,
                    std::vector<float>& logits, std::vector<float>& values) const = 0;

  // Of the loss of proximal policy optimisation.
  [[nodiscard]] virtual Gradient gradient(const Stretches& play,
                                          const Weighting& weighting) const = 0;
};

// What the module exports, under the name kNetworksSymbol. A network runs on its caller's thread.
struct Networks {
  std::unique_ptr<Appraiser> (*appraiser)(const Appraiser::Shape& shape, std::uint64_t seed);
  std::unique_ptr<ActorCritic> (*actor_critic)(const ActorCritic::Shape& shape, std::uint64_t seed);
};

// Change its number with this file, so that a module of another version is refused.
inline constexpr const char* kNetworksSymbol = "fogbench_networks_1";

// Whether this build has the module.
bool has_networks();

// Loads the module, once. Throws a UsageError that says how to build it, if it is missing.
const Networks& networks();

}  // namespace fogbench::learnt
