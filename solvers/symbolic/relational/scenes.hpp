#pragma once

// Relational policies (Sarjant, 2013): an ordered list of rules, read with the state in view.
// Each object that a rule fires on votes for the actions that serve it, and counts for
// 1 / (its distance + 1)². The first rule that fires keeps the actions with the most votes, and
// later ones break the ties.

#include <array>
#include <bitset>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "fogbench/solvers/symbolic/rule.hpp"

namespace fogbench::symbolic {

using Binding = std::array<std::size_t, kMostVariables>;  // An object for each variable.

struct Match {
  std::size_t verb = 0;
  Binding binding = {};
};

struct Verdict {
  Cell action = 0;
  std::optional<Match> examined = std::nullopt;  // What the first rule that fired did it for.
  std::bitset<kMostRules> fired = {};            // The rules that had a say.
};

// Refuses what only macros may have, with its line.
std::vector<Rule> read_policy(const Source& source, const Vocabulary& vocabulary);

// The facts of a batch of states, each read when it is first asked for. One thread uses it at a
// time.
class Scenes {
 public:
  // The model and the columns last until the next call.
  void show(const Model& model, ConstColumns states, ConstColumns histories, std::size_t count);

  // `luck` settles the last ties.
  Verdict decide(std::span<const Rule> rules, std::size_t lane, std::uint32_t luck);

  // Each binding for which the rule yields a legal action.
  std::vector<Match> matches(const Rule& rule, std::size_t lane);

  bool holds(const Literal& literal, const Binding& binding, std::size_t lane);

 private:
  struct Cached {
    Buffer columns;
    bool fresh = false;
  };
  struct Vote {
    Cell action = 0;
    float weight = 0;
    Binding binding = {};
  };

  ConstColumns facts(std::size_t predicate);
  ConstColumns aims(std::size_t verb);
  template <class Visit>
  void for_each_vote(const Rule& rule, std::size_t lane, Visit visit);
  void keep_most_voted();

  const Relations* relations_ = nullptr;
  const Vocabulary* vocabulary_ = nullptr;
  ConstColumns states_;
  ConstColumns histories_;
  std::size_t count_ = 0;
  std::vector<Cached> facts_;
  std::vector<Cached> aims_;
  Buffer legal_;
  std::vector<Vote> standing_;  // The actions still in the running.
  std::vector<Vote> votes_;
};

}  // namespace fogbench::symbolic
