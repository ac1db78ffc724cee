#pragma once

// What the speed sweep times. Each job is one command, on a small input and on a large one.

#include <array>
#include <string>
#include <vector>

#include "fogbench/solvers/budget.hpp"

namespace fogbench::speed {

using Words = std::vector<std::string>;

struct Input {
  std::string label;
  Words command;
  Words before = {};  // A command that writes the input's files, and is not timed.
};

struct Job {
  std::string family;
  std::string name;
  std::array<Input, 2> inputs;
  double factor = 10;  // How much more work the large input is.
  // Model steps a second of a loop over one state at a time, or 0 if that is no yardstick.
  double plain_rate = 0;
};

inline const Words kFamilies = {"planner", "offline", "filter", "reader", "learner", "report"};

// Every registered domain at its defaults, and sizes that nothing was tuned to.
Words usual_domains();

// Each solver that fits the domain and needs no learnt file, and the particle filter. Builds the
// model in a child process. Throws a UsageError if there is no such domain.
std::vector<Job> jobs_on(const std::string& domain, const Budget& budget);

// The jobs that bring their own domain.
std::vector<Job> fixed_jobs();

}  // namespace fogbench::speed
