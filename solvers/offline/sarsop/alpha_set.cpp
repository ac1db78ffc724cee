#include "fogbench/solvers/offline/sarsop/alpha_set.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "fogbench/kernels/lanes.hpp"

namespace fogbench::sarsop {
namespace {

// Enough independent sums to hide the latency of an addition.
using Block = Simd<4>;
constexpr float kLowest = std::numeric_limits<float>::lowest();

// The index with the highest score. Of vectors that floats cannot tell apart, the newest is the
// likeliest to be best.
int best_lane(const Real<Block>& lane_scores, const Int<Block>& lane_indices) {
  std::array<float, Block::kLanes> scores;
  std::array<int, Block::kLanes> indices;
  store(lane_scores, scores.data());
  store(lane_indices, indices.data());
  Real<Vector> highest = kLowest;
  for (std::size_t lane = 0; lane < Block::kLanes; lane += Vector::kLanes) {
    highest = max(highest, load<Vector>(&scores[lane]));
  }
  const float top = largest_lane(highest);
  Int<Vector> newest = 0;
  for (std::size_t lane = 0; lane < Block::kLanes; lane += Vector::kLanes) {
    newest =
        max(newest, select(load<Vector>(&scores[lane]) == top, load<Vector>(&indices[lane]), 0));
  }
  return largest_lane(newest);
}

}  // namespace

void AlphaSet::copy_to_block(std::size_t index) {
  const std::vector<double>& values = vectors_[index].values;
  if (index / Block::kLanes == blocks_.size()) blocks_.emplace_back(values.size() * Block::kLanes);
  float* const lane = &blocks_[index / Block::kLanes][index % Block::kLanes];
  for (std::size_t state = 0; state < values.size(); ++state) {
    lane[state * Block::kLanes] = static_cast<float>(values[state]);
  }
}

void AlphaSet::add(AlphaVector vector) {
  vectors_.push_back(std::move(vector));
  serials_.push_back(++newest_);
  copy_to_block(vectors_.size() - 1);
}

const AlphaVector* AlphaSet::find(Serial serial) const {
  const auto found = std::ranges::lower_bound(serials_, serial);
  return found != serials_.end() && *found == serial ? &vectors_[found - serials_.begin()]
                                                     : nullptr;
}

void AlphaSet::raise(SparseView belief, LowerBound& bound) const {
  if (find(bound.vector) == nullptr) bound = {};
  const std::size_t first = std::ranges::upper_bound(serials_, bound.seen) - serials_.begin();
  bound.seen = newest_;
  if (first == serials_.size()) return;

  thread_local std::vector<float> weights;
  weights.assign(belief.values.begin(), belief.values.end());
  Real<Block> best_scores = kLowest;
  Int<Block> best_indices = static_cast<int>(first);
  for (std::size_t block = first / Block::kLanes; block < blocks_.size(); ++block) {
    const float* const values = blocks_[block].data();
    Real<Block> scores = 0.0F;
    for (std::size_t k = 0; k < belief.size(); ++k) {
      scores = scores + load<Block>(values + (belief.indices[k] * Block::kLanes)) * weights[k];
    }
    const Int<Block> indices = lane_index<Block>() + static_cast<int>(block * Block::kLanes);
    const Mask<Block> better = scores >= best_scores && indices < static_cast<int>(serials_.size());
    best_scores = select(better, scores, best_scores);
    best_indices = select(better, indices, best_indices);
  }
  const int best = best_lane(best_scores, best_indices);
  const double value = belief.dot(vectors_[best].values.data());
  if (bound.vector == 0 || value > bound.value) bound = {value, serials_[best], newest_};
}

void AlphaSet::keep_only(const std::function<bool(Serial)>& is_kept) {
  std::size_t kept = 0;
  for (std::size_t index = 0; index < vectors_.size(); ++index) {
    if (!is_kept(serials_[index])) continue;
    if (kept != index) {
      vectors_[kept] = std::move(vectors_[index]);
      serials_[kept] = serials_[index];
      copy_to_block(kept);
    }
    ++kept;
  }
  vectors_.resize(kept);
  serials_.resize(kept);
  blocks_.resize((kept + Block::kLanes - 1) / Block::kLanes);
}

std::size_t AlphaSet::bytes() const {
  const std::size_t length = vectors_.front().values.size();
  return length *
         ((vectors_.size() * sizeof(double)) + (blocks_.size() * Block::kLanes * sizeof(float)));
}

}  // namespace fogbench::sarsop
