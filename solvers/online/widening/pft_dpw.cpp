// PFT-DPW (Sunberg and Kochenderfer, 2018): tree search over beliefs of a few particles, with
// progressive widening. A simulation follows stored beliefs until an action has room for another,
// which a step of a particle filter then makes. All of a wave's filters step as one batch.
//
// The end of an episode is observed, so a belief holds only particles that go on, and its value is
// scaled by their share. The root's particles are drawn afresh for each of its branches.
//
// The n-th branches of a belief's actions share their particles and their luck, so that the actions
// are compared on equal terms.

#include <bit>
#include <cmath>

#include "fogbench/kernels/lane_math.hpp"
#include "fogbench/kernels/memory.hpp"
#include "fogbench/kernels/weights.hpp"
#include "fogbench/solvers/online/widening/worker.hpp"

namespace fogbench {
namespace {

// The cells of a branch, after its node. The columns of its particles follow its history.
enum : std::uint8_t { kReward = 1, kSurvival, kHistory };

constexpr std::int64_t kMostParticles = 4096;

template <Sharing S>
class PftWorker final : public WideningWorker<S> {
  using Base = WideningWorker<S>;
  using Base::at, Base::choices_, Base::model_;

 public:
  PftWorker(const Model& model, const WideningSettings& settings, Tree& tree, LeafEstimator& leaves)
      : Base(model, settings, tree, leaves),
        info_(&model.info()),
        size_(settings.particles),
        nodes_(settings.batch),
        ends_(settings.batch),
        firsts_(info_->state_width, settings.batch),
        actions_(info_->actions.width, settings.batch),
        histories_(info_->history_width, settings.batch),
        sources_(settings.batch),
        observations_(info_->observations.width, settings.batch),
        particles_(*info_, settings.batch * size_) {}

  void descend(std::size_t width) override {
    const Stream wave = this->start_wave(width);
    walkers_.clear();
    tips_.clear();
    for (Cell simulation = 0; simulation < width; ++simulation) {
      walkers_.push_back({simulation, Arena::kNone});
      nodes_[simulation] = this->tree_->root();
    }
    for (int level = 1; !walkers_.empty(); ++level) {
      walk(this->depth_ - level, wave.child(level + 3));
    }
    // One that ends among stored beliefs is charged a step, or a budget of steps might never end.
    this->spent_.model_steps += width - tips_.size();
    if (tips_.empty()) return;
    propagate();
    weigh_and_resample();
    estimate_and_store(wave.child(3));
  }

 private:
  struct Walker {
    Cell simulation = 0;
    Arena::Index belief = Arena::kNone;  // The branch that it is at; kNone at the root.
  };
  // Where a simulation makes a new belief.
  struct Tip : Walker {
    int steps_left = 0;  // After that step.
    Stream luck{0};
    float reward = 0;
    float survival = 0;
  };
  // By particle: those of one tip lie together.
  struct Particles {
    Particles(const ModelInfo& info, std::size_t lanes)
        : states(info.state_width, lanes),
          resampled(info.state_width, lanes),
          actions(info.actions.width, lanes),
          observations(info.observations.width, lanes),
          histories(info.history_width, lanes),
          keys(lanes),
          ended(lanes),
          ancestors(lanes),
          steps_left(lanes),
          values(lanes) {}

    Buffer states, resampled, actions, observations, histories;
    AlignedVector<Cell> keys, ended, ancestors, steps_left;
    AlignedVector<float> values;  // In turn their rewards, their weights and their leaf values.
  };

  // Takes each walker one level down, or makes it a tip.
  void walk(int steps_left, Stream stream) {
    const std::size_t width = walkers_.size();
    this->climber_.choose({nodes_.data(), width}, stream, choices_.data());
    std::size_t staying = 0;
    for (std::size_t lane = 0; lane < width; ++lane) {
      const Choice& choice = choices_[lane];
      const Walker walker = walkers_[lane];
      const auto fan = this->fan_of(choice);
      // Branches that this wave is about to make count too, or all of it would go for one opening.
      const std::size_t next =
          fan.size() + (this->has_room(choice, fan.size()) ? coming(choice) : 0);
      if (fan.empty() || this->has_room(choice, next)) {
        const bool stays = choice.expands() != 0 && !this->cursor_.ran_out();
        const Stream shared = this->lasting_stream().child(choice.node).child(next);
        add_tip({walker, steps_left, stays ? shared : stream.child(lane)}, choice);
        continue;
      }
      const Arena::Index branch = fan[index_below(fan.size(), stream.child(lane))];
      const bool goes_on = steps_left > 0 && at(branch)[kSurvival] != 0;
      const NodeIndex node =
          goes_on ? this->node_of(branch, states_of(branch), size_, history_of(branch))
                  : Arena::kNone;
      if (goes_on && node == Arena::kNone) {  // The arena is full: estimate from here.
        add_tip({walker, steps_left, stream.child(lane)}, choice);
        continue;
      }
      this->note_step(choice, walker.simulation, std::bit_cast<float>(at(branch)[kReward]),
                      std::bit_cast<float>(at(branch)[kSurvival]));
      if (!goes_on) continue;
      nodes_[staying] = node;
      walkers_[staying++] = {walker.simulation, branch};
    }
    walkers_.resize(staying);
  }

  void add_tip(const Tip& tip, const Choice& choice) {
    ends_[tips_.size()] = choice;
    tips_.push_back(tip);
  }

  [[nodiscard]] std::size_t coming(const Choice& choice) const {
    return std::ranges::count_if(std::span(ends_).first(tips_.size()), [&](const Choice& end) {
      return end.node == choice.node && end.action() == choice.action() && end.expands() != 0;
    });
  }

  void propagate() {
    const Columns states = particles_.states.view();
    for (std::size_t tip = 0; tip < tips_.size(); ++tip) {
      const Arena::Index belief = tips_[tip].belief;
      const Columns own = states.from(tip * size_);
      if (belief == Arena::kNone) {
        this->situation_->belief.sample(own, size_, {tips_[tip].luck.child(0)});
        write_lane(this->situation_->history.data(), histories_.view(), tip);
      } else {
        copy_lanes(states_of(belief), own, size_);
        write_lane(at(belief) + kHistory, histories_.view(), tip);
      }
      copy_lanes(own, firsts_.view().from(tip), 1);
      const auto keys = std::span(particles_.keys).subspan(tip * size_, size_);
      std::iota(keys.begin(), keys.end(), static_cast<Cell>(tips_[tip].luck.bits()));
    }
    this->write_actions({ends_.data(), tips_.size()},
                        model_->known(firsts_.view(), histories_.view()), actions_.view());
    spread(actions_, particles_.actions);
    model_->step({states, particles_.actions.view(), states, particles_.observations.view(),
                  values(), particles_.ended.data()},
                 lanes(), {.stream = this->lasting_stream(), .keys = particles_.keys.data()});
    this->spent_.model_steps += lanes();
  }

  void weigh_and_resample() {
    for (std::size_t tip = 0; tip < tips_.size(); ++tip) observe(tip, tips_[tip].luck.child(1));
    const std::span<const Cell> sources(sources_.data(), tips_.size());
    gather_lanes(particles_.observations.view(), lanes(), sources, observations_.view());
    gather_lanes(particles_.states.view(), lanes(), sources, firsts_.view());
    model_->remember(histories_.view(), model_->known(firsts_.view(), {}).visible, actions_.view(),
                     observations_.view(), tips_.size());
    spread(observations_, particles_.observations);
    model_->log_likelihood(particles_.states.view(), particles_.actions.view(),
                           particles_.observations.view(), particles_.values.data(), lanes());
    for (std::size_t tip = 0; tip < tips_.size(); ++tip) resample(tip, tips_[tip].luck.child(2));
    gather_lanes(particles_.states.view(), lanes(), {particles_.ancestors.data(), lanes()},
                 particles_.resampled.view());
  }

  // Sums up a tip's step, and picks the survivor whose observation the new belief is given.
  void observe(std::size_t tip, Stream stream) {
    const std::size_t first = tip * size_;
    Cell* const survivors = &particles_.ancestors[first];
    std::size_t count = 0;
    for (auto lane = static_cast<Cell>(first); lane < first + size_; ++lane) {
      survivors[count] = lane;
      count += 1 - particles_.ended[lane];
    }
    sources_[tip] = survivors[index_below(count, stream)];
    tips_[tip].reward = mean_value(tip);
    tips_[tip].survival = static_cast<float>(count) / static_cast<float>(size_);
  }

  // Systematic resampling. If nothing has weight, the source of the observation stands for all.
  void resample(std::size_t tip, Stream stream) {
    const std::size_t first = tip * size_;
    const std::span<float> weights(&particles_.values[first], size_);
    const std::span<Cell> ancestors(&particles_.ancestors[first], size_);
    combine_log_weights(weights, nullptr, 0, &particles_.ended[first]);
    const float heaviest = std::ranges::max(weights);
    if (!std::isfinite(heaviest)) {
      std::ranges::fill(ancestors, sources_[tip]);
      return;
    }
    for_each_pack<Vector>(size_, [&](std::size_t lane, std::size_t count) {
      const Real<Vector> drop = load<Vector>(&weights[lane], count) - heaviest;
      store(select(drop > -80.0F, exp(drop), 0.0F), &weights[lane], count);
    });
    // Each particle marks where its offspring start; a later one with the same start overrides it.
    const double scale =
        static_cast<double>(size_) / std::reduce(weights.begin(), weights.end(), 0.0);
    double position = stream.unit();
    std::ranges::fill(ancestors, 0);
    for (std::size_t lane = 0; lane < size_; ++lane) {
      const auto start = static_cast<std::size_t>(position);
      if (start < size_ && weights[lane] > 0) ancestors[start] = static_cast<Cell>(first + lane);
      position += weights[lane] * scale;
    }
    std::inclusive_scan(ancestors.begin(), ancestors.end(), ancestors.begin(), std::ranges::max);
  }

  void estimate_and_store(Stream stream) {
    spread(histories_, particles_.histories);
    for (std::size_t tip = 0; tip < tips_.size(); ++tip) {
      std::fill_n(&particles_.steps_left[tip * size_], size_,
                  tips_[tip].survival > 0 ? tips_[tip].steps_left : 0);
    }
    this->spent_.model_steps +=
        this->estimator_->estimate({particles_.resampled.view(), particles_.histories.view(),
                                    particles_.steps_left.data(), values()},
                                   lanes(), {stream});
    for (std::size_t tip = 0; tip < tips_.size(); ++tip) {
      const Tip& end = tips_[tip];
      this->note_step(ends_[tip], end.simulation, end.reward, end.survival);
      if (particles_.steps_left[tip * size_] > 0) this->returns_[end.simulation] = mean_value(tip);
      if (ends_[tip].expands() != 0) store_belief(tip);
    }
  }

  void store_belief(std::size_t tip) {
    const Arena::Index branch =
        this->make_branch(kHistory + info_->history_width + (size_ * info_->state_width));
    if (branch == Arena::kNone) return;
    at(branch)[kReward] = std::bit_cast<Cell>(tips_[tip].reward);
    at(branch)[kSurvival] = std::bit_cast<Cell>(tips_[tip].survival);
    read_lane(histories_.view(), tip, at(branch) + kHistory);
    copy_lanes(particles_.resampled.view().from(tip * size_), states_of(branch), size_);
    this->widen(ends_[tip], branch);
  }

  // Repeats each tip's row for all of its particles.
  void spread(const Buffer& by_tip, Buffer& by_particle) const {
    for (std::size_t index = 0; index < by_tip.view().width; ++index) {
      for (std::size_t tip = 0; tip < tips_.size(); ++tip) {
        std::fill_n(by_particle.view().column(index) + (tip * size_), size_,
                    by_tip.view().at(index, tip));
      }
    }
  }

  [[nodiscard]] float mean_value(std::size_t tip) const {
    const float* const own = &particles_.values[tip * size_];
    return std::reduce(own, own + size_) / static_cast<float>(size_);
  }

  [[nodiscard]] std::size_t lanes() const { return tips_.size() * size_; }
  [[nodiscard]] RealColumns values() { return {particles_.values.data(), 0, 1}; }
  [[nodiscard]] Columns history_of(Arena::Index branch) const {
    return {at(branch) + kHistory, 1, info_->history_width};
  }
  [[nodiscard]] Columns states_of(Arena::Index branch) const {
    return {at(branch) + kHistory + info_->history_width, size_, info_->state_width};
  }

  const ModelInfo* info_;
  std::size_t size_;  // Particles in a belief.
  std::vector<Walker> walkers_;
  std::vector<NodeIndex> nodes_;  // By walker.
  std::vector<Tip> tips_;
  // By tip.
  std::vector<Choice> ends_;
  Buffer firsts_;  // One state, for its visible part.
  Buffer actions_;
  Buffer histories_;
  AlignedVector<Cell> sources_;
  Buffer observations_;
  Particles particles_;
};

std::vector<OptionSpec> pft_options() {
  std::vector<OptionSpec> specs = WideningSettings::options();
  specs.push_back(integer_option("particles", Auto(), 1, kMostParticles,
                                 "Particles in each belief of the tree; auto is the domain's")
                      .tuned_within(4));
  return specs;
}

std::unique_ptr<Solver> make_pft(const Model& model, Options& options, int threads) {
  const ModelInfo& info = model.info();
  auto settings = WideningSettings::from(options, model, threads);
  settings.particles = options.resolve<std::int64_t>("particles", 20);
  const std::size_t cells = (2 * info.state_width) + info.history_width + info.actions.width +
                            info.observations.width + 5;
  require_memory(static_cast<double>(settings.workers * settings.batch * settings.particles *
                                     cells * sizeof(Cell)),
                 "waves of this `batch` and these `particles`");
  return make_tree_search(model, settings, [&](Tree& tree, LeafEstimator& leaves) {
    return make_wave_worker<PftWorker>(model, settings, tree, leaves);
  });
}

const Registered<SolverEntry> kPftDpw({
    .about = {.name = "pft-dpw",
              .version = 2,
              .summary = "Tree search over small particle filters, with widening",
              .options = pft_options(),
              .examples = {"batch=1", "parallel=root", "parallel=tree"}},
    .needs = {.one_objective = true, .likelihood = true},
    .make = make_pft,
});

}  // namespace
}  // namespace fogbench
