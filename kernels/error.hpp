#pragma once

#include <stdexcept>

namespace fogbench {

// Bad usage or input. The message names the cause; the command line exits with status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace fogbench
