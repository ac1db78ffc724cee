#include "fogbench/bench/study/player.hpp"

#include <nlohmann/json.hpp>

namespace fogbench {
namespace {

// No episode can earn less: it ends at once if every reward is a gain, and otherwise loses the
// most at every step. Null if the domain does not bound its rewards.
Json lowest_return(const ModelInfo& info, double discount, int horizon) {
  if (!info.rewards) return nullptr;
  const double reward = info.rewards->lowest;
  if (reward >= 0) return reward;
  double total = 0;
  for (int step = 0; step < horizon; ++step) total = reward + (discount * total);
  return total;
}

}  // namespace

Player::Player(const Setting& setting, std::uint64_t seed)
    : Player(setting, seed, Domain(setting.domain)) {}

Player::Player(const Setting& setting, std::uint64_t seed, Domain domain)
    : seed_(seed),
      threads_(setting.threads),
      horizon_(setting.horizon),
      domain_(std::move(domain)),
      solver_choice_(Registry<SolverEntry>::configure(setting.solver)),
      belief_choice_(configure_belief(solver_choice_, setting.belief)) {
  // Episode 0 settles every "auto", whichever episodes this player is then given.
  build_for(0);
  if (horizon_ == 0) horizon_ = model_->info().horizon;
}

void Player::build_for(std::uint64_t index) {
  std::shared_ptr<const Model> model = domain_.model(seed_, index);
  if (model == model_) return;
  belief_.reset();
  solver_.reset();
  model_ = std::move(model);
  solver_ = make_solver(solver_choice_, *model_, threads_);
  belief_ = solver_->make_belief(*model_, belief_choice_, threads_);
}

Episode Player::start(std::uint64_t index, const Budget& budget) {
  build_for(index);
  return {*model_, *solver_, *belief_, {seed_, index, horizon_, budget}};
}

Json Player::resolved(const Budget& budget) const {
  const ModelInfo& info = model_->info();
  return {{"domain", json_of(domain_.about(), domain_.options())},
          {"solver", json_of(solver_choice_.entry->about, solver_choice_.options)},
          {"belief", json_of(belief_choice_.entry->about, belief_choice_.options)},
          {"horizon", horizon_},
          {"discount", info.discount},
          {"repeatable", solver_->repeatable(budget)},
          {"lowest_return", lowest_return(info, info.discount, horizon_)},
          {"lowest_undiscounted_return", lowest_return(info, 1, horizon_)}};
}

}  // namespace fogbench
