#include "fogbench/domains/tabular/tabular_model.hpp"
#include "fogbench/solvers/advice/derived_tables.hpp"
#include "fogbench/solvers/advice/joint_belief.hpp"
#include "fogbench/solvers/advice/playbook.hpp"
#include "solvers/advice/advising.hpp"
#include "solvers/offline/solving.hpp"

namespace fogbench::advice {
namespace {

using testing::DoubleNear;
using testing::Pointwise;

SuggesterTypes three_types() {
  return {.numbers = {0, 0.3, 2}, .prior = {0.2, 0.5, 0.3}, .drift = 0.1};
}

// The noisy law as the paper writes it.
double softmax(std::span<const double> values, double rationality, Cell action) {
  double sum = 0;
  for (const double value : values) sum += std::exp(rationality * (value - values[action]));
  return 1 / sum;
}

// A random model, and advice on it by its MDP's values.
struct Problem {
  explicit Problem(unsigned seed)
      : model(make_tabular_model(samples::random_table(seed, 5, 3, 2, 0.9, 1 + (seed % 2)))) {}

  std::shared_ptr<const Model> model;
  const Tabular& table = model->tabulation().table();
  const ActionValues& values = model->tabulation().values(TabularBound::kQmdp);
  SuggesterTypes types = three_types();
  std::unique_ptr<Guide> guide = bound_guide(*model, "mdp");
  Likelihood likelihood{*guide, 3, types};
  LikelihoodTable chances{likelihood, model->tabulation()};
};

// Bayes' rule over every pair of a state and a type, by the definitions.
class PlainBayes {
 public:
  PlainBayes(const Problem& problem, int group) : problem_(&problem) {
    set(group, [&](int state, int type) {
      return problem.table.start[state] * problem.types.prior[type];
    });
  }

  void hear(int group, Cell suggestion) {
    set(group, [&](int state, int type) {
      return joint_[(state * 3) + type] *
             softmax(problem_->values.of(state), problem_->types.numbers[type], suggestion);
    });
  }

  void step(int group, int action, int seen) {
    set(group, [&](int state, int type) {
      double sum = 0;
      for (int from = 0; from < std::ssize(joint_); ++from) {
        sum += joint_[from] * problem_->table.transition(from / 3, action).at(state) *
               (from % 3 == type ? 0.9 : 0.05);
      }
      return sum * problem_->table.emission(state, action).at(seen);
    });
  }

  [[nodiscard]] const std::vector<double>& joint() const { return joint_; }
  [[nodiscard]] std::vector<double> summed(int size, auto index_of) const {
    std::vector<double> sums(size);
    for (int pair = 0; pair < std::ssize(joint_); ++pair) sums[index_of(pair)] += joint_[pair];
    return sums;
  }

 private:
  void set(int group, auto weight_of) {
    std::vector<double> next(std::size_t{3} * problem_->table.states);
    for (int pair = 0; pair < std::ssize(next); ++pair) {
      if (problem_->table.group_of(pair / 3) == group) next[pair] = weight_of(pair / 3, pair % 3);
    }
    const double sum = std::reduce(next.begin(), next.end());
    for (double& weight : next) weight /= sum;
    joint_ = next;
  }

  const Problem* problem_;
  std::vector<double> joint_;
};

// Takes the belief and the plain one through six steps with suggestions.
PlainBayes follow(const Problem& problem, TrustBelief& belief) {
  World world(*problem.model, Stream(4));
  const auto group = [&] { return problem.model->tabulation().group_of(world.visible()); };
  PlainBayes plain(problem, group());
  belief.reset(world.visible(), Stream(5));
  for (Cell step = 0; step < 6; ++step) {
    world.step(Row{step % 3});
    belief.update(world.evidence(), Stream(6).child(step));
    plain.step(group(), static_cast<int>(step % 3),
               static_cast<int>(world.evidence().observation[0]));
    Cell best = 0;
    problem.guide->best_actions(repeated(world.state()), &best, 1);
    belief.hear(best, Stream(7).child(step));
    plain.hear(group(), best);
  }
  return plain;
}

void expect_marginals_of(const PlainBayes& plain, const Problem& problem,
                         const TrustBelief& belief) {
  constexpr std::size_t kSamples = 8000;
  EXPECT_THAT(belief.type_chances(),
              Pointwise(DoubleNear(0.03), plain.summed(3, [](int pair) { return pair % 3; })));
  Buffer states(problem.model->info().state_width, kSamples);
  belief.sample(states.view(), kSamples, {Stream(8)});
  Row indices(kSamples);
  problem.model->tabulation().rows().find(states.view(), indices.data(), kSamples);
  std::vector<double> shares(problem.table.states);
  for (const Cell index : indices) shares.at(index) += 1.0 / kSamples;
  EXPECT_THAT(shares, Pointwise(DoubleNear(0.03), plain.summed(problem.table.states,
                                                               [](int pair) { return pair / 3; })));
}

TEST(TrustBelief, TheExactOneIsBayesRuleOnStateAndType) {
  for (unsigned seed = 0; seed < 8; ++seed) {
    const Problem problem(seed);
    JointBelief belief(problem.model->tabulation(), problem.types, &problem.chances);
    const PlainBayes plain = follow(problem, belief);
    std::vector<double> joint(plain.joint().size());
    for (std::size_t k = 0; k < belief.joint().size(); ++k) {
      const int state =
          problem.table.group(belief.group()).first + belief.marginal().indices[k / 3];
      joint[(std::size_t{3} * state) + (k % 3)] = belief.joint()[k];
    }
    EXPECT_THAT(joint, Pointwise(DoubleNear(1e-4), plain.joint()));
    expect_marginals_of(plain, problem, belief);
  }
}

TEST(TrustBelief, ParticlesAgreeWithIt) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    const Problem problem(seed);
    Options options = Registry<BeliefEntry>::configure("particles:count=40000").options;
    const auto belief = particle_trust(*problem.model, problem.likelihood, options, 1);
    expect_marginals_of(follow(problem, *belief), problem, *belief);
  }
}

// The best door is the one without the tiger, so a suggestion of it points to the other.
TEST(TrustBelief, ScaledTrustWeighsByTauAndIgnoresTheImpossible) {
  const auto tiger = make_tabular_model(samples::read(samples::kTiger));
  const auto guide = bound_guide(*tiger, "mdp");
  for (const auto& [tau, left] : {std::pair{0.6, 0.75}, {1.0, 1.0}}) {
    const SuggesterTypes types{.law = SuggesterTypes::Law::kScaled, .numbers = {tau}};
    const LikelihoodTable chances(Likelihood(*guide, 3, types), tiger->tabulation());
    JointBelief belief(tiger->tabulation(), types, &chances);
    belief.reset({}, Stream(0));
    belief.hear(2, Stream(0));
    EXPECT_NEAR(belief.marginal().at(0), left, 1e-6);
    belief.hear(0, Stream(0));
    EXPECT_NEAR(belief.marginal().at(0), left, 1e-6);
  }
}

TEST(Guide, LookingAheadOnABoundGivesTheMdpsActionValues) {
  const auto model = Domain(kRocks).model();
  const Tabulation& tabulation = model->tabulation();
  const RealColumns values = value_scratch(9);
  bound_guide(*model, "mdp")->action_values(tabulation.rows().columns().from(300), values, 251);
  for (int lane = 0; lane < 251; ++lane) {
    for (int action = 0; action < 9; ++action) {
      ASSERT_NEAR(values.at(action, lane),
                  tabulation.values(TabularBound::kQmdp).of(300 + lane)[action], 1e-3);
    }
  }
}

// Tag's beliefs after a step lie in one class of states, so this takes the shortlists too.
TEST(Playbook, FindsWhatAPlainSearchOfEveryVectorDoes) {
  const auto model = Domain("tag:variant=tag-ak22").model();
  const AlphaPolicy policy = samples::solve(*model, "sarsop:budget=800steps").policy;
  ASSERT_GT(policy.size(), 128);
  const Playbook playbook(policy, model->tabulation().table());
  const Row moves = {0b0110};
  for (int round = 0; round < 400; ++round) {
    const Stream stream(round % 300);
    const int first = 29 * (round % 20);
    SparseRows beliefs;
    for (int state = first + 20; state < first + (round % 10 == 0 ? 60 : 29); ++state) {
      beliefs.add(state, std::pow(stream.child(state).unit(), 4));
    }
    beliefs.end_row();
    for (const RowView allowed : {RowView(), RowView(moves)}) {
      const double best =
          beliefs.row(0).dot(policy.best(0, beliefs.row(0), allowed)->values.data());
      ASSERT_NEAR(playbook.best(0, beliefs.row(0), allowed).value, best, 1e-3);
    }
  }
}

TEST(DerivedTables, TheModelWithAskingIsAModel) {
  const Problem problem(1);
  const Tabular table = with_asking(problem.table, {problem.types, problem.chances, {2.5, 1}, 2});
  EXPECT_EQ(table.states, 10 * 3 * 3);
  EXPECT_NEAR(std::reduce(table.start.begin(), table.start.end()), 1, 1e-12);
  for (std::size_t pair = 0; pair < table.pairs(); ++pair) {
    for (const SparseView row : {table.transitions.row(pair), table.emissions.row(pair)}) {
      ASSERT_NEAR(std::reduce(row.values.begin(), row.values.end()), 1, 1e-9);
    }
  }
  // From state 6 with two asks left and the last type, to state 7 with one left and the same type.
  const AskLayout layout{3, 2};
  const int from = table.group(layout.group(1, 2)).first + layout.place(1, 2);
  const int to = table.group(layout.group(1, 1)).first + layout.place(2, 2);
  EXPECT_EQ(table.reward(from, 3), -2.5);
  EXPECT_NEAR(table.transition(from, 3).at(to), problem.table.transition(6, 1).at(7) * 0.9, 1e-12);
  EXPECT_NEAR(table.emission(to, 3).at(1), softmax(problem.values.of(7), 2, 1), 1e-5);
}

}  // namespace
}  // namespace fogbench::advice
