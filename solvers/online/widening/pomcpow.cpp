// POMCPOW (Sunberg and Kochenderfer, 2018): POMCP with progressive widening. A simulation whose
// observation gets no branch of its own is sent to an existing one, adds its state there weighted
// by the likelihood of that branch's observation, and goes on from a state redrawn by weight.
//
// One departure: a state that itself produced a branch's discrete observation is already a draw
// from that branch's belief, so it goes on as it is. Weighing it would count the evidence twice.

#include "fogbench/solvers/online/travellers.hpp"
#include "fogbench/solvers/online/widening/particle_stack.hpp"

namespace fogbench {
namespace {

// The cells of a branch, after its node. Generations is a hint, in the sense of node.hpp.
enum : std::uint8_t { kParticles = 1, kGenerations, kObservation };

template <Sharing S>
class PomcpowWorker final : public WideningWorker<S> {
  using Base = WideningWorker<S>;
  using Base::at, Base::choices_, Base::model_;
  using typename Base::Fan;

 public:
  PomcpowWorker(const Model& model, const WideningSettings& settings, Tree& tree,
                LeafEstimator& leaves)
      : Base(model, settings, tree, leaves),
        inside_(model.info(), settings.batch),
        leaves_(model.info(), settings.batch),
        actions_(model.info().actions.width, settings.batch),
        observations_(model.info().observations.width, settings.batch),
        routes_(settings.batch),
        fates_(settings.batch),
        rewards_(settings.batch),
        log_weights_(settings.batch) {}

  void descend(std::size_t width) override {
    const Stream wave = this->start_wave(width);
    inside_.start(*this->situation_, this->tree_->root(), width, {wave.child(0)});
    std::size_t leaves = 0;
    for (int level = 1; width > 0; ++level) {
      const int steps_left = this->depth_ - level;
      const Stream stream = wave.child(level + 1);
      choose_and_step(width, stream);
      if (steps_left == 0) {
        std::fill_n(fates_.begin(), width, kEnded);
      } else {
        enter_branches(width, stream);
      }
      for (std::size_t lane = 0; lane < width; ++lane) {
        this->note_step(choices_[lane], inside_.ids[lane], rewards_[lane]);
      }
      width = inside_.sort_out({fates_.data(), width}, steps_left, leaves_, leaves);
    }

    const RealColumns values{rewards_.data(), 0, 1};
    this->spent_.model_steps += this->estimator_->estimate(
        {leaves_.states, leaves_.histories, leaves_.places, values}, leaves, {wave.child(1)});
    for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
      this->returns_[leaves_.ids[leaf]] = rewards_[leaf];
    }
  }

 private:
  struct Route {
    enum Kind : std::uint8_t { kNowhere, kFounds, kMatches, kIsSent };
    Kind kind = kNowhere;
    Arena::Index branch = Arena::kNone;
  };

  void choose_and_step(std::size_t width, Stream stream) {
    this->climber_.choose({inside_.places, width}, stream.child(0), choices_.data());
    this->write_actions({choices_.data(), width}, known(0), actions_.view());
    model_->step({inside_.states, actions_.view(), inside_.states, observations_.view(),
                  RealColumns{rewards_.data(), 0, 1}, fates_.data()},
                 width, {stream.child(1)});
    this->spent_.model_steps += width;
  }

  void enter_branches(std::size_t width, Stream stream) {
    const Stream routing = stream.child(2);
    for (std::size_t lane = 0; lane < width; ++lane) {
      const bool goes_on = fates_[lane] != kEnded && choices_[lane].expands() != 0;
      routes_[lane] = goes_on ? route(lane, routing.child(lane)) : Route();
    }
    model_->log_likelihood(inside_.states, actions_.view(), observations_.view(),
                           log_weights_.data(), width);
    const Stream redrawing = stream.child(3);
    for (std::size_t lane = 0; lane < width; ++lane) join_particles(lane, redrawing.child(lane));

    model_->remember(inside_.histories, known(0).visible, actions_.view(), observations_.view(),
                     width);
    for (std::size_t lane = 0; lane < width; ++lane) {
      const auto [kind, branch] = routes_[lane];
      if (kind == Route::kNowhere || kind == Route::kFounds) continue;
      inside_.places[lane] =
          this->node_of(branch, inside_.states.from(lane), 1, inside_.histories.from(lane));
      if (inside_.places[lane] != Arena::kNone) fates_[lane] = kInside;
    }
  }

  // A lane that is sent to a branch takes on that branch's observation.
  Route route(std::size_t lane, Stream stream) {
    const Choice& choice = choices_[lane];
    const Fan fan = this->fan_of(choice);
    const Columns observations = observations_.view();
    const bool repeats = model_->info().observations.discrete();
    if (!this->has_room(choice, fan.size())) {
      const Arena::Index branch =
          repeats ? by_generations(fan, stream) : fan[index_below(fan.size(), stream)];
      write_lane(at(branch) + kObservation, observations, lane);
      return {Route::kIsSent, branch};
    }
    for (const Arena::Index branch : repeats ? fan : Fan()) {
      if (at(branch)[kObservation] != observations.at(0, lane)) continue;
      write<S>(at(branch)[kGenerations], read<S>(at(branch)[kGenerations]) + 1);
      return {Route::kMatches, branch};
    }
    const Arena::Index branch = this->make_branch(kObservation + observations.width);
    if (branch == Arena::kNone) return {};
    at(branch)[kParticles] = Arena::kNone;
    at(branch)[kGenerations] = 1;
    read_lane(observations, lane, at(branch) + kObservation);
    return this->widen(choice, branch) ? Route{Route::kFounds, branch} : Route();
  }

  [[nodiscard]] Arena::Index by_generations(Fan fan, Stream stream) const {
    std::size_t total = 0;
    for (const Arena::Index branch : fan) total += read<S>(at(branch)[kGenerations]);
    std::int64_t rank = index_below(total, stream);
    for (const Arena::Index branch : fan) {
      rank -= read<S>(at(branch)[kGenerations]);
      if (rank < 0) return branch;
    }
    return fan.back();  // Another thread has changed a count meanwhile.
  }

  // The reward that counts is the one that belongs to the redrawn state.
  void join_particles(std::size_t lane, Stream stream) {
    const auto [kind, branch] = routes_[lane];
    if (kind == Route::kNowhere || kind == Route::kMatches) return;
    const ParticleStack<S> stack(this->tree_->arena(), at(branch)[kParticles]);
    stack.push(this->cursor_, inside_.states, lane, rewards_[lane], log_weights_[lane]);
    if (kind == Route::kFounds) return;
    if (Particle* const drawn = stack.draw(stream)) {
      write_lane(drawn->state(), inside_.states, lane);
      rewards_[lane] = drawn->reward;
    }
  }

  [[nodiscard]] Known known(std::size_t first) const {
    return model_->known(inside_.states.from(first), inside_.histories.from(first));
  }

  Travellers inside_;
  Travellers leaves_;
  // By lane, at the current level.
  Buffer actions_;
  Buffer observations_;
  std::vector<Route> routes_;
  AlignedVector<Cell> fates_;
  AlignedVector<float> rewards_;
  AlignedVector<float> log_weights_;
};

std::unique_ptr<Solver> make_pomcpow(const Model& model, Options& options, int threads) {
  const auto settings = WideningSettings::from(options, model, threads);
  return make_tree_search(model, settings, [&](Tree& tree, LeafEstimator& leaves) {
    return make_wave_worker<PomcpowWorker>(model, settings, tree, leaves);
  });
}

const Registered<SolverEntry> kPomcpow({
    .about = {.name = "pomcpow",
              .summary = "Tree search with widening, and weighted particles in each node",
              .options = WideningSettings::options(),
              .examples = {"batch=1", "parallel=root", "parallel=tree"}},
    .needs = {.one_objective = true, .likelihood = true},
    .make = make_pomcpow,
});

}  // namespace
}  // namespace fogbench
