#pragma once

// Steps as a person sees them.

#include <string>

#include "fogbench/bench/study/json.hpp"
#include "fogbench/solvers/episode.hpp"

namespace fogbench {

class Scenes {
 public:
  // A model file names its states and observations. The model outlives this.
  Scenes(const Model& model, bool from_file);

  // The domain's drawing or, if it has none, the state's name or cells.
  [[nodiscard]] std::string picture(RowView state) const;

  // The step that the episode has just taken, as one of `steps` in docs/replay.md.
  [[nodiscard]] Json step(const Episode& episode, const Decision& decision) const;

  // That step for a terminal.
  static std::string text(const Json& step);

 private:
  const Model* model_;
  const Tabulation* names_;  // May be null.
};

}  // namespace fogbench
