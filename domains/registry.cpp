#include "fogbench/domains/registry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "fogbench/kernels/error.hpp"

namespace fogbench {

Spec::Spec(std::string_view text) : name(text.substr(0, text.find(':'))) {
  if (name.size() < text.size()) options = text.substr(name.size() + 1);
}

void throw_unknown_name(std::string_view kind, std::string_view name,
                        const std::vector<std::string>& valid) {
  throw UsageError(
      fmt::format("unknown {} '{}'; the choices are {}", kind, name, fmt::join(valid, ", ")));
}

}  // namespace fogbench
