#pragma once

// VOPP's tree. A node holds a preference for each action, but stores only those it has tried, so
// its size does not grow with the number of actions. One thread at a time works on a node.

#include <cstdint>
#include <span>
#include <vector>

#include "fogbench/domains/model.hpp"
#include "fogbench/kernels/arena.hpp"

namespace fogbench::vopp {

// An action that a node has tried.
struct Arm {
  Cell action = 0;
  Cell visits = 0;
  float reward = 0;  // The mean.
  float value = 0;   // Q, as of the last backup.
  float preference = 0;
  float chance = 0;  // Of being drawn in the next pass.
  Arena::Index children = Arena::kNone;
};

struct BeliefNode {
  Cell signature = 0;
  // The children of an arm form a binary trie over the bits of their signatures' hashes.
  std::array<Arena::Index, 2> siblings = {};
  Cell visits = 0;
  // A leaf's mean estimate; once the node is open, the soft maximum of its preferences.
  float value = 0;
  Arena::Index notes = Arena::kNone;  // Once open: its history, then its set of untried actions.
  Arena::Index arms = Arena::kNone;
  Cell tried = 0;
  Cell room = 0;  // For arms.
  Cell untried = 0;
  Cell backups = 0;     // The iterations that its preferences have taken in.
  bool moving = false;  // It is listed for the next backup.
};

// Some neighbouring lanes that take one arm.
struct Run {
  BeliefNode* node;
  Arm* arm;
  Cell first;
  Cell count;
};

// One thread's access to the tree. A call that needs memory fails softly once the arena is full.
class Preferences {
 public:
  struct Settings {
    float sharpness = 2;
    // A node is left out of backups while no value at or below it moves by this much.
    float tolerance = 0;
  };

  Preferences(Arena& arena, const ModelInfo& info, const Settings& settings);

  // After the arena has been cleared.
  void restart() { cursor_ = Arena::Cursor(*arena_); }
  [[nodiscard]] bool ran_out() const { return cursor_.ran_out(); }

  // The node at `link` or among its siblings, made if need be. Null if the arena is full.
  BeliefNode* child(Arena::Index& link, Cell signature);

  // Turns a leaf into a node with choices, given lane `lane` of the histories and sets.
  bool open(BeliefNode& node, ConstColumns histories, ConstColumns offered, std::size_t lane,
            Cell iteration);

  [[nodiscard]] const Cell* history(const BeliefNode& node) const { return arena_->at(node.notes); }
  [[nodiscard]] std::span<Arm> arms(const BeliefNode& node) const {
    return {reinterpret_cast<Arm*>(arena_->at(node.arms)), node.tried};
  }

  // Deals `count` lanes among the node's actions, in proportion to exp(sharpness × preference).
  void deal(BeliefNode& node, Cell first, Cell count, Stream stream, std::vector<Run>& runs);

  // Makes up for the backups that a settled node has missed before this iteration.
  void catch_up(BeliefNode& node, Cell iteration);

  // Adds each arm's advantage to its preference, and sets `moving`. The children come first.
  void back_up(BeliefNode& node);

  [[nodiscard]] std::uint64_t take_nodes_made() { return std::exchange(nodes_made_, 0); }

 private:
  template <class T>
  Arena::Index allocate(std::size_t count);
  [[nodiscard]] BeliefNode& node_at(Arena::Index index) const;
  void draw_untried(BeliefNode& node, Cell count, Stream stream);
  bool make_room(BeliefNode& node, Cell more);
  float weighted_values(Arena::Index children, bool& moving) const;
  void add_advantages(BeliefNode& node, float times);

  Arena* arena_;
  Arena::Cursor cursor_;
  Settings settings_;
  float discount_;
  float first_preference_;
  std::size_t history_width_;
  std::size_t set_width_;
  std::uint64_t nodes_made_ = 0;
  AlignedVector<float> weights_;
  // The result of draw_untried: actions in order, and their lanes.
  std::vector<std::pair<Cell, Cell>> fresh_;
};

}  // namespace fogbench::vopp
