#pragma once

// Independent attempts at a good controller, shared among threads, under one budget.

#include <cstdint>
#include <functional>
#include <limits>
#include <string_view>
#include <vector>

#include "fogbench/solvers/budget.hpp"
#include "fogbench/solvers/markov/controller.hpp"

namespace fogbench::markov {

inline constexpr int kMaxAttempts = 1'000'000;

struct Standing {
  double best = -std::numeric_limits<double>::infinity();
  std::uint64_t attempts = 0;  // Finished.
  std::uint64_t evaluations = 0;
  double spent = 0;  // The share of the work that is done.
};

struct RestartSetup {
  int attempts = 1;
  // Simulations are attempts. Steps are evaluations, split evenly among the attempts in advance.
  Budget budget = {};
  Clock::time_point start = Clock::now();  // A time budget counts from here.
  int threads = 1;
  Stream stream{0};
  // Called often, by one thread at a time. Returning false stops the search.
  std::function<bool(const Standing& standing)> report = nullptr;
};

// What holds one attempt to its budget.
class Leash {
 public:
  virtual ~Leash() = default;
  // Asks for one more evaluation. It is refused once the attempt has spent `share` of what it had
  // when it began, so that an early phase can leave something for the later ones.
  virtual bool allows(double share = 1) = 0;
  // A value that the attempt has reached, for the progress report.
  virtual void note(double value) = 0;
};

struct Attempt {
  Controller controller;
  double value = 0;
};

struct Restarts {
  Attempt best;                 // The first of the best.
  std::vector<int> uncut = {};  // The attempts that ran to their own end, in order.
  Standing standing = {};
  std::string_view stop_reason = {};  // "finished", "budget" or "interrupted".
};

// The first attempt always runs. Unless time cuts it short, the result is the same on any number of
// threads.
Restarts run_restarts(
    const RestartSetup& setup,
    const std::function<Attempt(int index, Stream stream, Leash& leash)>& attempt);

// How many attempts run_restarts may make.
int attempt_count(const RestartSetup& setup);

}  // namespace fogbench::markov
