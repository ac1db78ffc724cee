#pragma once

// Tree search over beliefs of a few particles. A simulation follows stored beliefs until it needs
// another, which a step of a particle filter then makes. All of a wave's filters step as one batch.
// As it stands this is PFT-DPW; a guided search overrides how it chooses and what a leaf is worth.
//
// The end of an episode is observed, so a belief holds only particles that go on, and its value is
// scaled by their share. The root's particles are drawn afresh for each of its branches.
//
// The n-th branches of a belief's actions share their particles and their luck, so that the actions
// are compared on equal terms.

#include <bit>
#include <cmath>

#include "fogbench/kernels/lane_math.hpp"
#include "fogbench/kernels/weights.hpp"
#include "fogbench/solvers/online/widening/worker.hpp"

namespace fogbench {

template <Sharing S>
class BeliefWorker : public WideningWorker<S> {
  using Base = WideningWorker<S>;

 public:
  BeliefWorker(const Model& model, const BeliefSettings& settings, Tree& tree,
               LeafEstimator& leaves)
      : Base(model, settings, tree, leaves),
        info_(&model.info()),
        size_(settings.particles),
        note_cells_(settings.belief_note_cells),
        nodes_(settings.batch),
        ends_(settings.most_tips()),
        firsts_(info_->state_width, settings.most_tips()),
        actions_(info_->actions.width, settings.most_tips()),
        histories_(info_->history_width, settings.most_tips()),
        sources_(settings.most_tips()),
        observations_(info_->observations.width, settings.most_tips()),
        particles_(*info_, settings.most_tips() * size_) {}

  void descend(std::size_t width) final {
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
    estimate(wave.child(3));
  }

 protected:
  using Base::at, Base::choices_, Base::model_;
  using typename Base::Fan;

  // The cells of a branch, after its node. Its history is followed by the columns of its particles,
  // and those by its notes.
  enum : std::uint8_t { kReward = 1, kSurvival, kHistory };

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

  // Fills choices_ for the walkers, which are at these nodes.
  virtual void choose(std::span<const NodeIndex> nodes, Stream stream) {
    this->climber_.choose(nodes, stream, choices_.data());
  }

  // Whether an action that has this many branches, at least one, should gain another.
  virtual bool widens(const Choice& choice, std::size_t branches) {
    return this->has_room(choice, branches);
  }

  virtual Arena::Index follow(Fan fan, Stream stream) {
    return fan[index_below(fan.size(), stream)];
  }

  // Whether a simulation that needs a new belief makes do with another's from this wave.
  virtual bool joins_tip(const Choice& /*choice*/, Cell /*simulation*/) { return false; }

  // Sets the tip's source: the particle whose observation its new belief is given. `survivors` may
  // be empty, but has a first entry even then.
  virtual void observe(std::size_t tip, std::span<const Cell> survivors, Stream stream) {
    sources_[tip] = survivors.data()[index_below(survivors.size(), stream)];
  }

  // Values the tips' new beliefs, notes their steps and stores them, now or at the next back_up.
  virtual void estimate(Stream stream) {
    roll_out(stream);
    for (std::size_t tip = 0; tip < tips_.size(); ++tip) {
      const Tip& end = tips_[tip];
      this->note_step(ends_[tip], end.simulation, end.reward, end.survival);
      this->returns_[end.simulation] = rolled_value(tip);
      if (ends_[tip].expands() != 0) store_belief(tip);
    }
  }

  // Takes each walker one level down, or makes it a tip.
  void walk(int steps_left, Stream stream) {
    const std::size_t width = walkers_.size();
    choose({nodes_.data(), width}, stream);
    std::size_t staying = 0;
    for (std::size_t lane = 0; lane < width; ++lane) {
      const Choice& choice = choices_[lane];
      const Walker walker = walkers_[lane];
      const auto fan = this->fan_of(choice);
      // Branches that this wave is about to make count too, or all of it would go for one opening.
      const std::size_t next =
          fan.size() + (fan.empty() || widens(choice, fan.size()) ? coming(choice) : 0);
      if (fan.empty() || widens(choice, next)) {
        if (joins_tip(choice, walker.simulation)) continue;
        const bool stays = choice.expands() != 0 && !this->cursor_.ran_out();
        const Stream shared = this->lasting_stream().child(choice.node).child(next);
        add_tip({walker, steps_left, stays ? shared : stream.child(lane)}, choice);
        continue;
      }
      const Arena::Index branch = follow(fan, stream.child(lane));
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

  // Another tip from the same step, for another of its observations. Call it from observe.
  void fork_tip(std::size_t tip, Cell source) {
    const std::size_t fork = tips_.size();
    add_tip(Tip(tips_[tip]), ends_[tip]);
    sources_[fork] = source;
    for (Buffer* const rows : {&actions_, &histories_}) {
      copy_lanes(rows->view().from(tip), rows->view().from(fork), 1);
    }
    for (const Columns& lanes : {particles_.states.view(), particles_.actions.view(),
                                 Columns{particles_.ended.data(), 0, 1}}) {
      copy_lanes(lanes.from(tip * size_), lanes.from(fork * size_), size_);
    }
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
    for (std::size_t tip = 0, stepped = tips_.size(); tip < stepped; ++tip) {
      observe(tip, sum_up(tip), tips_[tip].luck.child(1));
    }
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

  // Sums up a tip's step, and lists the particles that go on.
  std::span<const Cell> sum_up(std::size_t tip) {
    const std::size_t first = tip * size_;
    Cell* const survivors = &particles_.ancestors[first];
    std::size_t count = 0;
    for (auto lane = static_cast<Cell>(first); lane < first + size_; ++lane) {
      survivors[count] = lane;
      count += 1 - particles_.ended[lane];
    }
    tips_[tip].reward = mean_value(tip);
    tips_[tip].survival = static_cast<float>(count) / static_cast<float>(size_);
    return {survivors, count};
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

  void roll_out(Stream stream) {
    spread(histories_, particles_.histories);
    for (std::size_t tip = 0; tip < tips_.size(); ++tip) {
      std::fill_n(&particles_.steps_left[tip * size_], size_,
                  tips_[tip].survival > 0 ? tips_[tip].steps_left : 0);
    }
    this->spent_.model_steps +=
        this->estimator_->estimate({particles_.resampled.view(), particles_.histories.view(),
                                    particles_.steps_left.data(), values()},
                                   lanes(), {stream});
  }

  [[nodiscard]] float rolled_value(std::size_t tip) const {
    return particles_.steps_left[tip * size_] > 0 ? mean_value(tip) : 0;
  }

  // Gives the new branch, or kNone if the arena is full.
  Arena::Index store_belief(std::size_t tip) {
    const Arena::Index branch = this->make_branch(kHistory + info_->history_width +
                                                  (size_ * info_->state_width) + note_cells_);
    if (branch == Arena::kNone) return branch;
    at(branch)[kReward] = std::bit_cast<Cell>(tips_[tip].reward);
    at(branch)[kSurvival] = std::bit_cast<Cell>(tips_[tip].survival);
    read_lane(histories_.view(), tip, at(branch) + kHistory);
    copy_lanes(particles_.resampled.view().from(tip * size_), states_of(branch), size_);
    this->widen(ends_[tip], branch);
    return branch;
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
  [[nodiscard]] float* notes_of(Arena::Index branch) const {
    return reinterpret_cast<float*>(states_of(branch).column(info_->state_width));
  }

  // NOLINTBEGIN(readability-identifier-naming): protected members are named as private ones.
  const ModelInfo* info_;
  std::size_t size_;  // Particles in a belief.
  std::size_t note_cells_;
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
  // NOLINTEND(readability-identifier-naming)
};

}  // namespace fogbench
