#pragma once

#include <string_view>

#include "fogbench/solvers/budget.hpp"

namespace fogbench {

// A progress bar on standard error. In a log it is a line now and then, and short work shows
// nothing there.
class Progress {
 public:
  Progress();
  ~Progress();  // Erases the bar.
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  // Whether show would draw now.
  [[nodiscard]] bool due() const { return seconds_since(start_) >= next_seconds_; }

  // `fraction` is the share of the work that is done.
  void show(double fraction, std::string_view status);

 private:
  bool on_terminal_;
  Clock::time_point start_ = Clock::now();
  double next_seconds_;  // When to draw again.
};

}  // namespace fogbench
