#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "fogbench/kernels/stream.hpp"
#include "fogbench/solvers/budget.hpp"
#include "fogbench/solvers/offline/alpha_policy.hpp"

namespace fogbench {

// Where an offline solver stands. The optimal value of the start belief lies between the bounds.
struct Bracket {
  double seconds = 0;  // Since SolveSetup::start.
  double lower = 0;
  double upper = 0;
  std::uint64_t trials = 0;
  std::uint64_t backups = 0;
  std::uint64_t beliefs = 0;
  std::uint64_t vectors = 0;
};

struct SolveSetup {
  // For anytime solvers, in place of their own `budget` option. Simulations are trials, and steps
  // are backups.
  std::optional<Budget> budget = std::nullopt;
  Clock::time_point start = Clock::now();  // A time budget counts from here.
  int threads = 1;
  Stream stream{0};
  // Called as the bounds move, with the share of the budget spent. Returning false stops the
  // solver.
  std::function<bool(const Bracket& bracket, double spent)> report = nullptr;
};

// Something that a solver found, for `solve` to print. Lists are shown only in JSON.
using Figure = std::variant<double, std::int64_t, std::string, std::vector<double>,
                            std::vector<std::string>, std::vector<std::vector<double>>>;
using Figures = std::vector<std::pair<std::string, Figure>>;
// A table for people, headings first.
using TextRows = std::vector<std::vector<std::string>>;

struct Solution {
  Bracket bracket;
  std::string_view stop_reason;
  AlphaPolicy policy = {};
  std::string saved = {};  // For a policy of another kind: the text of its file.
  Figures figures = {};
  TextRows table = {};
  std::string plot = "bounds";  // The kind of plot that shows it.
};

}  // namespace fogbench
