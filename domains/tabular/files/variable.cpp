#include "fogbench/domains/tabular/files/variable.hpp"

#include <fmt/format.h>

#include "fogbench/domains/tabular/files/source.hpp"

namespace fogbench {

void Variable::number_values(int count, std::string prefix) {
  size_ = count;
  prefix_ = std::move(prefix);
}

void Variable::add_value(std::string_view value_name) {
  // The C0 and C1 controls, which a terminal would obey.
  for (std::size_t k = 0; k < value_name.size(); ++k) {
    const auto byte = static_cast<unsigned char>(value_name[k]);
    if (byte < 0x20 || byte == 0x7F || (k > 0 && value_name[k - 1] == '\xC2' && byte < 0xA0)) {
      throw UsageError(fmt::format("the name {} holds a control character", quote(value_name)));
    }
  }
  if (!indices_.emplace(value_name, size_).second) {
    throw UsageError(fmt::format("the name {} is declared twice", quote(value_name)));
  }
  names_.emplace_back(value_name);
  ++size_;
}

std::optional<int> Variable::find(std::string_view value_name) const {
  if (!names_.empty()) {
    const auto found = indices_.find(std::string(value_name));
    return found == indices_.end() ? std::nullopt : std::optional(found->second);
  }
  if (!value_name.starts_with(prefix_)) return std::nullopt;
  const std::optional<double> index = read_whole(value_name.substr(prefix_.size()));
  return index && *index < size_ ? std::optional(static_cast<int>(*index)) : std::nullopt;
}

std::string Variable::value_name(int value) const {
  return names_.empty() ? fmt::format("{}{}", prefix_, value) : names_[value];
}

JointIndex::JointIndex(std::span<const Variable> variables, std::span<const int> chosen)
    : digits_(chosen.size()) {
  std::size_t stride = 1;
  for (std::size_t k = chosen.size(); k-- > 0;) {
    const int size = variables[chosen[k]].size();
    digits_[k] = {chosen[k], size, stride};
    stride *= size;
    count_ *= size;
  }
}

void Statement::expect_numbers(double count) const {
  if (static_cast<double>(numbers.size()) == count) return;
  throw UsageError(fmt::format("this entry needs {} number{}, and has {}", count,
                               count == 1 ? "" : "s", numbers.size()));
}

}  // namespace fogbench
