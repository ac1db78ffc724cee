#include "fogbench/solvers/advice/shortlists.hpp"

#include <algorithm>
#include <map>
#include <numeric>

namespace fogbench::advice {
namespace {

// Any rule would be correct. This one joins the states that are sure to show the same thing. It
// takes the highest, since a state that an action cannot reach is listed as showing 0.
int label_of(const Tabular& table, int state) {
  int label = -1;
  for (int action = 0; action < table.actions; ++action) {
    const SparseView seen = table.emission(state, action);
    if (seen.size() != 1) return -1;
    label = std::max(label, seen.indices.front());
  }
  return label;
}

sarsop::AlphaSet unbeaten(const std::vector<AlphaVector>& vectors, const std::vector<int>& places) {
  std::vector<AlphaVector> parts;
  std::vector<double> sums;
  for (const AlphaVector& vector : vectors) {
    AlphaVector& part =
        parts.emplace_back(AlphaVector{vector.action, std::vector<double>(places.size())});
    std::ranges::transform(places, part.values.begin(), [&](int at) { return vector.values[at]; });
    sums.push_back(std::reduce(part.values.begin(), part.values.end()));
  }
  // Whatever beats a vector comes before it in this order. The later of two wins a tie.
  std::vector<std::size_t> order(parts.size());
  std::iota(order.rbegin(), order.rend(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) { return sums[index]; });
  std::vector<std::size_t> kept;
  for (const std::size_t index : order) {
    const auto beats = [&](std::size_t other) {
      return std::ranges::equal(parts[other].values, parts[index].values, [&](float x, float y) {
        return x > y || (x == y && other > index);
      });
    };
    if (std::ranges::none_of(kept, beats)) kept.push_back(index);
  }
  std::ranges::sort(kept);
  sarsop::AlphaSet set;
  for (const std::size_t index : kept) set.add(std::move(parts[index]));
  return set;
}

}  // namespace

Shortlists::Shortlists(const Tabular& table, int group) {
  const auto [first, count] = table.group(group);
  std::map<int, int> by_label;
  for (int place = 0; place < count; ++place) {
    const auto [entry, is_new] =
        by_label.try_emplace(label_of(table, first + place), static_cast<int>(classes_.size()));
    if (is_new) classes_.emplace_back();
    std::vector<int>& places = classes_[entry->second].places;
    class_of_.push_back(entry->second);
    rank_.push_back(static_cast<int>(places.size()));
    places.push_back(place);
  }
}

const sarsop::AlphaSet* Shortlists::narrow(const sarsop::AlphaSet& all, SparseView& belief) {
  constexpr std::size_t kLeastShrinking = 8;  // On more of the states, few vectors are beaten.
  if (belief.empty()) return nullptr;
  const int own = class_of_[belief.indices.front()];
  Class& found = classes_[own];
  if (found.places.size() * kLeastShrinking > class_of_.size()) return nullptr;
  ranks_.clear();
  for (const int place : belief.indices) {
    if (class_of_[place] != own) return nullptr;
    ranks_.push_back(rank_[place]);
  }
  belief.indices = ranks_;
  if (!found.vectors) found.vectors = unbeaten(all.vectors(), found.places);
  return &*found.vectors;
}

}  // namespace fogbench::advice
