#include "fogbench/solvers/belief/particle_filter.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "fogbench/kernels/memory.hpp"

namespace fogbench {
namespace {

// The children of an update's stream.
enum : std::uint8_t {
  kStepStream,
  kResampleStream,
  kExchangeStream,
  kRecoveryStream,
  kTransformStream
};
// A child of the step's stream, far beyond those that the step itself draws from.
constexpr std::uint64_t kRepairStream = std::uint64_t{1} << 32;

// One thread's working columns, shared by every filter that the thread updates.
struct Scratch {
  alignas(64) std::array<float, kBlockSize> log_weights;
  alignas(64) std::array<Cell, kBlockSize> flags;
  RealBuffer rewards;
  Buffer observations;

  static Scratch& fitting(std::size_t objectives, std::size_t observation_width) {
    thread_local Scratch scratch;
    if (scratch.rewards.view().width != objectives) scratch.rewards = {objectives, kBlockSize};
    if (scratch.observations.view().width != observation_width) {
      scratch.observations = {observation_width, kBlockSize};
    }
    return scratch;
  }
};

// Sets the flag of each lane that differs from `row`, and leaves the others.
void flag_mismatches(ConstColumns columns, RowView row, std::span<Cell> flags) {
  for (std::size_t index = 0; index < row.size(); ++index) {
    const Cell* column = columns.column(index);
    const Cell wanted = row[index];
    for (std::size_t lane = 0; lane < flags.size(); ++lane) {
      flags[lane] |= static_cast<Cell>(column[lane] != wanted);
    }
  }
}

Noise noise_for(std::size_t block, Stream stream) {
  return {stream, static_cast<Cell>(block * kBlockSize)};
}

}  // namespace

ParticleFilter::ParticleFilter(const Model& model, const FilterSettings& settings)
    : model_(&model),
      settings_(settings),
      states_(model.info().state_width, settings.count),
      spare_(model.info().state_width, settings.count),
      log_weights_(settings.count) {
  for (const Columns& all : {states_.view(), spare_.view()}) {
    use_huge_pages(std::as_writable_bytes(std::span(all.data, all.stride * all.width)));
  }
  use_huge_pages(std::as_writable_bytes(std::span(log_weights_)));
  if (settings.kld_error > 0) bins_.emplace(settings.count);
}

void ParticleFilter::reset(RowView visible, Stream stream, Team& team) {
  episode_.assign(visible.begin(), visible.end());
  steps_ = 0;
  depletions_ = 0;
  if (!start(visible, stream, team)) {
    // A state that is all in view needs no particle to have guessed it.
    if (visible.size() < model_->info().state_width) ++depletions_;
    impose(visible);
  }
}

// Draws from the initial belief, and keeps the particles that show `visible`, if any do.
bool ParticleFilter::start(RowView visible, Stream stream, Team& team) {
  size_ = settings_.count;
  if (model_->info().has_transform) history_.assign(model_->info().history_width, 0);
  blocks_.resize(block_count(size_));
  team.run(blocks_.size(), [&](std::size_t block, int /*member*/) {
    const std::span<float> logs = block_of(std::span(log_weights_), block);
    const Columns states = states_.view().from(block * kBlockSize);
    model_->initial(states, logs.size(), noise_for(block, stream.child(kStepStream)));
    std::array<Cell, kBlockSize> differs;
    std::fill_n(differs.begin(), logs.size(), 0);
    flag_mismatches(states, visible, std::span(differs).first(logs.size()));
    std::ranges::fill(logs, 0.0F);
    combine_log_weights(logs, nullptr, 0, differs.data());
    blocks_[block] = weigh_block(logs);
  });
  total_ = total_weight(blocks_);
  even_ = total_.sum == 0 || total_.effective_size > static_cast<double>(size_) - 0.5;
  if (!even_) resample_if_due(stream, team);
  return total_.sum > 0;
}

void ParticleFilter::update(const Evidence& evidence, Stream stream, Team& team) {
  // A density is rarely 0, so a record of continuous observations would be memory wasted.
  const bool replayable = model_->info().observations.discrete();
  if (++steps_ <= kLongestReplay && replayable) {
    for (const RowView part : {evidence.action, evidence.observation, evidence.visible}) {
      episode_.insert(episode_.end(), part.begin(), part.end());
    }
  }
  remember(evidence);
  if (!advance(evidence, Weighing::kObserved, stream, team)) {
    ++depletions_;
    recover(evidence, stream.child(kRecoveryStream), team);
  }
}

// One whole update. If it leaves no weight, it changes nothing and returns false.
bool ParticleFilter::advance(const Evidence& evidence, Weighing weighing, Stream stream,
                             Team& team) {
  next_blocks_.assign(block_count(size_), {});
  const auto task = [&](std::size_t block, int /*member*/) {
    advance_block(block, evidence, weighing, stream.child(kStepStream));
  };
  team.run(next_blocks_.size(), std::cref(task));
  if (!accept_weights()) return false;
  std::swap(states_, spare_);
  resample_if_due(stream, team);
  return true;
}

void ParticleFilter::weigh(const LogWeigher& weigher, Stream stream, Team& team) {
  next_blocks_.assign(block_count(size_), {});
  team.run(next_blocks_.size(), [&](std::size_t block, int /*member*/) {
    if (!even_ && !blocks_[block].alive()) return;
    static constexpr std::array<Cell, kBlockSize> kNoneExcluded{};
    alignas(64) std::array<float, kBlockSize> logs;
    const std::size_t count = std::min(kBlockSize, size_ - (block * kBlockSize));
    weigher(states_.view().from(block * kBlockSize), logs.data(), count);
    combine_block(block, std::span(logs).first(count), kNoneExcluded.data());
  });
  if (accept_weights()) resample_if_due(stream, team);
}

// Turns a block's log-likelihoods into its next weights.
void ParticleFilter::combine_block(std::size_t block, std::span<float> logs, const Cell* excluded) {
  float* const stored = &log_weights_[block * kBlockSize];
  combine_log_weights(logs, even_ ? nullptr : stored, total_.log_max, excluded);
  next_blocks_[block] = weigh_block(logs);
  // If every block dies, recovery needs the earlier weights.
  if (next_blocks_[block].alive()) std::ranges::copy(logs, stored);
}

// Takes the next weights, unless they are all zero.
bool ParticleFilter::accept_weights() {
  const TotalWeight total = total_weight(next_blocks_);
  if (total.sum == 0) return false;
  std::swap(blocks_, next_blocks_);
  total_ = total;
  even_ = false;
  return true;
}

void ParticleFilter::advance_block(std::size_t block, const Evidence& evidence, Weighing weighing,
                                   Stream stream) {
  if (!even_ && !blocks_[block].alive()) return;
  const ModelInfo& info = model_->info();
  const bool observed = weighing != Weighing::kBlind;
  const bool simulated = weighing == Weighing::kObserved && settings_.rejection;
  Scratch& scratch = Scratch::fitting(info.objectives, simulated ? info.observations.width : 0);
  const std::size_t count = std::min(kBlockSize, size_ - (block * kBlockSize));
  const std::span<float> logs = std::span(scratch.log_weights).first(count);
  const std::span<Cell> excluded = std::span(scratch.flags).first(count);
  const Columns next = spare_.view().from(block * kBlockSize);

  // The episode went on, so a particle for which it ends is excluded.
  model_->step({states_.view().from(block * kBlockSize), repeated(evidence.action), next,
                scratch.observations.view(), scratch.rewards.view(), excluded.data()},
               logs.size(), noise_for(block, stream));
  if (weighing == Weighing::kRepaired) {
    model_->repair(next, repeated(evidence.observation), logs.size(),
                   noise_for(block, stream.child(kRepairStream)));
    std::ranges::fill(excluded, 0);
  }
  if (observed && !simulated) {
    model_->log_likelihood(next, repeated(evidence.action), repeated(evidence.observation),
                           logs.data(), logs.size());
  } else {
    std::ranges::fill(logs, 0.0F);
  }
  if (simulated) flag_mismatches(scratch.observations.view(), evidence.observation, excluded);
  if (observed) flag_mismatches(next, evidence.visible, excluded);
  combine_block(block, logs, excluded.data());
}

void ParticleFilter::recover(const Evidence& evidence, Stream stream, Team& team) {
  for (int retry = 0; retry < kRetries; ++retry) {
    if (advance(evidence, Weighing::kObserved, stream.child(retry), team)) return;
  }
  for (int retry = 0; retry < kRetries && model_->info().has_repair; ++retry) {
    if (advance(evidence, Weighing::kRepaired, stream.child(retry), team)) return;
  }
  if (replay(stream.child(kRetries), team)) return;
  advance(evidence, Weighing::kBlind, stream.child(kRetries + 1), team);
  impose(evidence.visible);
}

bool ParticleFilter::replay(Stream stream, Team& team) {
  const ModelInfo& info = model_->info();
  if (steps_ > kLongestReplay || !info.observations.discrete()) return false;
  RowView rest = episode_;
  const auto take = [&](std::size_t width) {
    return std::exchange(rest, rest.subspan(width)).first(width);
  };
  ParticleFilter fresh(*model_, settings_);
  if (!fresh.start(take(info.visible_width), stream.child(0), team)) return false;
  for (std::size_t step = 1; step <= steps_; ++step) {
    const Evidence evidence{take(info.actions.width), take(info.observations.width),
                            take(info.visible_width)};
    fresh.remember(evidence);
    if (!fresh.advance(evidence, Weighing::kObserved, stream.child(step), team)) return false;
  }
  fresh.episode_ = std::move(episode_);
  fresh.steps_ = steps_;
  fresh.depletions_ = depletions_;
  *this = std::move(fresh);
  return true;
}

void ParticleFilter::resample_if_due(Stream stream, Team& team) {
  const bool due = bins_ || settings_.resample_below >= 1 ||
                   total_.effective_size < settings_.resample_below * static_cast<double>(size_);
  if (!due) return;
  draw_into_spare(size_, stream.child(kResampleStream), team);
  if (bins_) {
    const std::size_t count = kld_count(team);
    if (count != size_) draw_into_spare(count, stream.child(kResampleStream), team);
    size_ = count;
  }
  std::swap(states_, spare_);
  even_ = true;
  if (model_->info().has_exchange) exchange(stream.child(kExchangeStream), team);
  if (model_->info().has_transform) transform(stream.child(kTransformStream), team);
}

void ParticleFilter::draw_into_spare(std::size_t count, Stream stream, Team& team) {
  resample(settings_.resampler, {std::span(log_weights_).first(size_), blocks_}, count, stream,
           team, [this](const Brood& brood) {
             const std::size_t first = brood.block * kBlockSize;
             gather_lanes(states_.view().from(first), std::min(kBlockSize, size_ - first),
                          brood.ancestors, spare_.view().from(brood.first));
           });
}

// Bins are counted among resampled particles, so that those of negligible weight claim none.
std::size_t ParticleFilter::kld_count(Team& team) {
  team.run(block_count(size_), [this](std::size_t block, int /*member*/) {
    std::array<Cell, kBlockSize> bins;
    const std::size_t count = std::min(kBlockSize, size_ - (block * kBlockSize));
    model_->bins(spare_.view().from(block * kBlockSize), bins.data(), count);
    bins_->add(std::span(bins).first(count));
  });
  const double wanted = kld_particles(bins_->take(), settings_.kld_error, settings_.kld_confidence);
  return static_cast<std::size_t>(std::clamp(std::ceil(wanted),
                                             static_cast<double>(settings_.least_count),
                                             static_cast<double>(settings_.count)));
}

// Pairs the first half of the particles with the second, turned by a random amount.
void ParticleFilter::exchange(Stream stream, Team& team) {
  const std::size_t pairs = size_ / 2;
  const auto turn = static_cast<std::size_t>(stream.unit() * static_cast<double>(pairs));
  team.run(block_count(pairs), [&](std::size_t block, int /*member*/) {
    const std::size_t end = std::min(pairs, (block + 1) * kBlockSize);
    for (std::size_t first = block * kBlockSize; first < end;) {
      const std::size_t partner = (first + turn) % pairs;
      const std::size_t count = std::min(end - first, pairs - partner);
      model_->exchange(states_.view().from(first), states_.view().from(pairs + partner), count,
                       {stream, static_cast<Cell>(first)});
      first += count;
    }
  });
}

void ParticleFilter::transform(Stream stream, Team& team) {
  team.run(block_count(size_), [&](std::size_t block, int /*member*/) {
    const std::size_t first = block * kBlockSize;
    model_->transform(states_.view().from(first), repeated(history_),
                      std::min(kBlockSize, size_ - first), noise_for(block, stream));
  });
}

void ParticleFilter::remember(const Evidence& evidence) {
  if (history_.empty()) return;
  model_->remember(single(history_), repeated(evidence.visible), repeated(evidence.action),
                   repeated(evidence.observation), 1);
}

void ParticleFilter::impose(RowView visible) {
  copy_lanes(repeated(visible), states_.view(), size_);
}

ConstColumns ParticleFilter::even_particles(Stream stream, Team& team) {
  if (even_) return states_.view();
  draw_into_spare(size_, stream, team);
  return spare_.view();
}

void ParticleFilter::for_each_weight(const std::function<void(std::size_t, double)>& visit) const {
  if (even_) {
    for (std::size_t lane = 0; lane < size_; ++lane) visit(lane, 1 / static_cast<double>(size_));
    return;
  }
  std::array<float, kBlockSize> whole;
  for (std::size_t block = 0; block < blocks_.size(); ++block) {
    if (!blocks_[block].alive()) continue;
    const std::span<const float> logs = block_of(std::span(log_weights_).first(size_), block);
    whole_weights(logs, blocks_[block], whole.data());
    const double scale = total_.scale_of(blocks_[block]) / total_.sum;
    for (std::size_t lane = 0; lane < logs.size(); ++lane) {
      if (whole[lane] > 0) visit((block * kBlockSize) + lane, scale * whole[lane]);
    }
  }
}

double ParticleFilter::effective_size() const {
  return even_ ? static_cast<double>(size_) : total_.effective_size;
}

}  // namespace fogbench
