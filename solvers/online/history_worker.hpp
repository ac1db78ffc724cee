#pragma once

// Waves of simulations through a tree of discrete actions and observations.
//
// A worker takes a wave down the tree together, a level at a time: it chooses an action for each
// lane, steps all lanes in one call, and finds their children. Lanes that leave the tree gather for
// one batch of rollouts. A planner adds the backup, and may choose actions in its own way.

#include "fogbench/solvers/online/travellers.hpp"
#include "fogbench/solvers/online/tree_search.hpp"

namespace fogbench {

template <Sharing S>
class HistoryWorker : public WaveWorker {
 public:
  HistoryWorker(const Model& model, const SearchSettings& settings, Tree& tree,
                LeafEstimator& leaves)
      : model_(&model),
        policy_(settings.leaves.policy),
        objectives_(model.info().objectives),
        climber_(tree, settings.climb),
        estimator_(&leaves),
        inside_(model.info(), settings.batch),
        leaves_(model.info(), settings.batch),
        legal_(model.info().actions.set_width(), settings.batch),
        favoured_(model.info().actions.set_width(), settings.batch),
        actions_(settings.batch),
        observations_(settings.batch * model.info().observations.width),
        fates_(settings.batch),
        chosen_(settings.batch + 1),
        values_(objectives_, settings.batch),
        returns_(settings.batch * objectives_) {}

  void restart(const Situation& situation, int depth, Stream stream) override {
    situation_ = &situation;
    depth_ = depth;
    stream_ = stream;
    simulations_ = 0;
    steps_ = 0;
    climber_.restart();
  }

  void descend(std::size_t width) override {
    const Stream wave = stream_.child(simulations_);
    inside_.start(*situation_, climber_.tree().root(), width, {wave.child(0)});
    std::fill_n(returns_.begin(), width * objectives_, 0.0F);
    simulations_ += width * estimator_->estimates_per_leaf();

    std::size_t leaves = 0;
    for (int level = 1; width > 0; ++level) {
      const Choice* choices = choose_and_step(width, wave.child(level + 1));
      const std::size_t staying = find_children(choices, width, depth_ - level);
      if (staying == width) continue;
      width = inside_.sort_out({fates_.data(), width}, depth_ - level, leaves_, leaves);
    }

    const RealColumns values = values_.view();
    steps_ += estimator_->estimate({leaves_.states, leaves_.histories, leaves_.places, values},
                                   leaves, {wave.child(1)});
    for (std::size_t part = 0; part < objectives_; ++part) {
      for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
        returns_[(leaves_.ids[leaf] * objectives_) + part] = values.column(part)[leaf];
      }
    }
  }

  void merge() override { climber_.merge(); }

  [[nodiscard]] Effort effort() const override {
    Effort effort = climber_.effort();
    effort.simulations = simulations_;
    effort.model_steps = steps_;
    return effort;
  }

 protected:
  // Chooses an action at each node, and counts it as started.
  virtual void choose(std::span<const NodeIndex> nodes, Stream stream, Choice* choices) {
    climber_.choose(nodes, stream, choices);
  }

  // Calls visit(choice, reward, value, simulation) for each step of the wave in flight, with a
  // number for each objective. A simulation's steps come from the bottom up and share `value`,
  // which starts as the estimate of its leaf.
  template <class Visit>
  void retrace(Visit visit) {
    const std::size_t parts = objectives_;
    for (std::size_t step = std::exchange(path_size_, 0); step-- > 0;) {
      const Cell simulation = path_ids_[step];
      visit(path_choices_[step], &path_rewards_[step * parts], &returns_[simulation * parts],
            simulation);
    }
  }

  [[nodiscard]] const ModelInfo& info() const { return model_->info(); }
  [[nodiscard]] Climber<S>& climber() { return climber_; }

 private:
  const Choice* choose_and_step(std::size_t width, Stream stream) {
    const std::size_t first = std::exchange(path_size_, path_size_ + width);
    if (path_size_ > path_choices_.size()) {
      path_choices_.resize(2 * path_size_);
      path_ids_.resize(2 * path_size_);
      path_rewards_.resize(2 * path_size_ * objectives_);
    }
    Choice* const choices = &path_choices_[first];
    choose({inside_.places, width}, stream, choices);
    for (std::size_t lane = 0; lane < width; ++lane) {
      actions_[lane] = choices[lane].action();
      climber_.prefetch_children(choices[lane]);
    }
    std::copy_n(inside_.ids, width, &path_ids_[first]);

    const Columns actions{actions_.data(), 0, 1};
    const Columns observations{observations_.data(), actions_.size(),
                               model_->info().observations.width};
    float* const noted = &path_rewards_[first * objectives_];
    const RealColumns rewards = objectives_ == 1 ? RealColumns{noted, 0, 1} : values_.view();
    model_->step({inside_.states, actions, inside_.states, observations, rewards, fates_.data()},
                 width, {stream});
    for (std::size_t part = 0; objectives_ > 1 && part < objectives_; ++part) {
      for (std::size_t lane = 0; lane < width; ++lane) {
        noted[(lane * objectives_) + part] = rewards.column(part)[lane];
      }
    }
    steps_ += width;
    for (std::size_t lane = 0; lane < width; ++lane) {
      climber_.prefetch_child(choices[lane], observations_[lane]);
    }
    model_->remember(inside_.histories, known().visible, actions, observations, width);
    return choices;
  }

  // Sets each lane's fate, moves those that stay in the tree to their children, and counts them.
  // Lanes are sorted into lists without branches, since which list a lane joins is unpredictable.
  [[gnu::noinline]] std::size_t find_children(const Choice* choices, std::size_t width,
                                              int steps_left) {
    if (steps_left == 0) {
      std::fill_n(fates_.begin(), width, kEnded);
      return 0;
    }
    std::size_t expanding = 0;
    for (Cell lane = 0; lane < width; ++lane) {
      chosen_[expanding] = lane;
      expanding += choices[lane].expands() & (fates_[lane] ^ kEnded);
    }

    const auto lanes = std::span(chosen_).first(expanding);
    climber_.find_each(lanes, choices, observations_.data(), inside_.places);
    std::size_t childless = 0;
    for (const Cell lane : lanes) {
      fates_[lane] = kInside;
      chosen_[childless] = lane;
      childless += inside_.places[lane] == Arena::kNone ? 1 : 0;
    }
    if (childless == 0) return expanding;

    const bool favours = policy_ != kLegalPolicy;
    model_->action_sets(kLegalPolicy, known(), legal_.view(), width);
    if (favours) model_->action_sets(policy_, known(), favoured_.view(), width);
    for (const Cell lane : std::span(chosen_).first(childless)) {
      inside_.places[lane] =
          climber_.add_for(lane, observations_[lane],
                           {legal_.view(), favours ? favoured_.view() : legal_.view(), lane});
      if (inside_.places[lane] == Arena::kNone) {
        fates_[lane] = kLeaf;
        --expanding;
      }
    }
    return expanding;
  }

  [[nodiscard]] Known known() const { return model_->known(inside_.states, inside_.histories); }

  const Model* model_;
  PolicyId policy_;
  std::size_t objectives_;
  Climber<S> climber_;
  LeafEstimator* estimator_;

  const Situation* situation_ = nullptr;
  int depth_ = 0;
  Stream stream_{0};
  std::uint64_t simulations_ = 0;
  std::uint64_t steps_ = 0;

  Travellers inside_;
  Travellers leaves_;
  // By lane, at the current level.
  Buffer legal_;
  Buffer favoured_;
  AlignedVector<Cell> actions_;
  AlignedVector<Cell> observations_;
  AlignedVector<Cell> fates_;
  AlignedVector<Cell> chosen_;
  RealBuffer values_;
  // By simulation, then by objective.
  AlignedVector<float> returns_;
  // By step in the tree. They grow to the deepest wave so far.
  std::size_t path_size_ = 0;
  AlignedVector<Choice> path_choices_;
  AlignedVector<Cell> path_ids_;
  AlignedVector<float> path_rewards_;
};

}  // namespace fogbench
