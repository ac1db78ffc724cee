#include "fogbench/solvers/offline/fingerprint.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

#include "fogbench/domains/tabular/files/source.hpp"
#include "fogbench/kernels/stream.hpp"

namespace fogbench {
namespace {

constexpr std::string_view kOpening = "[fingerprint ";

struct Part {
  std::string_view name;
  double sum = 0;
  double squares = 0;

  void add(Stream place, double value) {
    sum += ((2 * place.unit()) - 1) * value;
    squares += value * value;
  }
  // Errors of a float's size, with random signs, stay well within this.
  [[nodiscard]] double tolerance() const { return 1e-6 * std::sqrt(squares); }
};

std::vector<Part> parts_of(const Tabular& table) {
  Part rewards{"rewards"};
  Part transitions{"transitions"};
  Part observations{"observations"};
  const bool observed = table.emissions.rows() > 0;
  for (std::size_t pair = 0; pair < table.pairs(); ++pair) {
    const Stream place(pair);
    rewards.add(place, table.rewards[pair]);
    const SparseView next = table.transitions.row(pair);
    for (std::size_t k = 0; k < next.size(); ++k) {
      transitions.add(place.child(next.indices[k]), next.values[k]);
    }
    if (!observed) continue;
    // A policy does not care how observations are numbered, so only their sharpness counts.
    const auto seen = table.emissions.row(pair).values;
    observations.add(place, std::inner_product(seen.begin(), seen.end(), seen.begin(), 0.0));
  }
  std::vector<Part> parts = {{"discount", table.discount, 1}, rewards, transitions};
  if (observed) parts.push_back(observations);
  return parts;
}

}  // namespace

std::string fingerprint(const Tabular& table) {
  std::vector<double> sums;
  for (const Part& part : parts_of(table)) sums.push_back(part.sum);
  return fmt::format("{}{:.12g}]", kOpening, fmt::join(sums, " "));
}

std::string_view fingerprint_mismatch(std::string_view text, const Tabular& table) {
  const std::size_t opening = text.rfind(kOpening);
  if (opening == std::string_view::npos) return {};
  text.remove_prefix(opening + kOpening.size());
  const std::vector<std::string_view> words = split_words(text.substr(0, text.find(']')));
  const std::vector<Part> parts = parts_of(table);
  for (std::size_t index = 0; index < std::min(words.size(), parts.size()); ++index) {
    const std::optional<double> sum = read_real(words[index]);
    if (sum && std::abs(*sum - parts[index].sum) > parts[index].tolerance()) {
      return parts[index].name;
    }
  }
  return {};
}

}  // namespace fogbench
