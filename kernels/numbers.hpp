#pragma once

#include <charconv>
#include <cmath>
#include <optional>
#include <string_view>

namespace fogbench {

// The finite number that is the whole of `text`, such as "4096", "0.5" or "1e6".
inline std::optional<double> parse_number(std::string_view text) {
  double value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (error != std::errc() || end != text.end() || !std::isfinite(value)) return std::nullopt;
  return value;
}

}  // namespace fogbench
