#include "fogbench/solvers/symbolic/macros/examples.hpp"

#include <fmt/format.h>

#include <atomic>
#include <deque>

#include "fogbench/kernels/team.hpp"
#include "fogbench/solvers/symbolic/macros/circuit.hpp"
#include "fogbench/solvers/symbolic/rules_file.hpp"
#include "fogbench/solvers/teacher.hpp"
#include "fogbench/solvers/trace.hpp"

namespace fogbench::symbolic {
namespace {

constexpr std::size_t kMostMoments = 1'000'000;

std::uint64_t first_lane(ConstColumns sets) {
  return sets.at(0, 0) | (sets.width > 1 ? std::uint64_t{sets.at(1, 0)} << 32 : 0);
}

// Follows one episode with the domain's hunches, just as a rollout would.
class Follower {
 public:
  explicit Follower(const Model& model)
      : model_(&model),
        circuit_(model),
        history_(model.info().history_width),
        hunch_(hunches_of(model).width()) {
    constexpr std::size_t kParticles = 4096;
    Buffer particles(model.info().state_width, kParticles);
    model.initial(particles.view(), kParticles, {});
    hunches_of(model).start(particles.view(), kParticles, hunch_);
    const std::size_t subject = hunches_of(model).subject();
    for (const Atom& atom : atoms_of(model)) {
      circuit_.add({subject, model.relations()->vocabulary().verbs[subject].arguments, atom});
      ++atoms_;
    }
  }

  [[nodiscard]] std::uint64_t legal(RowView visible) const {
    Row sets(model_->info().actions.set_width());
    model_->action_sets(kLegalPolicy, {repeated(visible), repeated(history_)}, single(sets), 1);
    return first_lane(repeated(sets));
  }

  void add(RowView before, const Evidence& step, double reward) {
    Moment moment{
        step.action.front(), !std::ranges::equal(before, step.visible), {}, legal(before)};
    Circuit::Pass pass(circuit_, {repeated(before), repeated(history_)}, repeated(hunch_), 1);
    for (std::size_t atom = 0; atom < atoms_; ++atom)
      moment.holds.push_back(first_lane(pass.fired(atom)));
    played.moments.push_back(std::move(moment));
    played.discounted_return += std::exchange(weight_, weight_ * model_->info().discount) * reward;
    model_->remember(single(history_), repeated(step.visible), repeated(step.action),
                     repeated(step.observation), 1);
    hunches_of(*model_).update(single(hunch_), repeated(step.visible), repeated(step.action),
                               repeated(step.observation), 1);
  }

  Played played;

 private:
  const Model* model_;
  Circuit circuit_;
  std::size_t atoms_ = 0;
  Row history_;
  Row hunch_;
  double weight_ = 1;
};

// As the domain has them.
bool fits(const TraceStep& step, const ModelInfo& info) {
  const Row& seen = step.observation.cells;
  return step.state.cells.size() == info.state_width &&
         (step.last || step.next_state.cells.size() == info.state_width) &&
         step.action.cells.size() == 1 && step.action.cells[0] < info.actions.count &&
         seen.size() == info.observations.width;
}

}  // namespace

std::vector<Atom> atoms_of(const Model& model) {
  const Hunches& hunches = hunches_of(model);
  const Vocabulary& vocabulary = model.relations()->vocabulary();
  std::vector<Atom> nearest;
  std::vector<Atom> atoms;
  for (std::size_t index = 0; index < vocabulary.predicates.size(); ++index) {
    const Predicate& predicate = vocabulary.predicates[index];
    if (!predicate.arguments.empty() &&
        predicate.arguments != vocabulary.verbs[hunches.subject()].arguments) {
      continue;
    }
    const bool chance = predicate.hidden && !predicate.numeric();
    const std::vector<int> truths =
        chance ? std::vector{10, 30, 50, 70, 90} : std::vector{Literal::kLikely};
    for (const int mark : predicate.numeric() ? predicate.marks : truths) {
      const Literal at_least{index, {}, mark};
      atoms.push_back({at_least});
      atoms.push_back({{index, {}, -Literal::kUnbounded, mark}});
      if (chance && hunches.has_nearest()) nearest.push_back({at_least, {Literal::kNearest}});
    }
  }
  atoms.insert(atoms.begin(), nearest.begin(), nearest.end());
  return atoms;
}

std::vector<Played> play_examples(const Domain& domain, const Options& options,
                                  const LearnSetup& setup, LearnMeter& meter) {
  constexpr std::size_t kRound = 32;  // Episodes between looks at a counted budget.
  const auto wanted = static_cast<std::size_t>(options.get<std::int64_t>("episodes"));
  Team team(setup.threads);
  std::deque<std::pair<Domain, Teacher>> teachers;
  for (int member = 0; member < team.size(); ++member) teachers.emplace_back(domain, options);
  const std::uint64_t seed = Stream(setup.seed).bits();  // No study meets its worlds.

  std::vector<Played> episodes;
  std::atomic<bool> stopped = false;
  while (episodes.size() < wanted && !stopped && (episodes.empty() || meter.spent() < 0.5)) {
    const std::size_t first = episodes.size();
    meter.set_status(fmt::format("{} episodes played", first),
                     0.5 * static_cast<double>(first) / static_cast<double>(wanted));
    episodes.resize(std::min(first + kRound, wanted));
    team.run(episodes.size() - first, [&](std::size_t index, int member) {
      auto& [own, teacher] = teachers[member];
      const std::shared_ptr<const Model> model = own.model(seed, first + index);
      Episode episode = teacher.start(model, seed, first + index);
      Follower follower(*model);
      while (!episode.over() && !stopped) {
        const Decision decision = episode.decide();
        episode.act(decision.action);
        const World& world = episode.world();
        follower.add(world.previous_state().first(world.visible().size()), world.evidence(),
                     world.rewards().front());
        if (!meter.spend(decision.effort)) stopped = true;
      }
      follower.played.reached_terminal = episode.result().reached_terminal;
      if (episode.over()) episodes[first + index] = std::move(follower.played);
    });
  }
  std::erase_if(episodes, [](const Played& episode) { return episode.moments.empty(); });
  return episodes;
}

std::vector<Played> read_examples(Domain& domain, const std::filesystem::path& trace) {
  std::vector<Played> episodes;
  std::shared_ptr<const Model> model;
  std::optional<Follower> follower;
  std::size_t moments = 0;
  TraceReader reader(trace);
  while (const TraceStep* step = reader.next()) {
    if (step->step == 0) {
      if (!reader.origin().domain.empty()) {
        Domain theirs(reader.origin().domain);
        theirs.model();
        if (theirs.about().name != domain.about().name ||
            theirs.options().values() != domain.options().values()) {
          reader.refuse(
              fmt::format("this episode is of another domain, {}", quote(reader.origin().domain)));
        }
      }
      const std::optional<double> number = read_whole(step->episode);
      if (domain.model()->info().varies_by_episode && (!number || *number > 1e15)) {
        reader.refuse("the episode needs its number, from which its layout follows");
      }
      model = domain.model(reader.origin().seed,
                           static_cast<std::uint64_t>(std::min(number.value_or(0), 1e15)));
      follower.emplace(*model);
    }
    const ModelInfo& info = model->info();
    if (!fits(*step, info)) {
      reader.refuse(
          "the learner needs this domain's state, action and observation as numbers, as --trace "
          "writes them");
    }
    if (++moments > kMostMoments) reader.refuse(fmt::format("the limit is {} steps", kMostMoments));
    const Row& after = step->next_state.cells.size() == info.state_width ? step->next_state.cells
                                                                         : step->state.cells;
    follower->add(
        RowView(step->state.cells).first(info.visible_width),
        {step->action.cells, step->observation.cells, RowView(after).first(info.visible_width)},
        step->rewards.front());
    follower->played.reached_terminal = step->terminal;
    if (step->last) episodes.push_back(std::move(follower->played));
  }
  return episodes;
}

}  // namespace fogbench::symbolic
