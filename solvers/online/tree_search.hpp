#pragma once

// Monte Carlo tree search under a budget, in every parallel scheme. A planner supplies the worker
// that carries a wave of simulations through a tree; the rest is here.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "fogbench/solvers/online/climber.hpp"
#include "fogbench/solvers/online/leaves.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {

enum class Parallel : std::uint8_t { kNone, kRoot, kTree, kLocked, kLeaf };

// Beyond this depth, a reward counts for less than a hundredth.
std::int64_t useful_depth(double discount);

// 1 GB a thread, but never so much that a job on every core would fill half of the machine.
std::int64_t usual_megabytes(int threads);

struct SearchSettings {
  Parallel parallel = Parallel::kNone;
  int threads = 1;
  int workers = 1;  // More than `threads` only when they are interleaved on one thread.
  std::size_t batch = 1;
  int depth = 1;
  std::size_t tree_bytes = 0;  // Of all trees together.
  float patience = 0;
  // With continuous actions: the visits that a node needs before it tries each of its own.
  std::vector<float> action_openings;
  std::size_t particles = 1;   // The states that one simulation carries.
  std::size_t note_cells = 0;  // In each node: see Tree.
  // The most steps that one simulation takes with each of its states, if not `depth`.
  std::optional<int> steps_each;
  ClimbSettings climb;
  LeafEstimator::Settings leaves;

  // The options that every tree search has.
  static std::vector<OptionSpec> options();
  // Resolves each "auto" among them. Throws a UsageError if they do not suit the model.
  static SearchSettings from(Options& options, const Model& model, int threads);

  [[nodiscard]] Sharing sharing() const;
};

// Carries waves of simulations through one tree. One thread uses it at a time.
class WaveWorker {
 public:
  virtual ~WaveWorker() = default;

  // After the tree has restarted. No simulation goes beyond `depth` steps, rollout included.
  virtual void restart(const Situation& situation, int depth, Stream stream) = 0;
  // Takes `width` simulations down the tree and estimates their leaves. They stay in flight...
  virtual void descend(std::size_t width) = 0;
  // ...until this records their returns.
  virtual void back_up() = 0;
  // Adds private deltas to the tree.
  virtual void merge() = 0;

  // Since the restart.
  [[nodiscard]] virtual Effort effort() const = 0;
};

// Worker<S>(model, settings, tree, leaves), for the sharing that the settings call for.
template <template <Sharing> class Worker, class Settings>
std::unique_ptr<WaveWorker> make_wave_worker(const Model& model, const Settings& settings,
                                             Tree& tree, LeafEstimator& leaves) {
  if (settings.sharing() == Sharing::kLockFree) {
    return std::make_unique<Worker<Sharing::kLockFree>>(model, settings, tree, leaves);
  }
  if (settings.sharing() == Sharing::kLocked) {
    return std::make_unique<Worker<Sharing::kLocked>>(model, settings, tree, leaves);
  }
  return std::make_unique<Worker<Sharing::kPrivate>>(model, settings, tree, leaves);
}

using MakeWorker = std::function<std::unique_ptr<WaveWorker>(Tree& tree, LeafEstimator& leaves)>;

// A search whose decision can also be taken a wave at a time, on the caller's thread, so that one
// thread can keep the searches of many episodes in step.
class PacedSearch : public Solver {
 public:
  // The situation must last until finish.
  virtual void begin(const Situation& situation, const Budget& budget, Stream stream) = 0;
  // One wave of each worker. False once the budget is spent.
  virtual bool advance() = 0;
  virtual Decision finish() = 0;
};

std::unique_ptr<PacedSearch> make_tree_search(const Model& model, const SearchSettings& settings,
                                              const MakeWorker& make_worker);

}  // namespace fogbench
