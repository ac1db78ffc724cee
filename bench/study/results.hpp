#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "fogbench/bench/study/json.hpp"
#include "fogbench/solvers/solver.hpp"

namespace fogbench {

// What the statistics need from one cell's rows.
struct CellTally {
  struct Outcome {
    std::uint32_t episode = 0;
    std::uint32_t run = 0;  // Numbered by Results.
    std::uint32_t steps = 0;
    bool failed = false;
    double discounted_return = 0;
    double undiscounted_return = 0;
  };

  std::vector<bool> played;  // By episode, for all that are planned.
  std::vector<Outcome> outcomes;
  std::set<std::uint32_t> runs;
  std::string first_error;
  bool oversubscribed = false;
  // From the episodes that did not fail.
  std::vector<float> decision_seconds;
  double belief_seconds = 0;
  double prepare_seconds = 0;
  Effort effort;
  std::uint64_t depletions = 0;
  int threads_used = 0;
  // Each lacks the episodes that did not report it.
  std::map<std::string, std::vector<double>, std::less<>> measures;
};

// A manifest, its runs and its rows, in memory. Input that lacks a field, or has one of the wrong
// type, throws an exception that says which.
class Results {
 public:
  explicit Results(const Json& manifest);

  void add_run(const Json& run);
  // A second row for an episode is ignored: folders merged by hand may hold some.
  void add_line(std::string_view row);
  void add_row(const Json& row) { add_line(to_line(row)); }

  [[nodiscard]] const Json& manifest() const { return *manifest_; }
  [[nodiscard]] const CellTally& tally(std::size_t cell_id) const { return tallies_.at(cell_id); }
  [[nodiscard]] bool has_played(std::size_t cell_id, std::size_t episode) const;
  [[nodiscard]] bool empty() const;  // Of rows.

  // By a run's number in a tally, a name that it shares only with runs on like CPUs.
  [[nodiscard]] std::vector<std::string> cpu_names() const;
  // As one line of JSON, or "unknown" if the folder lacks the run's file.
  [[nodiscard]] const std::string& build_of(std::uint32_t run) const { return runs_[run].build; }

 private:
  struct Run {
    std::string cpu_model = "unknown";
    std::string cpu_id;  // Older runs have none.
    std::string build = "unknown";
  };

  std::uint32_t run_number(std::string_view id);

  std::shared_ptr<const Json> manifest_;
  std::map<std::size_t, CellTally> tallies_;
  std::map<std::string, std::uint32_t, std::less<>> run_numbers_;
  std::vector<Run> runs_;
};

}  // namespace fogbench
