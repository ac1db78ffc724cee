// The `particles` belief: a particle filter's options, and the filter as a planner's belief.

#include "fogbench/solvers/belief/particles.hpp"

#include <fmt/format.h>

#include "fogbench/kernels/draws.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/memory.hpp"

namespace fogbench {

FilterSettings FilterSettings::from(Options& options, const Model& model) {
  const ModelInfo& info = model.info();
  FilterSettings settings;
  settings.count = options.get<std::int64_t>("count");
  settings.resampler = static_cast<Resampler>(
      std::ranges::find(kResamplerNames, options.get<std::string>("resampler")) -
      kResamplerNames.begin());
  settings.resample_below = options.get<double>("resample_below");
  settings.rejection =
      options.resolve<std::string>("weights", info.has_likelihood ? "likelihood" : "rejection") ==
      "rejection";
  settings.kld_error = options.get<double>("kld_error");
  settings.kld_confidence = options.get<double>("kld_confidence");
  settings.least_count =
      std::min<std::size_t>(options.get<std::int64_t>("kld_least"), settings.count);

  if (!settings.rejection && !info.has_likelihood) {
    throw UsageError("particles: this domain has no likelihood; use weights=rejection");
  }
  if (settings.rejection && !info.observations.discrete()) {
    throw UsageError(
        "particles: continuous observations never repeat, so they must be weighed by a likelihood, "
        "not by rejection");
  }
  if (settings.kld_error > 0 && !info.has_bins) {
    throw UsageError("particles: kld_error needs a domain with bins, and this one has none");
  }
  require_memory(static_cast<double>(settings.bytes(model)),
                 fmt::format("{} particles", settings.count));
  return settings;
}

std::size_t FilterSettings::bytes(const Model& model) const {
  const std::size_t columns = (2 * model.info().state_width) + (kld_error > 0 ? 3 : 1);
  return sizeof(ParticleFilter) + (columns * (count + (2 * kWidestLanes)) * sizeof(Cell));
}

ParticleBelief::ParticleBelief(const Model& model, const FilterSettings& settings, int threads)
    : filter_(model, settings), team_(threads) {}

void ParticleBelief::reset(RowView visible, Stream stream) {
  filter_.reset(visible, stream.child(0), team_);
  even_ = filter_.even_particles(stream.child(1), team_);
}

void ParticleBelief::update(const Evidence& evidence, Stream stream) {
  filter_.update(evidence, stream.child(0), team_);
  even_ = filter_.even_particles(stream.child(1), team_);
}

void ParticleBelief::weigh(const ParticleFilter::LogWeigher& weigher, Stream stream) {
  filter_.weigh(weigher, stream.child(0), team_);
  even_ = filter_.even_particles(stream.child(1), team_);
}

void ParticleBelief::sample(Columns states, std::size_t count, const Noise& noise) const {
  for_each_pack<Vector>(count, [&](std::size_t first, std::size_t size) {
    const Int<Vector> chosen = Draws<Vector>(noise, first, size).choice(filter_.size());
    for (std::size_t index = 0; index < states.width; ++index) {
      store(gather(even_.column(index), chosen), states.column(index) + first, size);
    }
  });
}

namespace {

const Registered<BeliefEntry> kParticles({
    .about =
        {.name = "particles",
         .summary = "A weighted particle filter",
         .options =
             {integer_option("count", 16384, 1, kMaxParticles,
                             "Particles; with KLD sizing, the most"),
              choice_option("resampler", "systematic",
                            {kResamplerNames.begin(), kResamplerNames.end()}, "How to resample"),
              real_option("resample_below", 0.5, 0, 1,
                          "Resample when the effective size is under this share; 1 is every step"),
              choice_option("weights", Auto(), {"likelihood", "rejection"},
                            "How to weigh; auto uses the likelihood if the domain has one"),
              real_option("kld_error", 0.0, 0, 1,
                          "Above 0, resample at every step to the size that keeps the "
                          "Kullback-Leibler divergence under this"),
              real_option("kld_confidence", 0.95, 0.5, 0.999999, "The probability that it does"),
              integer_option("kld_least", 100, 1, kMaxParticles,
                             "The fewest particles it may keep")}},
    .make =
        [](const Model& model, Options& options, int threads) {
          return std::make_unique<ParticleBelief>(model, FilterSettings::from(options, model),
                                                  threads);
        },
});

}  // namespace
}  // namespace fogbench
