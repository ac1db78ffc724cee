#pragma once

// SARSOP (Kurniawati, Hsu and Lee, 2008). A trial walks from the start belief along the action with
// the highest upper bound and an observation with much left to learn, stops where more depth could
// not move the start's bounds enough, and backs both bounds up on its way home.
//
// Several trials run in lockstep. In a round each takes one step, on any thread, against bounds
// that hold still; then one thread adds what they found. So no lock is needed, and the result
// depends on the number of trials but not on the number of threads.

#include <optional>
#include <vector>

#include "fogbench/kernels/team.hpp"
#include "fogbench/solvers/offline/sarsop/backup.hpp"
#include "fogbench/solvers/offline/sarsop/leap.hpp"
#include "fogbench/solvers/offline/solution.hpp"

namespace fogbench::sarsop {

class Search {
 public:
  // The bounds outlive the search.
  Search(Bounds& bounds, int trials, int threads, Stream stream);

  // Before the first round: see Settings::further_roots.
  void add_roots(const SparseRows& beliefs);
  // Their weighted gap, as it was when the latest trial began.
  [[nodiscard]] double further_gap() const { return further_gap_; }

  void run_round(const Impatience& give_up);

  // Its `seconds` are left at 0.
  [[nodiscard]] Bracket bracket() const;
  [[nodiscard]] std::size_t bytes() const;

  // Prunes, and returns the vectors that are left.
  AlphaPolicy policy();

 private:
  struct alignas(64) Trial {
    std::vector<Node*> path;  // Empty between trials.
    bool returning = false;
    double tolerance = 0;  // A gap that is small enough at this depth.
    double target = 0;     // An upper bound that is low enough here.
    Stream stream{0};

    // What its last step found.
    double upper = 0;
    std::optional<AlphaVector> vector;
    Edge* edge = nullptr;
    Belief child;
  };

  Node* node_behind(Edge& edge, const Belief& belief);
  void add_root(int group, SparseView weights);
  void refresh_roots();
  void begin(Trial& trial);
  void step(Trial& trial, Backup& backup) const;
  bool descend(Trial& trial, int action, Backup& backup) const;
  void commit(Trial& trial);
  std::vector<Node*> reachable_nodes();
  void prune();
  void leap_on_busiest(const Impatience& give_up);

  Bounds* bounds_;
  Team team_;
  Stream stream_;
  std::vector<Backup> backups_;  // One for each thread.
  std::vector<Trial> trials_;
  std::vector<Trial*> stepping_;
  BeliefGraph graph_;
  std::vector<Edge> roots_;
  std::size_t start_roots_ = 0;  // The first are one for each group that the start belief touches.
  double further_gap_ = 0;
  Bracket counts_;
  std::size_t pass_ = 0;
  std::size_t prune_at_ = 0;
  std::uint64_t leap_at_ = 256;  // In backups.
};

}  // namespace fogbench::sarsop
