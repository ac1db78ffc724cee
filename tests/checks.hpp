#pragma once

#include <gtest/gtest.h>

#include <exception>
#include <vector>

#include "fogbench/bench/check/check.hpp"

namespace fogbench {

// No check may fail, and at least one must apply.
inline void expect_to_pass(const std::vector<Check>& checks) {
  int applied = 0;
  for (const Check& check : checks) {
    try {
      if (check.run().empty()) ++applied;
    } catch (const std::exception& error) {
      ADD_FAILURE() << "It should hold that " << check.claim << ", but " << error.what();
    }
  }
  EXPECT_GT(applied, 0);
}

}  // namespace fogbench
