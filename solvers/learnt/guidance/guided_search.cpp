// An action is expanded once, into all of its outcomes, and is first worth their mean. A later
// simulation follows one of them, and is credited with that mean in place of the first value of
// the outcome. That adds no bias, and takes most of the luck of observations out of Q.

#include "fogbench/solvers/learnt/guidance/guided_search.hpp"

#include "fogbench/solvers/online/widening/belief_worker.hpp"

namespace fogbench::learnt {
namespace {

bool is_legal(const Tally& tally) { return tally.count > 0 || tally.mean != kNeverOpens; }

// Turns logits into chances over the legal actions, with this share of them uniform.
void make_priors(std::span<float> logits, const Tally* tallies, float spread) {
  float highest = -kInfinity;
  float legal = 0;
  for (std::size_t action = 0; action < logits.size(); ++action) {
    if (!is_legal(tallies[action])) continue;
    highest = std::max(highest, logits[action]);
    ++legal;
  }
  for_each_pack<Vector>(logits.size(), [&](std::size_t first, std::size_t count) {
    const Real<Vector> drop = load<Vector>(&logits[first], count) - highest;
    store(exp_in_range(min(max(drop, -30.0F), 0.0F)), &logits[first], count);
  });
  float sum = 0;
  for (std::size_t action = 0; action < logits.size(); ++action) {
    sum += is_legal(tallies[action]) ? logits[action] : 0;
  }
  for (float& prior : logits) prior = (prior * (1 - spread) / sum) + (spread / legal);
}

// A belief's notes are its share among its action's outcomes, then its logits, which become priors
// at the first visit.
class GuidedWorker final : public BeliefWorker<Sharing::kPrivate> {
 public:
  GuidedWorker(const Model& model, const GuidedSettings& settings, Tree& tree,
               LeafEstimator& leaves, std::shared_ptr<Guide> guide)
      : BeliefWorker(model, settings, tree, leaves),
        guide_(std::move(guide)),
        exploration_(settings.climb.exploration),
        spread_(settings.spread),
        outcomes_(settings.tips_each),
        shares_(settings.most_tips()) {}

  void restart(const Situation& situation, int depth, Stream stream) override {
    BeliefWorker::restart(situation, depth, stream);
    lowest_ = kInfinity;
    highest_ = -kInfinity;
    root_.logits.assign(tree_->actions(), 0);
    if (!guide_) return;
    const Columns states = particles_.resampled.view();
    situation.belief.sample(states, size_, {lasting_stream().child(0)});
    guide_->ask({states, repeated(situation.history), size_, 1}, root_);
  }

  void back_up() override {
    if (root_.pending || leaves_.pending) guide_->answer();
    for (std::size_t tip = 0; tip < forks_.size(); ++tip) settle(tip);
    for (const auto& [simulation, tip] : joiners_) {
      note_step(ends_[tip], simulation, tips_[tip].reward, tips_[tip].survival);
      returns_[simulation] = returns_[tips_[tip].simulation];
    }
    forks_.clear();
    joiners_.clear();
    BeliefWorker::back_up();
  }

 private:
  // The further tips that come of one tip's step.
  struct Forks {
    std::size_t first = 0;
    std::size_t end = 0;
  };

  void choose(std::span<const NodeIndex> nodes, Stream /*stream*/) override {
    for (std::size_t lane = 0; lane < nodes.size(); ++lane) {
      const Node node = tree_->node(nodes[lane]);
      const Arena::Index belief = walkers_[lane].belief;
      const bool at_root = belief == Arena::kNone;
      const std::span priors(at_root ? root_.logits.data() : notes_of(belief) + 1,
                             tree_->actions());
      if (node.visits()++ == 0) make_priors(priors, node.tallies(), at_root ? spread_ : 0);
      const Cell action = most_promising(node, priors);
      ++node.started()[action];
      choices_[lane] = {nodes[lane], action, false, true};
    }
  }

  // An action without a return is taken to be worth the mean of the node's returns.
  Cell most_promising(const Node& node, std::span<const float> priors) {
    const Tally* const tallies = node.tallies();
    float sum = 0;
    float finished = 0;
    for (const Tally& tally : std::span(tallies, priors.size())) {
      if (tally.count == 0) continue;
      lowest_ = std::min(lowest_, tally.mean);
      highest_ = std::max(highest_, tally.mean);
      sum += tally.mean * static_cast<float>(tally.count);
      finished += static_cast<float>(tally.count);
    }
    const float typical = sum / std::max(finished, 1.0F);
    const float scale = highest_ > lowest_ ? 1 / (highest_ - lowest_) : 0;
    const float bonus = exploration_ * std::sqrt(static_cast<float>(node.visits()));
    std::optional<Cell> best;
    float best_score = 0;
    for (Cell action = 0; action < priors.size(); ++action) {
      if (!is_legal(tallies[action])) continue;
      const float gain = tallies[action].count > 0 ? tallies[action].mean - typical : 0;
      const float score = (gain * scale) +
                          (bonus * priors[action] / static_cast<float>(1 + node.started()[action]));
      if (best && score <= best_score) continue;
      best = action;
      best_score = score;
    }
    return *best;
  }

  bool widens(const Choice& /*choice*/, std::size_t /*branches*/) override { return false; }

  Arena::Index follow(Fan fan, Stream stream) override {
    double left = stream.unit();
    for (const Arena::Index branch : fan) {
      left -= *notes_of(branch);
      if (left < 0) return branch;
    }
    return fan.back();
  }

  bool joins_tip(const Choice& choice, Cell simulation) override {
    for (std::size_t tip = 0; tip < tips_.size(); ++tip) {
      if (ends_[tip].node != choice.node || ends_[tip].packed != choice.packed) continue;
      joiners_.emplace_back(simulation, tip);
      return true;
    }
    return false;
  }

  void observe(std::size_t tip, std::span<const Cell> survivors, Stream stream) override {
    const std::size_t first_fork = tips_.size();
    found_.clear();
    if (survivors.empty() || tips_[tip].steps_left == 0) {
      found_.push_back({static_cast<Cell>(tip * size_), 1});
    } else if (!list_outcomes(tip, survivors)) {
      draw_outcomes(survivors, stream);
    }
    sources_[tip] = found_.front().source;
    shares_[tip] = found_.front().share;
    for (const Outcome& outcome : std::span(found_).subspan(1)) {
      shares_[tips_.size()] = outcome.share;
      fork_tip(tip, outcome.source);
    }
    forks_.push_back({first_fork, tips_.size()});
  }

  // Each observation that the survivors made, with its share. False if there are too many.
  bool list_outcomes(std::size_t tip, std::span<const Cell> survivors) {
    if (!info_->observations.discrete()) return false;
    const Cell* const seen = particles_.observations.view().column(0);
    const Cell* const ended = particles_.ended.data();
    auto next = survivors.begin();
    for (std::size_t listed = 0; listed < survivors.size();) {
      if (found_.size() == outcomes_) return false;
      next = std::find_if(next, survivors.end(), [&](Cell lane) {
        return !std::ranges::contains(found_, seen[lane],
                                      [&](const Outcome& outcome) { return seen[outcome.source]; });
      });
      Cell alike = 0;
      for (std::size_t lane = tip * size_; lane < (tip + 1) * size_; ++lane) {
        alike += static_cast<Cell>(seen[lane] == seen[*next]) & (1 - ended[lane]);
      }
      found_.push_back({*next, static_cast<float>(alike) / static_cast<float>(survivors.size())});
      listed += alike;
    }
    return true;
  }

  void draw_outcomes(std::span<const Cell> survivors, Stream stream) {
    found_.clear();
    const std::size_t offset = index_below(survivors.size(), stream);
    for (std::size_t draw = 0; draw < outcomes_; ++draw) {
      found_.push_back({survivors[(offset + (draw * survivors.size())) / outcomes_],
                        1 / static_cast<float>(outcomes_)});
    }
  }

  void estimate(Stream stream) override {
    if (info_->has_exchange) exchange(stream.child(0));
    if (guide_) {
      guide_->ask({particles_.resampled.view(), histories_.view(), size_, tips_.size()}, leaves_);
      return;
    }
    roll_out(stream.child(1));
    leaves_.logits.resize(tips_.size() * tree_->actions());
    leaves_.values.resize(tips_.size());
    for (std::size_t tip = 0; tip < tips_.size(); ++tip) leaves_.values[tip] = rolled_value(tip);
  }

  // Restores the variety that resampling has lost, or deep beliefs would be sure of too much.
  void exchange(Stream stream) {
    for (std::size_t tip = 0; tip < tips_.size(); ++tip) {
      const Columns own = particles_.resampled.view().from(tip * size_);
      if (shares_[tip] < 1)
        model_->exchange(own, own.from(size_ / 2), size_ / 2, {stream.child(tip)});
    }
  }

  // Notes the step of a tip that a simulation made, and stores its outcomes if there is room.
  void settle(std::size_t tip) {
    const auto for_each_outcome = [&](const auto& visit) {
      visit(tip);
      for (std::size_t fork = forks_[tip].first; fork < forks_[tip].end; ++fork) visit(fork);
    };
    const Tip step = tips_[tip];
    const bool goes_on = step.steps_left > 0 && step.survival > 0;
    const auto value = [&](std::size_t outcome) { return goes_on ? leaves_.values[outcome] : 0; };
    float mean = 0;
    for_each_outcome([&](std::size_t outcome) { mean += shares_[outcome] * value(outcome); });
    note_step(ends_[tip], step.simulation, step.reward, step.survival);
    returns_[step.simulation] = mean;
    if (!fan_of(ends_[tip]).empty() || cursor_.ran_out()) return;

    const float carry = step.survival * static_cast<float>(info_->discount);
    for_each_outcome([&](std::size_t outcome) {
      const Arena::Index branch = store_belief(outcome);
      if (branch == Arena::kNone) return;
      at(branch)[kReward] = std::bit_cast<Cell>(step.reward + (carry * (mean - value(outcome))));
      *notes_of(branch) = shares_[outcome];
      std::copy_n(&leaves_.logits[outcome * tree_->actions()], tree_->actions(),
                  notes_of(branch) + 1);
    });
  }

  struct Outcome {
    Cell source = 0;
    float share = 0;
  };

  std::shared_ptr<Guide> guide_;  // Null if the search is unguided.
  float exploration_;
  float spread_;
  std::size_t outcomes_;
  float lowest_ = 0;  // Of the means seen in this decision.
  float highest_ = 0;
  Appraisal root_;
  Appraisal leaves_;
  std::vector<Outcome> found_;
  std::vector<float> shares_;  // By tip.
  std::vector<Forks> forks_;   // By tip that is not itself a fork; empty once they are settled.
  std::vector<std::pair<Cell, std::size_t>> joiners_;  // A simulation, and the tip that it joined.
};

class GuidedSearch final : public PacedSearch {
 public:
  GuidedSearch(std::unique_ptr<PacedSearch> search, const RootPolicy& policy)
      : search_(std::move(search)), policy_(policy) {}

  void prepare(const Budget& budget) override { search_->prepare(budget); }
  Decision decide(const Situation& situation, const Budget& budget, Stream stream) override {
    return with_likeliest(search_->decide(situation, budget, stream));
  }
  [[nodiscard]] bool repeatable(const Budget& budget) const override {
    return search_->repeatable(budget);
  }

  void begin(const Situation& situation, const Budget& budget, Stream stream) override {
    search_->begin(situation, budget, stream);
  }
  bool advance() override { return search_->advance(); }
  Decision finish() override { return with_likeliest(search_->finish()); }

 private:
  [[nodiscard]] Decision with_likeliest(Decision decision) const {
    const std::vector<double> chances = policy_.chances(decision.root);
    decision.action = {decision.root[std::ranges::max_element(chances) - chances.begin()].action};
    return decision;
  }

  std::unique_ptr<PacedSearch> search_;
  RootPolicy policy_;
};

}  // namespace

std::unique_ptr<PacedSearch> make_guided_search(const Model& model, const GuidedSettings& settings,
                                                const MakeGuide& make_guide) {
  const auto make_worker = [&](Tree& tree, LeafEstimator& leaves) {
    return std::make_unique<GuidedWorker>(model, settings, tree, leaves,
                                          make_guide ? make_guide() : nullptr);
  };
  return std::make_unique<GuidedSearch>(make_tree_search(model, settings, make_worker),
                                        settings.root_policy);
}

}  // namespace fogbench::learnt
