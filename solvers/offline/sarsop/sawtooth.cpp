#include "fogbench/solvers/offline/sarsop/sawtooth.hpp"

#include <algorithm>
#include <limits>

namespace fogbench::sarsop {

std::uint64_t Sawtooth::support_of(SparseView belief) const {
  const std::uint64_t scale = (std::uint64_t{64} << 32) / corners_.size();
  std::uint64_t bits = 0;
  for (const int state : belief.indices) bits |= std::uint64_t{1} << ((state * scale) >> 32);
  return bits;
}

Serial Sawtooth::add(SparseView belief, double value) {
  const double depth = std::max(0.0, belief.dot(corners_.data()) - value);
  Point point{++newest_, {}};
  for (std::size_t k = 0; k < belief.size(); ++k) {
    point.limits.push_back(
        {belief.indices[k],
         static_cast<float>(std::min(depth / belief.values[k], 1e38) * (1 - 2e-7))});
  }
  std::ranges::sort(point.limits, {}, &Limit::reach);
  Head head{support_of(belief), {}};
  for (std::size_t k = 0; k < kHeadLength; ++k)
    head.tightest[k] = point.limits[std::min(k, belief.size() - 1)];
  limit_count_ += belief.size();
  heads_.push_back(head);
  points_.push_back(std::move(point));
  return newest_;
}

void Sawtooth::remove(Serial serial) {
  const auto found = std::ranges::lower_bound(points_, serial, {}, &Point::serial);
  limit_count_ -= found->limits.size();
  found->limits = std::vector<Limit>();
  heads_[found - points_.begin()] = {~std::uint64_t{0}, {}};
}

void Sawtooth::compact() {
  std::size_t kept = 0;
  for (std::size_t index = 0; index < points_.size(); ++index) {
    if (points_[index].limits.empty()) continue;
    heads_[kept] = heads_[index];
    std::swap(points_[kept++], points_[index]);
  }
  heads_.resize(kept);
  points_.resize(kept);
}

void Sawtooth::restart(std::span<const double> corners) {
  corners_.assign(corners.begin(), corners.end());
  heads_.clear();
  points_.clear();
  limit_count_ = 0;
  ++newest_;  // So that every bound is looked at again, even if no point follows.
}

Serial Sawtooth::lower(SparseView belief, UpperBound& bound) const {
  if (bound.seen == newest_) return 0;
  const std::size_t first =
      std::ranges::upper_bound(points_, bound.seen, {}, &Point::serial) - points_.begin();
  bound.seen = newest_;

  thread_local std::vector<float> scratch;  // All zero between calls.
  scratch.resize(std::max(scratch.size(), corners_.size()));
  float* const dense = scratch.data();
  for (std::size_t k = 0; k < belief.size(); ++k)
    dense[belief.indices[k]] = static_cast<float>(belief.values[k]);
  const std::uint64_t outside = ~support_of(belief);
  const double plane = belief.dot(corners_.data());
  auto best = static_cast<float>(std::max(0.0, plane - bound.value));
  Serial found = 0;
  // The newest points tend to be the best, and a good one found early dismisses the rest sooner.
  for (std::size_t index = heads_.size(); index-- > first;) {
    const Head& head = heads_[index];
    if ((head.support & outside) != 0) continue;
    float depth = std::numeric_limits<float>::max();
    for (const Limit& limit : head.tightest)
      depth = std::min(depth, dense[limit.state] * limit.reach);
    if (depth <= best) continue;
    for (const Limit& limit : points_[index].limits) {
      depth = std::min(depth, dense[limit.state] * limit.reach);
      if (depth <= best) break;
    }
    if (depth > best) {
      best = depth;
      found = points_[index].serial;
    }
  }
  for (const int state : belief.indices) dense[state] = 0;
  bound.value = std::min(bound.value, found != 0 ? plane - best : plane);
  return found;
}

std::size_t Sawtooth::bytes() const {
  return (points_.size() * (sizeof(Head) + sizeof(Point))) + (limit_count_ * sizeof(Limit));
}

}  // namespace fogbench::sarsop
