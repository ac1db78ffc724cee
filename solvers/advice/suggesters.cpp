// The suggesters: the only code of this folder that sees a World.

#include "fogbench/solvers/advice/suggesters.hpp"

#include <bit>
#include <cmath>

#include "fogbench/domains/advisable.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/solvers/advice/joint_belief.hpp"

namespace fogbench::advice {
namespace {

// Now and then says a random action in place of its own opinion.
class Fallible : public Suggester {
 public:
  Fallible(const Expertise& expertise, SuggesterSettings settings)
      : expertise_(&expertise), settings_(std::move(settings)) {}

  std::optional<Cell> suggest(const World& world, Stream stream) final {
    if (stream.child(0).unit() >= settings_.random) return opinion(world, stream.child(1));
    return static_cast<Cell>(stream.child(2).unit() * static_cast<double>(actions()));
  }

 protected:
  virtual std::optional<Cell> opinion(const World& world, Stream stream) = 0;

  [[nodiscard]] const Expertise& expertise() const { return *expertise_; }
  [[nodiscard]] const SuggesterSettings& settings() const { return settings_; }
  [[nodiscard]] std::size_t actions() const { return expertise_->model->info().actions.count; }

 private:
  const Expertise* expertise_;
  SuggesterSettings settings_;
};

// Says π(s).
class Expert final : public Fallible {
 public:
  using Fallible::Fallible;

 private:
  std::optional<Cell> opinion(const World& world, Stream /*stream*/) override {
    Cell best = 0;
    expertise().guide->best_actions(repeated(world.state()), &best, 1);
    return best;
  }
};

// Draws an action in proportion to exp(λ Q(s, a)).
class Noisy final : public Fallible {
 public:
  using Fallible::Fallible;

  void begin_trial(int trial, const World& /*world*/) override {
    rationality_ = std::prev(settings().rationalities.upper_bound(trial))->second;
  }

  void add_measures(Measures& of_trial) const override {
    if (settings().rationalities.size() > 1) of_trial["rationality"] = rationality_;
  }

 private:
  std::optional<Cell> opinion(const World& world, Stream stream) override {
    expertise().guide->action_values(repeated(world.state()), single(std::span(values_)), 1);
    chances_.assign(values_.begin(), values_.end());
    noisy_chances(chances_, rationality_, chances_);
    return draw_index(chances_, stream);
  }

  double rationality_ = 0;
  std::vector<float> values_ = std::vector<float>(actions());
  std::vector<double> chances_;
};

// Says what the domain's rule of thumb does.
class Heuristic final : public Fallible {
 public:
  Heuristic(const Expertise& expertise, const SuggesterSettings& settings)
      : Fallible(expertise, settings), rule_(dynamic_cast<const Advisable*>(expertise.model)) {
    if (rule_ != nullptr) return;
    throw UsageError(
        "advised: suggester=heuristic needs a domain with a rule of thumb, such as tag, and this "
        "one has none");
  }

 private:
  std::optional<Cell> opinion(const World& world, Stream /*stream*/) override {
    return rule_->hint(world.state());
  }

  const Advisable* rule_;
};

// Starts with a noisy view of each hidden bit, then sees what the agent sees, and says π of its own
// belief.
class Partial final : public Fallible {
 public:
  Partial(const Expertise& expertise, const SuggesterSettings& settings)
      : Fallible(expertise, settings),
        playbook_(playbook_of(expertise)),
        tabulation_(&expertise.model->tabulation()),
        starts_(tabulation_->table().start_by_group()),
        belief_(*tabulation_, {}, nullptr),
        legal_(expertise.model->info().actions.set_width()) {
    for (int group = 0; std::cmp_less(group, starts_.rows()); ++group) {
      varying_.push_back(varying_bits(group));
    }
  }

  void begin_trial(int /*trial*/, const World& world) override {
    const int group = tabulation_->group_of(world.visible());
    const SparseView start = starts_.row(group);
    std::vector<double> weights;
    for (const int place : start.indices) {
      weights.push_back(chance_of(row(group, place), world.state(), varying_[group]));
    }
    belief_.start_at(group, {start.indices, weights});
  }

  void watch(const World& world) override { belief_.update(world.evidence(), Stream(0)); }

 private:
  static const Playbook* playbook_of(const Expertise& expertise) {
    if (expertise.playbook) return &*expertise.playbook;
    throw UsageError("advised: suggester=partial plays an offline policy, so it takes no planner");
  }

  [[nodiscard]] RowView row(int group, int place) const {
    return tabulation_->rows().row(tabulation_->table().group(group).first + place);
  }

  // The bits in which a group's start states differ.
  [[nodiscard]] Row varying_bits(int group) const {
    const SparseView start = starts_.row(group);
    Row varying(expertise().model->info().state_width);
    if (start.empty()) return varying;
    for (const int place : start.indices) {
      for (std::size_t cell = 0; cell < varying.size(); ++cell) {
        varying[cell] |= row(group, place)[cell] ^ row(group, start.indices[0])[cell];
      }
    }
    int bits = 0;
    for (const Cell cell : varying) bits += std::popcount(cell);
    const auto [least, most] = std::ranges::minmax(start.values);
    if (std::ldexp(1, bits) != static_cast<double>(start.size()) || most > least * (1 + 1e-6)) {
      throw UsageError(
          "advised: suggester=partial needs a domain whose hidden state starts as fair coins, as "
          "rocksample's does, and this one's does not");
    }
    return varying;
  }

  [[nodiscard]] double chance_of(RowView state, RowView truth, RowView varying) const {
    double chance = 1;
    for (std::size_t cell = 0; cell < varying.size(); ++cell) {
      for (Cell bits = varying[cell]; bits != 0; bits &= bits - 1) {
        const Cell bit = bits & -bits;
        const double good =
            (truth[cell] & bit) != 0 ? settings().good_seems_good : settings().bad_seems_good;
        chance *= (state[cell] & bit) != 0 ? good : 1 - good;
      }
    }
    return chance;
  }

  std::optional<Cell> opinion(const World& world, Stream /*stream*/) override {
    expertise().model->action_sets(
        kLegalPolicy, {repeated(world.visible()), repeated(world.history())}, single(legal_), 1);
    return playbook_->best(belief_.group(), belief_.marginal(), legal_).action;
  }

  const Playbook* playbook_;
  const Tabulation* tabulation_;
  SparseRows starts_;
  std::vector<Row> varying_;
  JointBelief belief_;
  Row legal_;
};

}  // namespace

std::unique_ptr<Suggester> make_suggester(const Expertise& expertise,
                                          const SuggesterSettings& settings) {
  switch (settings.kind) {
    case SuggesterKind::kPartial:
      return std::make_unique<Partial>(expertise, settings);
    case SuggesterKind::kNoisy:
      return std::make_unique<Noisy>(expertise, settings);
    case SuggesterKind::kHeuristic:
      return std::make_unique<Heuristic>(expertise, settings);
    case SuggesterKind::kExpert:
      break;
  }
  return std::make_unique<Expert>(expertise, settings);
}

}  // namespace fogbench::advice
