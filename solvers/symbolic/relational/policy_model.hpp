#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "fogbench/solvers/symbolic/relational/scenes.hpp"
#include "fogbench/solvers/symbolic/ruled_model.hpp"

namespace fogbench::symbolic {

// The model with its whole state in view, and a last policy that `choose` decides. The last cell of
// a history is a tag, which never changes, by which `choose` may tell lanes apart.
class OpenModel final : public RuledModel {
 public:
  using Choose =
      std::function<Cell(Scenes& scenes, std::size_t lane, Cell tag, std::uint32_t luck)>;

  OpenModel(const Model& model, double discount, Choose choose);

  void act(PolicyId policy, const Known& known, Columns actions, std::size_t count,
           const Noise& noise) const override;

 private:
  Choose choose_;
};

// The model, with rollouts that follow this policy on the states that they simulate. A tree's nodes
// favour no action. Throws "FILE:LINE: cause".
std::unique_ptr<RuledModel> with_policy(const Model& model, const Source& policy);

}  // namespace fogbench::symbolic
