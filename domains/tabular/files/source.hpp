#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "fogbench/kernels/error.hpp"

namespace fogbench {

inline constexpr std::size_t kMaxSourceBytes = std::size_t{1} << 30;

// Bad input whose message already names the file and the line.
class SourceError : public UsageError {
 public:
  using UsageError::UsageError;
};

// The text of a model or policy file, as UTF-8, with the means to point at a fault in it.
class Source {
 public:
  // `bytes` are UTF-8, with or without a byte-order mark, or else ISO-8859-1.
  Source(std::string name, std::string bytes);
  static Source load(const std::filesystem::path& path);

  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] bool is_xml() const;

  // Throws "NAME:LINE: cause", for the line that holds the byte at `offset`.
  [[noreturn]] void fail(std::size_t offset, std::string_view cause) const;

  // Calls `work`, and blames the line at `offset` for any UsageError that names no line itself.
  template <class Work>
  decltype(auto) blame(std::size_t offset, Work work) const {
    try {
      return work();
    } catch (const SourceError&) {
      throw;
    } catch (const UsageError& error) {
      fail(offset, error.what());
    }
  }

 private:
  std::string name_;
  std::string text_;
};

// A piece of a file as a message shows it: in quotes, cut short, with unprintable characters
// escaped.
std::string quote(std::string_view text);

inline constexpr std::string_view kBlanks = " \t\r\n\f\v";
std::vector<std::string_view> split_words(std::string_view text);

// A finite number, with an optional sign.
std::optional<double> read_real(std::string_view word);
// Digits alone. The result is real so that a caller can refuse a huge one by its own limit.
std::optional<double> read_whole(std::string_view word);

}  // namespace fogbench
