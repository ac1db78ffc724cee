#pragma once

#include <cstdint>
#include <vector>

#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/solvers/scenario/grouping.hpp"
#include "fogbench/solvers/scenario/successors.hpp"

namespace fogbench::scenario {

// The default policy that DESPOT's authors call mode-MDP. Scenarios that have shown the agent the
// same things form a group, and the whole group takes the MDP action of its commonest state.
// All the groups of a batch advance together, each in a run of adjacent lanes.
class ModePolicy {
 public:
  ModePolicy(const Model& model, std::size_t lanes);

  // Continues the lanes of `start` that have not ended, from step `depth` to step `end`, and
  // returns the steps taken. Lanes start in one group if their actions and signatures agree.
  std::uint64_t roll_out(Successors& start, std::size_t count, Stream decision, int depth, int end,
                         float* returns);

  // The action for one group.
  Cell act(ConstColumns states, std::size_t count);

 private:
  // The columns that a lane carries after its state.
  enum : std::uint8_t { kKey, kOrigin, kGroup, kReturn, kCarried };

  // The lanes of one group.
  struct Run {
    Cell leader;  // A lane that holds its commonest state.
    Cell end;
  };

  // Gives each lane of_leader(its leader). It writes whole registers.
  template <class Value>
  void spread(Cell* cells, Value of_leader) const;
  [[nodiscard]] Cell* carried(Buffer& lanes, std::size_t column) const {
    return lanes.view().column(now_.state_width + column);
  }
  void choose_actions(std::size_t count);
  std::size_t part_ways(std::size_t count, float weight, float* returns);
  void form_groups(std::size_t strays, std::size_t first);

  const Model* model_;
  const StateRows* rows_;
  std::vector<Cell> best_actions_;
  Successors now_;
  Buffer strays_;  // Lanes that need a new group, with a signature of it in place of its number.
  Grouping grouping_;
  std::vector<Cell> indices_;
  std::vector<Cell> fates_;
  std::vector<Cell> places_;
  std::vector<Run> runs_;
  std::size_t run_count_ = 0;
  std::vector<Cell> leading_;  // By lane: the signature of its leader.
  // By state: a stamp, then how often it has been met in the group that has this stamp.
  std::vector<std::uint64_t> tallies_;
  std::uint64_t next_stamp_ = 0;
  Cell groups_ = 0;
};

}  // namespace fogbench::scenario
