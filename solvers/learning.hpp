#pragma once

// A method of `fogbench learn` is one file, which describes and registers itself:
//   const Registered<MethodEntry> kMethod({.about = {...}, .solver = "...", .learn = learn});

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "fogbench/domains/domain.hpp"
#include "fogbench/solvers/offline/solution.hpp"

namespace fogbench {

struct LearnSetup {
  std::optional<Budget> budget = std::nullopt;  // In place of the method's own.
  Clock::time_point start = Clock::now();       // A time budget counts from here.
  int threads = 1;
  std::uint64_t seed = 0;
  // For one thread at a time to call, often, with the share of the work that is done. If it returns
  // false, the method stops and returns what it has.
  std::function<bool(double spent, std::string_view status)> report = nullptr;
  // These two are for iterative methods. A file to go on from, unless it is empty...
  std::string resume = {};
  // ...and where to keep, now and then, the bytes of such a file.
  std::function<void(std::string_view saved)> checkpoint = nullptr;
};

struct Learnt {
  std::string saved;  // The bytes of its file.
  std::string_view stop_reason;
  Figures figures = {};
  TextRows table = {};
};

struct MethodEntry {
  static constexpr std::string_view kKind = "method";

  Description about;
  // The solver that plays the file. A domain that does not fit it is refused.
  std::string solver;
  // Throws a UsageError if the options do not suit the domain.
  std::function<Learnt(Domain& domain, Options& options, const LearnSetup& setup)> learn;
  // It saves checkpoints, resumes, and has figures for the `learning` plot.
  bool iterative = false;
  std::string file_option = "file";  // The solver's option that takes the file.
};

}  // namespace fogbench
