#include "fogbench/solvers/symbolic/relational/policy_model.hpp"

#include "fogbench/kernels/draws.hpp"
#include "fogbench/solvers/crowd.hpp"
#include "fogbench/solvers/symbolic/rules_file.hpp"

namespace fogbench::symbolic {
namespace {

ModelInfo opened(ModelInfo info, double discount) {
  info.visible_width = info.state_width;
  info.discount = discount;
  return info;
}

class PolicyModel final : public RuledModel {
 public:
  PolicyModel(const Model& model, const Source& source)
      : RuledModel(model, model.info(), 1),
        open_(model, model.info().discount,
              [rules = read_policy(source, relations_of(model).vocabulary())](
                  Scenes& scenes, std::size_t lane, Cell /*tag*/, std::uint32_t luck) {
                return scenes.decide(rules, lane, luck).action;
              }) {
    // A domain may build its tables on first use, which must not be inside a decision.
    Crowd(open_, 1).act(open_.policy(kRulesPolicy), 0, 1, Stream(0));
  }

  std::uint64_t rollout(PolicyId policy, const RolloutBatch& batch, std::size_t count,
                        const Noise& noise) const override {
    return open_.rollout(policy, batch, count, noise);
  }

 private:
  OpenModel open_;
};

}  // namespace

OpenModel::OpenModel(const Model& model, double discount, Choose choose)
    : RuledModel(model, opened(model.info(), discount), 1), choose_(std::move(choose)) {}

void OpenModel::act(PolicyId policy, const Known& known, Columns actions, std::size_t count,
                    const Noise& noise) const {
  if (!is_own(policy)) return RuledModel::act(policy, known, actions, count, noise);
  thread_local Scenes scenes;
  scenes.show(inner(), known.visible, inner_part(known).histories, count);
  for (std::size_t lane = 0; lane < count; ++lane) {
    actions.at(0, lane) = choose_(scenes, lane, known.histories.at(known.histories.width - 1, lane),
                                  Draws<Scalar>(noise, lane).bits());
  }
}

std::unique_ptr<RuledModel> with_policy(const Model& model, const Source& policy) {
  return std::make_unique<PolicyModel>(model, policy);
}

}  // namespace fogbench::symbolic
