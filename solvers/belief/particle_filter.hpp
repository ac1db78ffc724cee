#pragma once

// The bootstrap particle filter. An update propagates and weighs each block in one pass, and
// resamples if the effective size has fallen. Blocks are fixed and every random number is keyed by
// a particle's index, so the result is the same on any number of threads.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "fogbench/kernels/kld.hpp"
#include "fogbench/kernels/resampling.hpp"
#include "fogbench/solvers/belief/belief.hpp"

namespace fogbench {

struct FilterSettings {
  std::size_t count = 1;  // With KLD sizing, the most.
  Resampler resampler = Resampler::kSystematic;
  double resample_below = 0.5;  // Of the count, in effective size. 1 resamples at every step.
  bool rejection = false;       // Weigh by a simulated observation, not by the likelihood.
  double kld_error = 0;         // 0 keeps the count fixed.
  double kld_confidence = 0.95;
  std::size_t least_count = 1;

  // Reads the options of the `particles` belief. Throws a UsageError if they do not suit the model.
  static FilterSettings from(Options& options, const Model& model);

  // The memory that one filter takes.
  [[nodiscard]] std::size_t bytes(const Model& model) const;
};

class ParticleFilter {
 public:
  // The model outlives the filter.
  ParticleFilter(const Model& model, const FilterSettings& settings);

  void reset(RowView visible, Stream stream, Team& team);

  // If no particle explains the evidence, the filter counts a depletion and takes the first of
  // these that works:
  //  1. the same step again with fresh random numbers, up to kRetries times;
  //  2. the same, with the domain's repair after the step, if it has one;
  //  3. new particles from the initial belief, taken through the episode so far;
  //  4. the step without its observation;
  //  5. the particles as they were, if that step ends the episode for every one of them.
  // After 4 or 5, each particle is given the true visible part.
  void update(const Evidence& evidence, Stream stream, Team& team);

  // Writes ln of the likelihood of some evidence, for each of these states. Threads share it.
  using LogWeigher = std::function<void(ConstColumns states, float* out, std::size_t count)>;
  // Takes in evidence about the present state, with no step. If no particle explains it, nothing
  // changes. A recovery that replays the episode leaves it out.
  void weigh(const LogWeigher& weigher, Stream stream, Team& team);

  // size() equally weighted particles, valid until the next update. The filter keeps its weights.
  ConstColumns even_particles(Stream stream, Team& team);

  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] ConstColumns states() const { return states_.view(); }
  // Calls visit(particle, weight) in order, for each particle that has weight. They sum to 1.
  void for_each_weight(const std::function<void(std::size_t, double)>& visit) const;
  [[nodiscard]] double effective_size() const;
  [[nodiscard]] std::uint64_t depletions() const { return depletions_; }

  static constexpr int kRetries = 4;
  // Replaying at every step would take time quadratic in the episode's length.
  static constexpr std::size_t kLongestReplay = 200;

 private:
  enum class Weighing : std::uint8_t { kObserved, kRepaired, kBlind };

  bool start(RowView visible, Stream stream, Team& team);
  bool advance(const Evidence& evidence, Weighing weighing, Stream stream, Team& team);
  void advance_block(std::size_t block, const Evidence& evidence, Weighing weighing, Stream stream);
  void combine_block(std::size_t block, std::span<float> logs, const Cell* excluded);
  bool accept_weights();
  void recover(const Evidence& evidence, Stream stream, Team& team);
  bool replay(Stream stream, Team& team);
  void resample_if_due(Stream stream, Team& team);
  void draw_into_spare(std::size_t count, Stream stream, Team& team);
  std::size_t kld_count(Team& team);
  void exchange(Stream stream, Team& team);
  void transform(Stream stream, Team& team);
  void remember(const Evidence& evidence);
  void impose(RowView visible);

  const Model* model_;
  FilterSettings settings_;
  std::size_t size_ = 0;
  Buffer states_;
  Buffer spare_;  // Where the next states are written, so that a failed step loses nothing.

  bool even_ = true;  // All weights are equal, and the three members below mean nothing.
  AlignedVector<float> log_weights_;
  std::vector<BlockWeight> blocks_;
  TotalWeight total_;
  std::vector<BlockWeight> next_blocks_;

  std::optional<BinCounter> bins_;
  // The first visible part, then each step's action, observation and visible part.
  Row episode_;
  Row history_;  // Kept only for a model with a transform.
  std::size_t steps_ = 0;
  std::uint64_t depletions_ = 0;
};

}  // namespace fogbench
