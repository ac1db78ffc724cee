#pragma once

// What the states before a goal have in common. A state is described by which of a fixed list of
// facts hold, each over the action's arguments, the goal's objects and wildcards. That list is
// closed under generalising a term, so the least general generalisation of states is their
// intersection.

#include <cstddef>
#include <cstdint>
#include <vector>

#include "fogbench/solvers/symbolic/rule.hpp"

namespace fogbench::symbolic {

// That list, for one verb.
std::vector<Literal> facts_about(const Verb& verb, const Vocabulary& vocabulary);

// How a fact that is sometimes absent is treated. With h sightings in n states:
enum class Softness : std::uint8_t {
  kOff,         // One absence loses it.
  kOptimistic,  // If it is in the first, its chance is (h + 2) / (n + 2), and under a half loses
                // it.
  kNeutral      // Its chance is (h + 1) / (n + 2), and it counts whenever that is at least a half.
};

class Generalisation {
 public:
  // It settles, and changes no more, after `patience` states in a row have changed nothing.
  Generalisation(std::size_t facts, Softness softness, int patience)
      : softness_(softness), patience_(patience), sightings_(facts), kept_(facts) {}

  void merge(const std::vector<bool>& state);

  [[nodiscard]] bool has(std::size_t fact) const { return kept_[fact]; }
  [[nodiscard]] double chance(std::size_t fact) const;
  [[nodiscard]] int states() const { return states_; }

 private:
  Softness softness_;
  int patience_;
  int states_ = 0;
  int unchanged_ = 0;
  std::vector<int> sightings_;
  std::vector<bool> kept_;
};

}  // namespace fogbench::symbolic
