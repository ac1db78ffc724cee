#include "fogbench/solvers/markov/controller_player.hpp"

#include <algorithm>

#include "fogbench/domains/tabular/tabulation.hpp"

namespace fogbench::markov {
namespace {

class ControllerPlayer final : public Solver {
 public:
  ControllerPlayer(const Model& model, std::vector<Signal> signals,
                   std::function<Controller()> find, bool repeatable)
      : model_(&model),
        signals_(std::move(signals)),
        find_(std::move(find)),
        repeatable_(repeatable),
        legal_(model.info().actions.set_width()) {}

  void prepare(const Budget& /*budget*/) override {
    if (controller_.chances.empty()) controller_ = find_();
  }

  Decision decide(const Situation& situation, const Budget& budget, Stream stream) override {
    prepare(budget);
    const bool starts = situation.observation.empty();
    // Being asked again about the same step must not move the memory on.
    if (situation.steps_left != steps_left_) held_ = kept_;
    if (starts) held_ = 0;
    steps_left_ = situation.steps_left;

    const Known known{repeated(situation.visible), repeated(situation.history)};
    model_->action_sets(kLegalPolicy, known, single(legal_), 1);
    const int choice = draw({model_->tabulation().group_of(situation.visible),
                             starts ? Signal::kStart : static_cast<int>(situation.observation[0])},
                            stream.child(0).unit());
    Decision decision{.action = Row(1)};
    if (choice >= 0) {
      decision.action[0] = choice / controller_.memory;
      kept_ = choice % controller_.memory;
    } else {
      model_->act(kLegalPolicy, known, single(decision.action), 1, {stream.child(1)});
      kept_ = held_;
    }
    return decision;
  }

  [[nodiscard]] bool repeatable(const Budget& /*budget*/) const override { return repeatable_; }

 private:
  // -1 if no legal choice has a chance.
  int draw(Signal signal, double unit) {
    const auto found = std::ranges::lower_bound(signals_, signal);
    if (found == signals_.end() || *found != signal) return -1;
    const auto row = controller_.row(((found - signals_.begin()) * controller_.memory) + held_);
    sums_.clear();
    double sum = 0;
    for (int choice = 0; choice < controller_.choices(); ++choice) {
      const int action = choice / controller_.memory;
      if (((legal_[action / 32] >> (action % 32)) & 1U) != 0) sum += row[choice];
      sums_.push_back(sum);
    }
    const auto drawn = std::ranges::upper_bound(sums_, unit * sum);
    return drawn == sums_.end() ? -1 : static_cast<int>(drawn - sums_.begin());
  }

  const Model* model_;
  std::vector<Signal> signals_;
  std::function<Controller()> find_;
  bool repeatable_;
  Controller controller_;
  int held_ = 0;        // The memory state at the last decision...
  int kept_ = 0;        // ...the one that it chose...
  int steps_left_ = 0;  // ...and its step.
  Row legal_;
  std::vector<double> sums_;
};

}  // namespace

std::unique_ptr<Solver> make_controller_player(const Model& model, std::vector<Signal> signals,
                                               std::function<Controller()> find, bool repeatable) {
  return std::make_unique<ControllerPlayer>(model, std::move(signals), std::move(find), repeatable);
}

}  // namespace fogbench::markov
