#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include "fogbench/bench/study/json.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {

// What the statistics need from one cell's rows.
struct CellTally {
  struct Outcome {
    std::uint32_t episode = 0;
    bool failed = false;
    double discounted_return = 0;
    double undiscounted_return = 0;
  };

  std::vector<bool> played;  // By episode, for all that are planned.
  std::vector<Outcome> outcomes;
  std::set<std::string> runs;
  std::string first_error;
  bool oversubscribed = false;
  // From the episodes that did not fail.
  std::vector<float> decision_seconds;
  double belief_seconds = 0;
  double prepare_seconds = 0;
  Effort effort;
  std::uint64_t depletions = 0;
  int threads_used = 0;
};

// A manifest, its runs and its rows, in memory. Input that lacks a field, or has one of the wrong
// type, throws an exception that says which.
class Results {
 public:
  explicit Results(const Json& manifest);

  void add_run(const Json& run);
  // A second row for an episode is ignored: folders merged by hand may hold some.
  void add_row(const Json& row);

  [[nodiscard]] const Json& manifest() const { return *manifest_; }
  [[nodiscard]] const CellTally& tally(std::size_t cell_id) const { return tallies_.at(cell_id); }

  // The runs that gave a cell's rows differ in these, or not.
  [[nodiscard]] std::set<std::string> cpu_models(const CellTally& tally) const;
  [[nodiscard]] std::set<std::string> builds(const CellTally& tally) const;

 private:
  std::shared_ptr<const Json> manifest_;
  std::map<std::size_t, CellTally> tallies_;
  std::map<std::string, std::string> cpu_model_of_run_;
  std::map<std::string, std::string> build_of_run_;
};

}  // namespace fogbench
