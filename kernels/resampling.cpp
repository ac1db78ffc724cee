#include "fogbench/kernels/resampling.hpp"

#include <algorithm>
#include <boost/container/small_vector.hpp>
#include <boost/random/binomial_distribution.hpp>
#include <numeric>

#include "fogbench/kernels/ancestors.hpp"

namespace fogbench {
namespace {

// A heavy block's offspring are cut into pieces of this size, so that threads can share them.
constexpr std::size_t kLargestPiece = 2 * kBlockSize;

// A filter of one block allocates nothing.
template <class T>
using PerBlock = boost::container::small_vector<T, 2>;

// One thread's task: a range of offspring with ancestors in one block.
struct Piece {
  std::size_t block;
  std::size_t first;
  std::size_t count;
  double origin;     // Where the block starts on the line of offspring.
  bool independent;  // Drawn one by one, rather than read off the line.
};

struct Scratch {
  alignas(64) std::array<float, kBlockSize + kWidestLanes> weights;
  alignas(64) std::array<std::int32_t, kBlockSize + kWidestLanes> copies;
  alignas(64) std::array<std::int32_t, kBlockSize + kWidestLanes> starts;
  alignas(64) std::array<Cell, kLargestPiece + (2 * kWidestLanes)> ancestors;
};

// Rounding can leave the line a hair short, and then the last particle takes the last offspring.
// So that particle must have weight.
template <class T>
std::span<const T> without_trailing_zeros(std::span<T> weights) {
  while (weights.back() == 0) weights = weights.first(weights.size() - 1);
  return weights;
}

class Resampling {
 public:
  Resampling(Resampler resampler, const Weights& weights, std::size_t offspring, Stream stream)
      : resampler_(resampler), weights_(weights), offspring_(offspring), stream_(stream) {
    const TotalWeight total = total_weight(weights.blocks);
    for (const BlockWeight& block : weights.blocks) {
      scales_.push_back(total.scale_of(block) * static_cast<double>(offspring) / total.sum);
      shares_.push_back(scales_.back() * block.sum);
    }
  }

  void run(Team& team, const std::function<void(const Brood&)>& adopt) {
    if (resampler_ == Resampler::kMultinomial) {
      plan_independent_draws(0);
    } else if (resampler_ == Resampler::kResidual) {
      plan_independent_draws(plan_whole_copies(team));
    } else {
      plan_line();
    }
    team.run(pieces_.size(), [this, &adopt](std::size_t index, int /*member*/) {
      const Piece& piece = pieces_[index];
      Scratch scratch;
      draw(piece, scratch);
      adopt({piece.block, piece.first, std::span(scratch.ancestors).first(piece.count)});
    });
  }

 private:
  void add_pieces(std::size_t block, std::size_t first, std::size_t end, double origin,
                  bool independent) {
    for (; first < end; first += kLargestPiece) {
      pieces_.push_back({block, first, std::min(kLargestPiece, end - first), origin, independent});
    }
  }

  void plan_line() {
    const bool stratified = resampler_ == Resampler::kStratified;
    // The same care for the last block as for a block's last particle.
    const std::size_t blocks =
        without_trailing_zeros(std::span(shares_.data(), shares_.size())).size();
    double origin = stratified ? 0 : stream_.unit();
    std::size_t first = 0;
    for (std::size_t block = 0; block < blocks; ++block) {
      const double next = origin + shares_[block];
      const std::size_t reached =
          stratified ? stratified_start(next, stream_) : static_cast<std::size_t>(next);
      const std::size_t end = block + 1 == blocks ? offspring_ : std::min(reached, offspring_);
      add_pieces(block, first, end, origin, false);
      first = end;
      origin = next;
    }
  }

  // Leaves the blocks' residues as their shares, and returns the number of offspring placed.
  std::size_t plan_whole_copies(Team& team) {
    PerBlock<Split> splits(shares_.size());
    team.run(splits.size(), [this, &splits](std::size_t block, int /*member*/) {
      if (!weights_.blocks[block].alive()) return;
      Scratch scratch;
      splits[block] =
          split_weights(read_weights(block, scratch), scales_[block], scratch.copies.data());
    });
    std::size_t first = 0;
    for (std::size_t block = 0; block < splits.size(); ++block) {
      const std::size_t end = first + static_cast<std::size_t>(splits[block].copies);
      add_pieces(block, first, end, static_cast<double>(first), false);
      shares_[block] = splits[block].residue;
      first = end;
    }
    return first;
  }

  // Deals the offspring from `first` on among the blocks, by a chain of binomial draws.
  void plan_independent_draws(std::size_t first) {
    PerBlock<double> from_here(shares_.size());
    std::inclusive_scan(shares_.rbegin(), shares_.rend(), from_here.rbegin());
    StreamEngine engine(stream_.child(0));
    for (std::size_t block = 0; block < shares_.size() && first < offspring_; ++block) {
      auto count = static_cast<std::int64_t>(offspring_ - first);
      if (shares_[block] < from_here[block]) {
        count = boost::random::binomial_distribution<std::int64_t>(
            count, shares_[block] / from_here[block])(engine);
      }
      add_pieces(block, first, first + count, 0, true);
      first += count;
    }
  }

  std::span<float> read_weights(std::size_t block, Scratch& scratch) const {
    const std::span<const float> logs = block_of(weights_.logs, block);
    whole_weights(logs, weights_.blocks[block], scratch.weights.data());
    return std::span(scratch.weights).first(logs.size());
  }

  void draw(const Piece& piece, Scratch& scratch) const {
    const std::span<float> all = read_weights(piece.block, scratch);
    double sum = weights_.blocks[piece.block].sum;
    if (resampler_ == Resampler::kResidual) {
      sum = split_weights(all, scales_[piece.block], scratch.copies.data()).residue;
    }
    if (piece.independent) {
      independent_ancestors(without_trailing_zeros(all), sum, stream_.child(1), piece.first,
                            piece.count, scratch.ancestors.data());
      return;
    }

    std::span<std::int32_t> starts = std::span(scratch.starts).first(all.size());
    if (resampler_ == Resampler::kResidual) {
      whole_starts(std::span(scratch.copies).first(all.size()), {piece.origin, 1}, starts.data());
    } else {
      const std::span<const float> weights = without_trailing_zeros(all);
      const Line line{piece.origin, scales_[piece.block]};
      starts = starts.first(weights.size());
      if (resampler_ == Resampler::kStratified) {
        stratified_starts(weights, line, stream_, starts.data());
      } else {
        whole_starts(weights, line, starts.data());
      }
    }
    ancestors_from_starts(starts, piece.first, piece.count, scratch.ancestors.data());
  }

  Resampler resampler_;
  Weights weights_;
  std::size_t offspring_;
  Stream stream_;
  PerBlock<double> scales_;  // Offspring due to each unit of a block's whole-number weight.
  PerBlock<double> shares_;
  PerBlock<Piece> pieces_;
};

}  // namespace

void resample(Resampler resampler, const Weights& weights, std::size_t offspring, Stream stream,
              Team& team, const std::function<void(const Brood&)>& adopt) {
  Resampling(resampler, weights, offspring, stream).run(team, adopt);
}

}  // namespace fogbench
