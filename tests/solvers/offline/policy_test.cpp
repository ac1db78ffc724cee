#include <fmt/format.h>

#include <fstream>

#include "domains/tabular/samples.hpp"
#include "fogbench/domains/domain.hpp"
#include "fogbench/domains/tabular/tabular_model.hpp"
#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/solvers/episode.hpp"
#include "fogbench/solvers/offline/fingerprint.hpp"
#include "fogbench/solvers/offline/policy_file.hpp"
#include "solvers/offline/solving.hpp"

namespace fogbench::samples {
namespace {

// As the first release wrote them. They must open in every later one.
constexpr std::string_view kSavedXml = R"(<?xml version="1.0" encoding="ISO-8859-1"?>
<Policy version="0.1" type="value" model="tiger">
<AlphaVector vectorLength="2" numObsValue="1" numVectors="3">
<Vector action="0" obsValue="0">189 189 </Vector>
<Vector action="1" obsValue="0">90 200 </Vector>
<Vector action="2" obsValue="0">200 90 </Vector>
</AlphaVector> </Policy>
)";
constexpr std::string_view kSavedAlpha = "0\n189 189\n\n1\n90 200\n\n2\n200 90\n\n";
const AlphaPolicy kSaved{{{{0, {189, 189}}, {1, {90, 200}}, {2, {200, 90}}}}};

AlphaPolicy policy_in(std::string_view text, const Tabular& table) {
  return read_policy(Source("saved", std::string(text)), table);
}

double mean_return(const Model& model, const std::string& solver_text, int episodes, int horizon,
                   const std::string& belief_text = "exact") {
  auto entry = Registry<SolverEntry>::configure(solver_text);
  auto belief_entry = Registry<BeliefEntry>::configure(belief_text);
  const auto solver = make_solver(entry, model, 1);
  const auto belief = belief_entry.entry->make(model, belief_entry.options, 1);
  double sum = 0;
  for (int index = 0; index < episodes; ++index) {
    const EpisodeSetup setup{1, static_cast<std::uint64_t>(index), horizon, Budget::parse("1sims")};
    sum += Episode(model, *solver, *belief, setup).play().discounted_return;
  }
  return sum / episodes;
}

TEST(PolicyFile, KeepsItsFormats) {
  const Tabular tiger = read(kTiger);
  EXPECT_EQ(policy_xml(kSaved, tiger, "tiger"),
            replaced(kSavedXml, "\"tiger", "\"tiger " + fingerprint(tiger)));
  EXPECT_EQ(policy_alpha(kSaved, tiger), kSavedAlpha);
  EXPECT_EQ(policy_in(kSavedXml, tiger), kSaved);
  EXPECT_EQ(policy_in(kSavedAlpha, tiger), kSaved);
  EXPECT_EQ(policy_in("\xEF\xBB\xBF"
                      "0\r\n189\t189\r\n1\r\n90 2e2\r\n2\r\n200 90",
                      tiger),
            kSaved);
}

TEST(PolicyFile, TellsApartModelsOfOneSize) {
  const Tabular tiger = read(kTiger);
  const std::string text = policy_xml(kSaved, tiger, "tiger");
  const auto read_after = [&](auto change) {
    Tabular other = tiger;
    change(other);
    return [&text, other] { return policy_in(text, other); };
  };
  EXPECT_THAT(read_after([](Tabular& t) { t.discount = 0.9; }), refuses("differs in its discount"));
  EXPECT_THAT(read_after([](Tabular& t) { t.rewards[0] = -2; }), refuses("in its rewards"));
  EXPECT_THAT(read_after([](Tabular& t) { t.transitions.indices[0] = 1; }),
              refuses("in its transitions"));
  EXPECT_THAT(read_after([](Tabular& t) { t.emissions.values[0] = t.emissions.values[1] = 0.5; }),
              refuses("in its observations"));
  EXPECT_EQ(read_after([](Tabular& t) { t.start = {1, 0}; })(), kSaved);
  EXPECT_EQ(read_after([](Tabular& t) { t.emissions.values[0] = 0.85F; })(), kSaved);
}

TEST(PolicyFile, ReadsSparseVectors) {
  const std::string text =
      replaced(kSavedXml, R"(<Vector action="0" obsValue="0">189 189 </Vector>)",
               R"(<SparseVector action="0" obsValue="0"><Entry>1 -7.5</Entry></SparseVector>)");
  EXPECT_THAT(policy_in(text, read(kTiger)).groups[0][0].values, testing::ElementsAre(0, -7.5));
}

TEST(PolicyFile, ReadsBackWhatItWrote) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    const Tabular table = random_table(seed, 1 + (seed % 4), 3, 2, 0.9, 1 + (seed % 3));
    const AlphaPolicy policy = solve(*make_tabular_model(table), "sarsop:budget=60steps").policy;
    EXPECT_EQ(policy_in(policy_xml(policy, table, "<a> & \"b\"\n"), table), policy);
    EXPECT_EQ(policy_in(policy_alpha(policy, table), table).at_start(table),
              policy.at_start(table));
  }
}

TEST(PolicyFile, PadsGroupsOfUnequalSize) {
  const auto model = Domain("tag").model();
  const Tabular& table = model->tabulation().dynamics();
  const AlphaPolicy policy = solve(*model, "qmdp").policy;
  EXPECT_TRUE(policy_in(policy_xml(policy, table, "tag"), table) == policy);
}

TEST(PolicyFile, NamesTheLineAndTheCauseOfAFault) {
  const std::vector<std::pair<std::string, std::string>> faults = {
      {"", "saved:1: the policy has no vectors"},
      {"{ policyType => 1 }", "neither SARSOP's XML nor a .alpha file"},
      {"0\n1 1 1 1 1\n",
       "saved:1: expected a line with an action, then one with a value for each of the model's 2 "
       "states"},
      {"0\n1 1\n\n3\n1 1\n", "saved:4: expected an action from 0 to 2"},
      {"0\n1 x\n", "saved:2: expected a number; got \"x\""},
      {replaced(kSavedXml, "Length=\"2\"", "Length=\"3\""),
       "saved:3: the policy is for another model"},
      {replaced(kSavedXml, "90 200", "90"), "saved:5: this vector has 1 values, not 2"},
      {replaced(kSavedXml, "Vectors=\"3\"", "Vectors=\"4\""), "but there are 3"},
      {std::string(kSavedXml.substr(0, 200)), "bad XML"},
  };
  for (const auto& fault : faults)
    EXPECT_THAT([&] { policy_in(fault.first, read(kTiger)); }, refuses(fault.second));
}

// On Tiger, QMDP is the optimal policy. A return's deviation is about 30.
TEST(PolicySolver, EarnsTigersValue) {
  const auto model = make_tabular_model(read(kTiger));
  const double earned = mean_return(*model, "sarsop:budget=2000steps", 300, 90);
  EXPECT_NEAR(earned, 19.157, 3 * 30 / std::sqrt(300));
  EXPECT_EQ(mean_return(*model, "qmdp", 300, 90), earned);
  EXPECT_NEAR(mean_return(*model, "blind", 1, 2), -1.95, 1e-9);
}

TEST(PolicySolver, PlaysFromAnyBelief) {
  const auto model = make_tabular_model(read(kRooms));
  for (const char* belief : {"exact", "particles"})
    EXPECT_EQ(mean_return(*model, "sarsop", 4, 3, belief), 0.75);
}

TEST(PolicySolver, PlaysASavedPolicyEvenAtDiscountOne) {
  const std::string path =
      testing::TempDir() + fmt::format("listen{}.alpha", std::random_device()());
  std::ofstream(path) << "0\n0 0\n";
  const auto model = make_tabular_model(read(replaced(kTiger, "0.95", "1")));
  EXPECT_EQ(mean_return(*model, "sarsop:file=" + path, 1, 7), -7);
  std::filesystem::remove(path);
  EXPECT_THAT([&] { mean_return(*model, "sarsop", 1, 7); }, refuses("need a discount below 1"));
}

using PublishedPolicies = Published;

TEST_F(PublishedPolicies, HaveTheirKnownValues) {
  const Tabular tiger = read_model(source("Tiger.pomdpx"));
  EXPECT_NEAR(read_policy(source("tiger.policy"), tiger).at_start(tiger), 19.3711, 1e-9);
  const Tabular parity = read_model(source("parity_check.pomdp"));
  EXPECT_NEAR(read_policy(source("parity_check.alpha"), parity).at_start(parity), 0, 1e-9);
}

}  // namespace
}  // namespace fogbench::samples
