#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string_view>

#include "fogbench/domains/tabular/files/source.hpp"

namespace fogbench {

inline bool is_pomdp_keyword(std::string_view word) {
  constexpr std::array<std::string_view, 16> kKeywords = {
      "discount", "values",   "states", "actions", "observations", "start", "include", "exclude",
      "uniform",  "identity", "reset",  "reward",  "cost",         "T",     "O",       "R"};
  return std::ranges::contains(kKeywords, word);
}

// Whether the word can name a state, an action or an observation.
inline bool is_pomdp_name(std::string_view word) {
  const auto is_letter = [](char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); };
  const auto may_follow = [&](char c) {
    return is_letter(c) || (c >= '0' && c <= '9') || c == '_' || c == '-';
  };
  return !word.empty() && is_letter(word.front()) && std::ranges::all_of(word, may_follow) &&
         !is_pomdp_keyword(word);
}

// Cuts Cassandra's format into words, colons and stars. Line ends mean nothing, except to comments.
class PomdpTokens {
 public:
  explicit PomdpTokens(std::string_view text) : text_(text) { find_from(0); }

  // Empty at the end of the text.
  [[nodiscard]] std::string_view peek() const { return token_; }
  [[nodiscard]] std::string_view peek_second() const {
    PomdpTokens ahead = *this;
    ahead.take();
    return ahead.peek();
  }
  // Of the next token or, at the end, of the last one.
  [[nodiscard]] std::size_t offset() const { return offset_; }

  std::string_view take() {
    const std::string_view taken = token_;
    if (!taken.empty()) find_from(offset_ + taken.size());
    return taken;
  }

  bool accept(std::string_view wanted) {
    if (token_ != wanted) return false;
    take();
    return true;
  }

 private:
  static bool is_blank(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
  static bool is_mark(char c) { return c == ':' || c == '*' || c == '#'; }

  void find_from(std::size_t first) {
    while (first < text_.size() && (is_blank(text_[first]) || text_[first] == '#')) {
      first = text_[first] == '#' ? text_.find_first_of("\r\n", first) : first + 1;
    }
    token_ = {};
    if (first >= text_.size()) return;
    std::size_t last = first + 1;
    if (!is_mark(text_[first])) {
      while (last < text_.size() && !is_blank(text_[last]) && !is_mark(text_[last])) ++last;
    }
    token_ = text_.substr(first, last - first);
    offset_ = first;
  }

  std::string_view text_;
  std::string_view token_;
  std::size_t offset_ = 0;
};

}  // namespace fogbench
