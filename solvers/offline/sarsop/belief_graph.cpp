#include "fogbench/solvers/offline/sarsop/belief_graph.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>

namespace fogbench::sarsop {
namespace {

// Rounds each probability coarsely, so that beliefs which differ only by rounding hash alike.
std::size_t hash_of(const Belief& belief) {
  std::uint64_t hash = belief.group;
  for (std::size_t k = 0; k < belief.indices.size(); ++k) {
    const std::uint64_t rounded =
        (std::bit_cast<std::uint64_t>(belief.probabilities[k]) + (1U << 27)) >> 28;
    hash = (std::rotl(hash, 23) ^ rounded ^ (static_cast<std::uint64_t>(belief.indices[k]) << 36)) *
           0x9e3779b97f4a7c15;
  }
  return hash;
}

bool same_but_for_rounding(const Belief& one, const Belief& other) {
  const auto near = [](double x, double y) { return std::abs(x - y) <= 1e-13 * x; };
  return one.group == other.group && one.indices == other.indices &&
         std::ranges::equal(one.probabilities, other.probabilities, near);
}

}  // namespace

std::pair<Node*, bool> BeliefGraph::find_or_add(const Belief& belief) {
  const std::size_t hash = hash_of(belief);
  for (auto [match, end] = by_hash_.equal_range(hash); match != end; ++match) {
    if (same_but_for_rounding(match->second->belief, belief)) return {match->second, false};
  }
  Node& node = nodes_.emplace_back();
  node.belief = belief;
  by_hash_.emplace(hash, &node);
  return {&node, true};
}

}  // namespace fogbench::sarsop
