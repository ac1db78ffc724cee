#include "fogbench/solvers/advice/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <numeric>

#include "fogbench/domains/advisable.hpp"
#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/numbers.hpp"

namespace fogbench::advice {
namespace {

using Names = std::vector<std::string>;

constexpr int kMostTrials = 1000;
constexpr int kMostTypes = 16;
constexpr double kMostRational = 1e6;
constexpr std::string_view kUsualTypes = "0/1/2/5/10";
constexpr std::string_view kUsualPrior = "0.1/0.2/0.4/0.2/0.1";

// In the order of the enumerations.
Names agent_names() {
  return {"normal", "perfect", "random", "naive", "scaled", "noisy", "learning", "asking"};
}
Names suggester_names() { return {"expert", "partial", "noisy", "heuristic"}; }

template <class Kind>
Kind kind_named(const Names& names, const std::string& name) {
  return static_cast<Kind>(std::ranges::find(names, name) - names.begin());
}

// An option that would do nothing is more likely a slip than meant.
void allow_only_if(bool allowed, const Options& options, const Names& keys, std::string_view with) {
  for (const std::string& key : keys) {
    if (!allowed && options.given(key)) {
      throw UsageError(fmt::format("advised: {} goes with {} only", key, with));
    }
  }
}

Names split(std::string_view text, char separator) {
  Names parts;
  boost::split(parts, text, [=](char letter) { return letter == separator; });
  for (std::string& part : parts) boost::trim(part);
  return parts;
}

std::optional<double> number_up_to(const std::string& text, double highest) {
  const std::optional<double> number = parse_number(text);
  return number && *number >= 0 && *number <= highest ? number : std::nullopt;
}

std::vector<double> read_list(const Options& options, const std::string& key, double highest) {
  std::vector<double> numbers;
  for (const std::string& part : split(options.get<std::string>(key), '/')) {
    const std::optional<double> number = number_up_to(part, highest);
    if (!number) {
      throw UsageError(
          fmt::format("advised: {} must be numbers from 0 to {} with / between them; got '{}'", key,
                      highest, part));
    }
    numbers.push_back(*number);
  }
  return numbers;
}

std::vector<double> read_prior(Options& options, std::size_t types) {
  const bool usual = options.get<std::string>("types") == kUsualTypes;
  if (options.resolve("prior", std::string(usual ? kUsualPrior : "uniform")) == "uniform") {
    return std::vector<double>(
        types, 1 / static_cast<double>(types));  // NOLINT(modernize-return-braced-init-list)
  }
  std::vector<double> prior = read_list(options, "prior", 1);
  if (prior.size() != types) {
    throw UsageError(fmt::format("advised: prior has {} probabilities, but there are {} types",
                                 prior.size(), types));
  }
  const double sum = std::reduce(prior.begin(), prior.end());
  // Thirds may be typed as 0.33.
  if (std::abs(sum - 1) > 0.011) {
    throw UsageError(fmt::format("advised: prior must add up to 1, and adds up to {:.6g}", sum));
  }
  for (double& chance : prior) chance /= sum;
  return prior;
}

SuggesterTypes read_types(Options& options, AgentKind kind) {
  if (kind == AgentKind::kScaled) {
    const auto tau = options.get<double>("tau");
    if (tau == 0) throw UsageError("advised: tau must be above 0 and at most 1; got '0'");
    return {.law = SuggesterTypes::Law::kScaled, .numbers = {tau}};
  }
  if (kind == AgentKind::kNoisy) return {.numbers = {options.get<double>("lambda")}};
  if (kind < AgentKind::kLearning) return {};

  SuggesterTypes types{.numbers = read_list(options, "types", kMostRational),
                       .drift = options.get<double>("drift")};
  if (types.size() > kMostTypes) {
    throw UsageError(
        fmt::format("advised: there are {} types; the most is {}", types.size(), kMostTypes));
  }
  if (types.size() == 1 && types.drift > 0) {
    throw UsageError("advised: drift needs two types or more");
  }
  types.prior = read_prior(options, types.numbers.size());
  return types;
}

AskRules read_ask_rules(Options& options, const Model& model) {
  AskRules rules{options.get<double>("ask_cost"), std::nullopt};
  const auto* advisable = dynamic_cast<const Advisable*>(&model);
  const std::string usual = advisable != nullptr ? "moving" : "frozen";
  if (options.resolve("while_asking", usual) == "frozen") return rules;
  if (advisable == nullptr) {
    throw UsageError(
        "advised: while_asking=moving needs a domain that says how it moves while the agent waits, "
        "such as tag; this one can only be frozen");
  }
  rules.idle = advisable->idle_action();
  return rules;
}

AgentSettings read_agent(Options& options, const Model& model) {
  AgentSettings agent{.kind =
                          kind_named<AgentKind>(agent_names(), options.get<std::string>("agent"))};
  const bool asks = agent.kind == AgentKind::kAsking;
  allow_only_if(agent.kind == AgentKind::kNaive, options, {"nu"}, "agent=naive");
  allow_only_if(agent.kind == AgentKind::kScaled, options, {"tau"}, "agent=scaled");
  allow_only_if(agent.kind == AgentKind::kNoisy, options, {"lambda"}, "agent=noisy");
  allow_only_if(agent.learns(), options, {"types", "prior", "drift"}, "agent=learning or asking");
  allow_only_if(asks, options, {"ask_cost", "ask_limit", "while_asking", "ask_file"},
                "agent=asking");
  allow_only_if(!asks, options, {"agreement", "planner"}, "agents other than asking");
  allow_only_if(options.given("limit"), options, {"ask_limit"}, "limit");

  if (agent.kind == AgentKind::kPerfect) agent.obedience = 1;
  if (agent.kind == AgentKind::kNaive) agent.obedience = options.get<double>("nu");
  agent.types = read_types(options, agent.kind);
  const bool evidence = agent.learns() || !options.get<std::string>("planner").empty();
  agent.counts_agreement =
      options.resolve<std::string>("agreement", evidence ? "counted" : "ignored") == "counted";
  if (options.given("limit") && agent.kind != AgentKind::kPerfect) {
    agent.limit = static_cast<int>(options.get<std::int64_t>("limit"));
  }
  agent.plans_for_limit = options.get<std::string>("ask_limit") == "planned";
  if (asks) agent.ask = read_ask_rules(options, model);
  return agent;
}

std::map<int, double> read_rationalities(const Options& options) {
  std::map<int, double> rationalities = {{0, options.get<double>("rationality")}};
  const auto& text = options.get<std::string>("switches");
  if (text.empty()) return rationalities;
  for (const std::string& part : split(text, '/')) {
    const Names sides = split(part, ':');
    const double after = number_up_to(sides.front(), kMostTrials).value_or(0);
    const std::optional<double> rationality = number_up_to(sides.back(), kMostRational);
    if (sides.size() != 2 || !rationality || after != std::floor(after) ||
        after <= rationalities.rbegin()->first) {
      throw UsageError(fmt::format(
          "advised: switches must be like 15:5/25:1, with a rising number of trials from 1 to {} "
          "before each colon and a rationality from 0 to {} after it; got '{}'",
          kMostTrials, kMostRational, part));
    }
    rationalities[static_cast<int>(after)] = *rationality;
  }
  if (const int last = rationalities.rbegin()->first; last >= options.get<std::int64_t>("trials")) {
    throw UsageError(
        fmt::format("advised: a switch after {0} trials needs trials above {0}", last));
  }
  return rationalities;
}

SuggesterSettings read_suggester(Options& options, const AgentSettings& agent) {
  std::string usual = agent.learns() ? "noisy" : "expert";
  if (options.given("rationality") || options.given("switches")) usual = "noisy";
  if (options.given("good_seems_good") || options.given("bad_seems_good")) usual = "partial";
  const auto kind =
      kind_named<SuggesterKind>(suggester_names(), options.resolve("suggester", usual));
  allow_only_if(kind == SuggesterKind::kNoisy, options, {"rationality", "switches"},
                "suggester=noisy");
  allow_only_if(kind == SuggesterKind::kPartial, options, {"good_seems_good", "bad_seems_good"},
                "suggester=partial");
  return {kind, options.get<double>("random"), read_rationalities(options),
          options.get<double>("good_seems_good"), options.get<double>("bad_seems_good")};
}

PolicySettings read_policy_settings(Options& options, const Model& model) {
  PolicySettings policy{.budget = Budget::parse(options.get<std::string>("budget")),
                        .continuing = options.get<std::string>("task") == "continuing",
                        .file = options.get<std::string>("file"),
                        .ask_file = options.get<std::string>("ask_file"),
                        .planner = options.get<std::string>("planner")};
  const bool online = !policy.planner.empty();
  allow_only_if(!online, options, {"file", "budget", "task", "search"},
                "an offline policy, not a planner,");
  allow_only_if(online, options, {"values", "planner_options"}, "planner");
  if (!online) {
    const bool noisy = options.get<std::string>("suggester") == "noisy";
    policy.wide = options.resolve<std::string>("search", noisy ? "wide" : "narrow") == "wide";
    return policy;
  }
  std::ranges::replace(policy.planner, ';', ',');
  if (options.is_auto("values")) options.resolve("values", usual_bound(model));
  policy.values = options.get<std::string>("values");
  return policy;
}

}  // namespace

std::vector<OptionSpec> Settings::options() {
  return {
      choice_option("agent", "noisy", agent_names(), "What the agent does with suggestions"),
      real_option("nu", 1.0, 0, 1, "naive: the chance that it plays a suggestion"),
      real_option("tau", 0.99, 0, 1, "scaled: the chance, it supposes, of the best action")
          .tuned(0.25, 1),
      real_option("lambda", 1.0, 0, kMostRational, "noisy: the rationality that it supposes")
          .tuned(0.25, 20),
      text_option("types", std::string(kUsualTypes),
                  "learning, asking: the rationalities possible"),
      text_option("prior", Auto(), "Their chances, such as 0.5/0.5, or uniform"),
      real_option("drift", 0.0, 0, 1, "The chance, it supposes, that the type changes in a step"),
      choice_option("agreement", Auto(), {"counted", "ignored"},
                    "A suggestion of what the agent would do anyway"),
      integer_option("limit", Auto(), 0, 1'000'000,
                     "The most suggestions taken, or asks, in a trial; auto is no limit"),
      real_option("ask_cost", 1.0, 0, 1e9, "asking: what a question costs"),
      choice_option("ask_limit", "planned", {"planned", "imposed"},
                    "Whether the policy counts the asks left, or is cut off"),
      choice_option("while_asking", Auto(), {"moving", "frozen"}, "The world during a question"),
      choice_option("suggester", Auto(), suggester_names(), "Who really suggests"),
      real_option("rationality", 5.0, 0, kMostRational, "The noisy suggester's; 0 is useless"),
      text_option("switches", "", "Such as 15:5/25:1: a rationality of 5 after 15 trials, then 1"),
      real_option("good_seems_good", 0.75, 0, 1, "The partial suggester's belief in a good rock"),
      real_option("bad_seems_good", 0.25, 0, 1, "And in a bad one"),
      real_option("reception", 1.0, 0, 1, "The chance that a suggestion arrives"),
      real_option("random", 0.0, 0, 1, "The chance that it is a random action"),
      integer_option("trials", 1, 1, kMostTrials, "In an episode, all with one suggester"),
      text_option("file", "", "A saved policy; without one, the model is solved first"),
      text_option("ask_file", "", "A saved policy of the model with the ask action"),
      text_option("budget", "20000steps", "For solving: a time, trials (sims) or backups (steps)"),
      choice_option("task", "episodic", {"episodic", "continuing"},
                    "Whether to solve as if a new episode followed each end"),
      choice_option("search", Auto(), {"narrow", "wide"},
                    "Whether to solve for the beliefs that a noisy suggester leads to, as well"),
      text_option("planner", "",
                  "An online solver in place of a policy, with ; between its options"),
      text_option("values", Auto(), "With a planner: the bound by which actions are valued"),
      text_option("planner_options", Auto(), "Records how the planner's options were resolved")};
}

Settings Settings::from(Options& options, const Model& model) {
  Settings settings{.agent = read_agent(options, model),
                    .suggester = read_suggester(options, settings.agent),
                    .policy = read_policy_settings(options, model),
                    .reception = options.get<double>("reception"),
                    .trials = static_cast<int>(options.get<std::int64_t>("trials"))};
  // The baselines accept the suggester's options, so that one sweep serves every agent.
  const AgentKind kind = settings.agent.kind;
  if (kind == AgentKind::kNormal || kind == AgentKind::kRandom) settings.suggester.reset();
  if (kind == AgentKind::kPerfect) {
    settings.suggester = SuggesterSettings();
    settings.reception = 1;
  }
  return settings;
}

}  // namespace fogbench::advice
