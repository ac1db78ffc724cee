#pragma once

// The options of `advised`, checked and read.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "fogbench/solvers/advice/likelihood.hpp"
#include "fogbench/solvers/consultation.hpp"

namespace fogbench::advice {

enum class AgentKind : std::uint8_t {
  kNormal,
  kPerfect,
  kRandom,
  kNaive,
  kScaled,
  kNoisy,
  kLearning,
  kAsking
};

enum class SuggesterKind : std::uint8_t { kExpert, kPartial, kNoisy, kHeuristic };

// The true suggester. The agent is built without it.
struct SuggesterSettings {
  SuggesterKind kind = SuggesterKind::kExpert;
  double random = 0;
  std::map<int, double> rationalities = {};  // Each holds from its trial on, counted from 0.
  double good_seems_good = 1;
  double bad_seems_good = 0;
};

struct AgentSettings {
  AgentKind kind = AgentKind::kNormal;
  double obedience = 0;  // The chance of playing a suggestion as it is.
  SuggesterTypes types = {};
  bool counts_agreement = false;
  std::optional<int> limit = std::nullopt;  // On the suggestions taken, or the asks, in a trial.
  bool plans_for_limit = false;
  std::optional<AskRules> ask = std::nullopt;

  // Whether suggestions change its belief.
  [[nodiscard]] bool weighs() const { return kind >= AgentKind::kScaled; }
  [[nodiscard]] bool learns() const { return kind >= AgentKind::kLearning; }
};

// How actions are chosen and valued: by a policy, or by a planner and a bound.
struct PolicySettings {
  Budget budget;
  bool continuing = false;
  bool wide = false;
  std::string file = {};
  std::string ask_file = {};
  std::string planner = {};  // As a solver is written elsewhere; empty for a policy.
  std::string values = {};
};

struct Settings {
  AgentSettings agent;
  std::optional<SuggesterSettings> suggester;  // None for an agent that would not listen.
  PolicySettings policy;
  double reception = 1;
  int trials = 1;

  static std::vector<OptionSpec> options();
  // Resolves each "auto". Throws a UsageError if the options contradict each other or the model.
  static Settings from(Options& options, const Model& model);
};

}  // namespace fogbench::advice
