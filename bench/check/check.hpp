#pragma once

// What every domain and solver must do. The tests hold the built-in ones to it, and
// 'fogbench check' those of a plug-in.

#include <functional>
#include <string>
#include <vector>

namespace fogbench {

struct Check {
  std::string claim;   // What should hold.
  std::string advice;  // The usual causes, if it does not.
  // Throws what it saw if the claim is false. Returns why it does not apply, or nothing if it does.
  std::function<std::string()> run;
};

// Each takes `name` or `name:key=value,...`. Nothing is built until a check runs.
std::vector<Check> domain_checks(const std::string& domain);
// One for each registered domain, at its defaults. A solver must apply to at least one.
std::vector<Check> solver_checks(const std::string& solver);
// This one reads the clock, so a busy machine can fail it.
Check deadline_check(const std::string& solver);

}  // namespace fogbench
