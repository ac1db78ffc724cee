#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "fogbench/solvers/scenario/allowance.hpp"
#include "fogbench/solvers/scenario/expander.hpp"

namespace fogbench::scenario {

// The action of greatest lower bound, the first of equals.
Edge& safest_edge(Node& node);

// One thread's trials on a tree that others may share. A trial follows the action of greatest
// upper bound and its child of greatest excess uncertainty, expanding the leaves that it meets.
//
// No operation waits for another thread. Threads are steered apart by Estimate::crowding, which
// never enters a stored bound; if two still expand one leaf, the first to finish is kept.
class alignas(64) Explorer {
 public:
  Explorer(const Settings& settings, Arena& arena, std::unique_ptr<Expander> expander);

  [[nodiscard]] Expander& expander() { return *expander_; }

  // Runs trials below a root that is already expanded, and says why they stopped, unless it was
  // for want of budget.
  std::optional<StopReason> explore(Child& root, const Outlook& outlook,
                                    const Allowance& allowance);
  // Of the latest call of explore.
  [[nodiscard]] const Effort& effort() const { return effort_; }

  // Tightens an expanded belief's bounds from its actions', and returns the most promising one.
  Edge* back_up(Child& belief, Node& node);

 private:
  // A belief on the path, and where the trial went from there.
  struct Step {
    Child* belief;
    Node* node;
    Edge* taken = nullptr;
    Edge* favourite = nullptr;  // Of greatest upper bound, which another thread may be trying.
    Child* child = nullptr;
  };
  enum class Ending : std::uint8_t { kDone, kBackedUp, kSpent };

  [[nodiscard]] bool settled(Child& root) const;
  bool run_trial(Child& root);
  Ending descend(Child& root);
  Node* expand(Child& leaf);
  [[nodiscard]] static Step choose_action(Child& belief, Node& node);
  [[nodiscard]] Child* choose_child(const Edge& edge, float tolerance) const;
  bool back_up_path();

  const Settings* settings_;
  Arena* arena_;
  std::unique_ptr<Expander> expander_;
  Allowance allowance_;
  Effort effort_;
  std::vector<Step> path_;
};

}  // namespace fogbench::scenario
