#pragma once

// Decisions to be learnt from, and whoever plays the episodes that they come from.

#include <cstdint>
#include <functional>
#include <vector>

#include "fogbench/solvers/episode.hpp"
#include "fogbench/solvers/learnt/guidance/brain.hpp"

namespace fogbench::learnt {

struct Example {
  Graphs belief;
  std::vector<float> policy;  // As in Lessons.
  float value = 0;            // An estimate until the episode ends, and then the target.
  float reward = 0;
  float lambda = 0;  // How far the target goes by what followed, rather than by that estimate.
};

struct Harvest {
  std::vector<Example> examples;
  double total_return = 0;
  std::uint64_t episodes = 0;

  // Takes an episode's examples, and turns their values into λ-returns.
  void add(std::vector<Example>& steps, const EpisodeResult& result, double discount);
};

// Starts examples, with a policy of zeros over the legal actions.
class ExampleMaker {
 public:
  // The model and the brain outlive it.
  ExampleMaker(const Model& model, const Brain& brain);

  Example operator()(const Belief& belief, const World& world, Stream stream);

 private:
  const Model* model_;
  std::size_t count_;
  Brain::Reader read_;
  Buffer particles_;
  Row legal_;
};

// One thread's episodes.
class ExampleSource {
 public:
  // Told the effort of each decision, or round of them. Play stops if it returns false.
  using Spend = std::function<bool(const Effort& effort)>;

  virtual ~ExampleSource() = default;

  // The episodes from `first` to just before `end`, or as many as end before play is stopped.
  virtual Harvest play(std::uint64_t first, std::uint64_t end, const Spend& spend) = 0;
};

}  // namespace fogbench::learnt
