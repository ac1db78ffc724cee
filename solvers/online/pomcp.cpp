// POMCP (Silver and Veness, 2010): Monte Carlo tree search over histories of actions and
// observations, from states drawn from the belief. It needs both to be discrete.
//
// A worker takes a wave of simulations down the tree together, a level at a time: it chooses an
// action for each lane, steps all lanes in one call, and finds their children. Lanes that leave the
// tree gather for one batch of rollouts. The tree holds no particles and is not reused.

#include "fogbench/solvers/online/travellers.hpp"
#include "fogbench/solvers/online/tree_search.hpp"

namespace fogbench {
namespace {

template <Sharing S>
class PomcpWorker final : public WaveWorker {
 public:
  PomcpWorker(const Model& model, const SearchSettings& settings, Tree& tree, LeafEstimator& leaves)
      : model_(&model),
        policy_(settings.leaves.policy),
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
        leaf_values_(settings.batch),
        returns_(settings.batch) {}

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
    std::fill_n(returns_.begin(), width, 0.0F);
    simulations_ += width * estimator_->estimates_per_leaf();

    std::size_t leaves = 0;
    for (int level = 1; width > 0; ++level) {
      const Choice* choices = choose_and_step(width, wave.child(level + 1));
      const std::size_t staying = find_children(choices, width, depth_ - level);
      if (staying == width) continue;
      width = inside_.sort_out({fates_.data(), width}, depth_ - level, leaves_, leaves);
    }

    steps_ += estimator_->estimate(
        {leaves_.states, leaves_.histories, leaves_.places, single(leaf_values_).slice(0, 1)},
        leaves, {wave.child(1)});
    for (std::size_t leaf = 0; leaf < leaves; ++leaf)
      returns_[leaves_.ids[leaf]] = leaf_values_[leaf];
  }

  // The path lists steps level by level, so backwards it meets each simulation's from the bottom.
  void back_up() override {
    const auto discount = static_cast<float>(model_->info().discount);
    for (std::size_t step = std::exchange(path_size_, 0); step-- > 0;) {
      float& value = returns_[path_ids_[step]];
      value = path_rewards_[step] + (discount * value);
      climber_.record(path_choices_[step], value);
    }
  }

  void merge() override { climber_.merge(); }

  [[nodiscard]] Effort effort() const override {
    Effort effort = climber_.effort();
    effort.simulations = simulations_;
    effort.model_steps = steps_;
    return effort;
  }

 private:
  const Choice* choose_and_step(std::size_t width, Stream stream) {
    const std::size_t first = std::exchange(path_size_, path_size_ + width);
    if (path_size_ > path_choices_.size()) {
      path_choices_.resize(2 * path_size_);
      path_ids_.resize(2 * path_size_);
      path_rewards_.resize(2 * path_size_);
    }
    Choice* const choices = &path_choices_[first];
    climber_.choose({inside_.places, width}, stream, choices);
    for (std::size_t lane = 0; lane < width; ++lane) {
      actions_[lane] = choices[lane].action();
      climber_.prefetch_children(choices[lane]);
    }
    std::copy_n(inside_.ids, width, &path_ids_[first]);

    const Columns actions{actions_.data(), 0, 1};
    const Columns observations{observations_.data(), actions_.size(),
                               model_->info().observations.width};
    model_->step({inside_.states,
                  actions,
                  inside_.states,
                  observations,
                  {&path_rewards_[first], 0, 1},
                  fates_.data()},
                 width, {stream});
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

    std::size_t childless = 0;
    for (const Cell lane : std::span(chosen_).first(expanding)) {
      const NodeIndex child = climber_.find(choices[lane], observations_[lane]);
      inside_.places[lane] = child;
      fates_[lane] = kInside;
      chosen_[childless] = lane;
      childless += child == Arena::kNone ? 1 : 0;
    }
    if (childless == 0) return expanding;

    const bool favours = policy_ != kLegalPolicy;
    model_->action_sets(kLegalPolicy, known(), legal_.view(), width);
    if (favours) model_->action_sets(policy_, known(), favoured_.view(), width);
    for (const Cell lane : std::span(chosen_).first(childless)) {
      inside_.places[lane] =
          climber_.find_or_add(choices[lane], observations_[lane],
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
  AlignedVector<float> leaf_values_;
  // By simulation.
  AlignedVector<float> returns_;
  // By step in the tree. They grow to the deepest wave so far.
  std::size_t path_size_ = 0;
  AlignedVector<Choice> path_choices_;
  AlignedVector<Cell> path_ids_;
  AlignedVector<float> path_rewards_;
};

std::unique_ptr<Solver> make_pomcp(const Model& model, Options& options, int threads) {
  const SearchSettings settings = SearchSettings::from(options, model, threads);
  return make_tree_search(model, settings, [&](Tree& tree, LeafEstimator& leaves) {
    return make_wave_worker<PomcpWorker>(model, settings, tree, leaves);
  });
}

const Registered<SolverEntry> kPomcp({
    .about = {.name = "pomcp",
              .summary = "Monte Carlo tree search over histories",
              .options = SearchSettings::options(),
              .examples = {"rollout=legal", "batch=1", "parallel=root", "parallel=tree",
                           "parallel=locked", "parallel=leaf"}},
    .needs = {.discrete_actions = true, .discrete_observations = true, .one_objective = true},
    .make = make_pomcp,
});

}  // namespace
}  // namespace fogbench
