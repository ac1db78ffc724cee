// AdaOPS (Wu, Yang, Zhang, Yu, Li, Liu and Hao, 2021). A belief is a weighted set of particles.
// Siblings weigh the same stepped particles by their own observations, and are merged when their
// weights are close. A set is resampled only when its weights have degenerated, to a size that
// grows with the bins that it occupies. Observations may be continuous.

#include <algorithm>
#include <cmath>
#include <cstring>

#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/kld.hpp"
#include "fogbench/kernels/lane_math.hpp"
#include "fogbench/solvers/scenario/search.hpp"

namespace fogbench::scenario {
namespace {

// Resampling draws on streams beyond those of the steps.
constexpr std::uint64_t kResamplingStream = std::uint64_t{1} << 41;
// A particle this light is dropped, so that no weight becomes denormal.
constexpr float kLeastWeight = 1e-12F;
constexpr double kKldConfidence = 0.95;

struct AdaopsSettings {
  std::size_t least_particles = 0;
  std::size_t most_children = 0;
  float packing = 0;
  float most_design_effect = 0;
};

// Calls body(first, real) for each register of `count` lanes, where `real` marks those that exist.
// Every array that it is used on has a register's room to spare.
template <class Body>
void for_each_register(std::size_t count, Body body) {
  for (std::size_t first = 0; first < count; first += kRegisterLanes) {
    body(first, lane_index<Vector>() < static_cast<int>(count - first));
  }
}

// Values may be anything where the weight is 0.
float weighted_sum(const float* values, const float* weights, std::size_t count) {
  Real<Vector> sum = 0.0F;
  for_each_register(count, [&](std::size_t first, const Mask<Vector>& real) {
    const Real<Vector> weight = load<Vector>(weights + first);
    sum = select(real && weight > 0.0F, sum + weight * load<Vector>(values + first), sum);
  });
  return sum_of_lanes(sum);
}

// Both end with zeros, up to a whole register.
float distance(const float* one, const float* other, std::size_t count) {
  Real<Vector> sum = 0.0F;
  for (std::size_t first = 0; first < count; first += kRegisterLanes) {
    sum += abs(load<Vector>(one + first) - load<Vector>(other + first));
  }
  return sum_of_lanes(sum);
}

class AdaopsExpander final : public Expander {
 public:
  AdaopsExpander(const Model& model, const Settings& settings, const AdaopsSettings& own)
      : Expander(model, settings, 1),
        own_(own),
        siblings_(own.most_children + 1, settings.most_particles + kWidestLanes),
        weights_(settings.most_particles + kWidestLanes),
        chances_(settings.most_particles),
        sights_(weights_.size()),
        cells_(weights_.size()),
        witness_(model.info().observations.width),
        grouping_(settings.most_particles) {
    // Fox's bound, scaled so that two bins call for the least number of particles.
    const double each =
        static_cast<double>(own.least_particles) / kld_particles(2, 1, kKldConfidence);
    while (sizes_.empty() || sizes_.back() < settings.most_particles) {
      sizes_.push_back(static_cast<std::size_t>(
          std::ceil((each * kld_particles(sizes_.size(), 1, kKldConfidence)) - 1e-6)));
    }
  }

 private:
  std::size_t draw_root(const Belief& belief) override {
    const std::size_t drawn = outlook().most_particles;
    sample(belief, drawn);
    return weigh_evenly(size_for(held.view(), drawn));
  }

  std::size_t draw_child(ConstColumns parents, std::size_t count, Cell action,
                         const Child& child) override {
    replay(parents, action, 0, count);
    std::memcpy(weights_.data(), parents.column(weight_column()), count * sizeof(float));
    sign({}, next.visible(), next.terminal.data(), sights_.data(), count);
    float* const weights = siblings_.view().column(0);
    condition(action, 0, count, child.witness, weights);

    // Siblings are made again from the parent when they are entered, so these may be overwritten.
    const Columns particles = next.particles.view();
    std::memcpy(particles.column(weight_column()), weights, count * sizeof(float));
    std::transform(weights, weights + count, cells_.begin(),
                   [](float weight) { return static_cast<Cell>(weight > kLeastWeight); });
    const float design_effect = static_cast<float>(count) * weighted_sum(weights, weights, count);
    const std::size_t alive = pack_lanes(particles, {cells_.data(), count}, 1, held.view());
    std::memcpy(weights_.data(), held.view().column(weight_column()), alive * sizeof(float));
    return design_effect > own_.most_design_effect ? resample(alive) : alive;
  }

  // Systematic resampling of the particles in hand.
  std::size_t resample(std::size_t count) {
    const std::size_t size = size_for(held.view(), count);
    const double offset = outlook().stream.child(kResamplingStream + depth()).unit();
    // Each particle marks its first offspring, and a running maximum fills in the others.
    std::fill_n(cells_.begin(), size + 1, 0);
    double before = 0;
    for (Cell particle = 0; particle < count; ++particle) {
      const double start = (before * static_cast<double>(size)) + offset;
      cells_[std::min(static_cast<std::size_t>(start), size)] = particle;
      before += weights_[particle];
    }
    for (std::size_t lane = 1; lane < size; ++lane) {
      cells_[lane] = std::max(cells_[lane], cells_[lane - 1]);
    }
    const Columns states = held.view().slice(0, next.state_width);
    copy_lanes(states, spare_.view(), count);
    gather_lanes(spare_.view(), count, {cells_.data(), size}, states);
    return weigh_evenly(size);
  }

  // KLD sizing, from the bins that these particles occupy.
  std::size_t size_for(ConstColumns particles, std::size_t count) {
    std::size_t bins = 0;
    if (model().info().has_bins) {
      model().bins(particles.slice(0, next.state_width), cells_.data(), count);
      bins = grouping_.group({cells_.data(), count});
    }
    return std::min(sizes_[std::min(bins, sizes_.size() - 1)], outlook().most_particles);
  }

  std::size_t weigh_evenly(std::size_t count) {
    deal_keys(count);
    std::fill_n(weights_.begin(), count, 1 / static_cast<float>(count));
    std::memcpy(held.view().column(weight_column()), weights_.data(), count * sizeof(float));
    return count;
  }

  float split(Cell action, std::size_t first, std::size_t count) override {
    const std::span signatures(&next.signatures[first], count);
    const std::size_t groups = grouping_.group(signatures);
    grouping_.sum({weights_.data(), count}, {chances_.data(), groups});
    sign({}, next.visible().from(first), &next.terminal[first], sights_.data(), count);
    for (std::size_t group = 0; group < groups; ++group) {
      const Cell witness = grouping_.first_of(group);
      if (signatures[witness] == kEnded) continue;
      condition(action, first, count, witness, siblings_.view().column(branches.size()));
      pack(witness, chances_[group], count);
    }

    for (std::size_t index = 0; index < branches.size(); ++index) {
      const float* const weights = siblings_.view().column(index);
      const auto value = [&](const Heuristic& side) {
        return branches[index].chance *
               (side.needs_sets() ? side.set_value(side.indices() + first, weights, count)
                                  : weighted_sum(side.values() + first, weights, count));
      };
      branches[index].bounds = {value(lower), value(upper)};
    }
    return weighted_sum(&next.rewards[first], weights_.data(), count);
  }

  // Gives the chance of the newest weights to the first sibling that is close to them, or else
  // keeps them as a sibling. If there is no room for one more, the nearest takes it.
  void pack(Cell witness, float chance, std::size_t count) {
    const RealColumns siblings = siblings_.view();
    std::size_t nearest = 0;
    float least = kInfinity;
    for (std::size_t index = 0; index < branches.size() && least > own_.packing; ++index) {
      const float apart = distance(siblings.column(index), siblings.column(branches.size()), count);
      if (apart < least) nearest = index;
      least = std::min(least, apart);
    }
    if (least <= own_.packing || branches.size() == own_.most_children) {
      branches[nearest].chance += chance;
    } else {
      branches.push_back({witness, chance, {0, 0}});
    }
  }

  // The weights of the stepped particles, given all that the witness saw. They sum to 1.
  void condition(Cell action, std::size_t first, std::size_t count, Cell witness, float* out) {
    for (std::size_t index = 0; index < witness_.size(); ++index) {
      witness_[index] = next.observations.view().at(index, first + witness);
    }
    model().log_likelihood(next.states().from(first), repeated({&action, 1}), repeated(witness_),
                           out, count);
    const Cell sight = sights_[witness];
    Real<Vector> highest = -kInfinity;
    for_each_register(count, [&](std::size_t lane, const Mask<Vector>& real) {
      const Real<Vector> log = load<Vector>(out + lane);
      const Mask<Vector> fits = real && load<Vector>(&sights_[lane]) == sight && log > -kInfinity;
      store(select(fits, log, -kInfinity), out + lane);
      highest = select(fits, max(highest, log), highest);
    });
    float peak = largest_lane(highest);
    // The witness did make this observation, whatever an inexact likelihood says.
    if (!std::isfinite(peak)) {
      std::fill_n(out, count, -kInfinity);
      out[witness] = peak = 0;
    }
    constexpr float kNegligible = -50;
    Real<Vector> total = 0.0F;
    for_each_register(count, [&](std::size_t lane, const Mask<Vector>& /*real*/) {
      const Real<Vector> log = load<Vector>(out + lane) - peak;
      const Real<Vector> weight =
          select(log > kNegligible,
                 exp_in_range(max(log, kNegligible)) * load<Vector>(&weights_[lane]), 0);
      store(weight, out + lane);
      total += weight;
    });
    const float scale = 1 / sum_of_lanes(total);
    for (std::size_t lane = 0; lane < count; lane += kRegisterLanes) {
      store(load<Vector>(out + lane) * scale, out + lane);
    }
  }

  [[nodiscard]] std::size_t weight_column() const { return next.state_width + 1; }

  AdaopsSettings own_;
  std::vector<std::size_t> sizes_;  // By occupied bins, until the most is reached.
  RealBuffer siblings_;             // The weights of each branch, and of one candidate.
  AlignedVector<float> weights_;    // Of the particles in hand.
  std::vector<float> chances_;
  AlignedVector<Cell> sights_;  // Signatures of the visible part alone.
  AlignedVector<Cell> cells_;
  Buffer spare_{next.state_width, weights_.size()};
  Row witness_;
  Grouping grouping_;
};

std::unique_ptr<Solver> make_adaops(const Model& model, Options& options, int threads) {
  const ModelInfo& info = model.info();
  Settings settings = Settings::from(options, model, threads);
  const auto least = options.resolve<std::int64_t>("particles", info.scenario.particles);
  const std::int64_t most = options.resolve(
      "most_particles", info.has_bins ? std::min(10 * least, kMostParticles) : least);
  if (most < least) throw UsageError("adaops: most_particles must be at least `particles`");
  settings.most_particles = most;
  settings.backs_up_at_once = true;
  const AdaopsSettings own{
      .least_particles = static_cast<std::size_t>(least),
      .most_children =
          static_cast<std::size_t>(std::min(options.get<std::int64_t>("children"), most)),
      .packing = static_cast<float>(options.resolve("packing", info.scenario.packing)),
      .most_design_effect = static_cast<float>(options.get<double>("design_effect"))};
  return std::make_unique<Search>(model, settings, [&](const Settings& kept) {
    return std::make_unique<AdaopsExpander>(model, kept, own);
  });
}

const Registered<SolverEntry> kAdaops({
    .about = {.name = "adaops",
              .summary = "Bounded search over weighted particles, merging beliefs that are alike",
              .options = Settings::options(
                  {integer_option("particles", Auto(), 1, kMostParticles,
                                  "The size of a resampled belief that occupies at most two bins; "
                                  "auto is the domain's choice")
                       .tuned_within(8),
                   integer_option("most_particles", Auto(), 1, kMostParticles,
                                  "The limit on KLD sizing; auto is ten times `particles`"),
                   real_option("packing", Auto(), 0, 2,
                               "Siblings whose weights are this close, in L1, are merged; auto is "
                               "the domain's choice")
                       .tuned(0.02, 1.5),
                   integer_option("children", 256, 1, 1024,
                                  "Children of one action; further observations join the nearest"),
                   real_option("design_effect", 2.0, 1, 1e9,
                               "Resample when size over effective size exceeds this")}),
              .examples = {"particles=10,lower=legal,upper=trivial,packing=1"}},
    .needs = {.discrete_actions = true, .one_objective = true, .likelihood = true},
    .make = make_adaops,
});

}  // namespace
}  // namespace fogbench::scenario
