#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "fogbench/domains/model.hpp"
#include "fogbench/domains/registry.hpp"

namespace fogbench {

struct DomainEntry {
  static constexpr std::string_view kKind = "domain";

  Description about;
  // `layout` is the episode's own stream, for models that vary by episode.
  std::function<std::shared_ptr<const Model>(Options& options, Stream layout)> make;
};

// A domain as the user wrote it: `name` or `name:key=value,...`.
class Domain {
 public:
  // Throws a UsageError if the text names no domain or gives it a bad option.
  explicit Domain(std::string_view text);

  // The model for one episode. Unless the domain varies by episode, it is built once and shared.
  // Throws a UsageError if the options contradict each other.
  std::shared_ptr<const Model> model(std::uint64_t seed = 0, std::uint64_t episode = 0);

  [[nodiscard]] const Description& about() const { return configured_.entry->about; }
  // Resolved by the first call of model().
  [[nodiscard]] const Options& options() const { return configured_.options; }

 private:
  Configured<DomainEntry> configured_;
  std::shared_ptr<const Model> model_;
};

}  // namespace fogbench
