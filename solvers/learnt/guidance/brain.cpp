#include "fogbench/solvers/learnt/guidance/brain.hpp"

#include <algorithm>

#include "fogbench/solvers/learnt/guidance/graph.hpp"
#include "fogbench/solvers/online/widening/settings.hpp"

namespace fogbench::learnt {
namespace {

class BrainGuide final : public Guide {
 public:
  BrainGuide(const Brain& brain, const Model& model)
      : brain_(&brain), read_(brain.reader(model)), actions_(model.info().actions.count) {}

  void ask(const Beliefs& beliefs, Appraisal& appraisal) override {
    for (std::size_t index = 0; index < beliefs.count; ++index) {
      read_(beliefs.states.from(index * beliefs.particles), beliefs.histories.from(index), asked_);
    }
    appraisal.values.resize(beliefs.count);
    appraisal.logits.resize(beliefs.count * actions_);
    appraisal.pending = true;
    askers_.push_back(&appraisal);
  }

  void answer() override {
    brain_->appraise(asked_, actions_, all_);
    std::size_t row = 0;
    for (Appraisal* const appraisal : askers_) {
      std::copy_n(&all_.logits[row * actions_], appraisal->logits.size(),
                  appraisal->logits.begin());
      for (float& value : appraisal->values) value = all_.values[row++];
      appraisal->pending = false;
    }
    asked_ = none_;  // Unlike a move, a copy keeps the memory.
    askers_.clear();
  }

 private:
  const Brain* brain_;
  Brain::Reader read_;
  std::size_t actions_;
  std::vector<Appraisal*> askers_;
  Graphs asked_;
  Graphs none_;
  Appraisal all_;
};

}  // namespace

Brain Brain::untrained(std::string_view method, const Model& model, Options& options,
                       std::uint64_t seed) {
  Brain brain;
  brain.particles = options.resolve<std::int64_t>("particles", 256);
  if (method == kBetaZero) {
    brain.summary = Summary(sample_states(model));
    brain.domain = behaviour_of(model);
    brain.width = options.resolve<std::int64_t>("width", brain.summary->size() <= 8 ? 64 : 128);
  } else {
    brain.domain = GraphReader(model, 1).signature();
    brain.width = options.resolve<std::int64_t>("width", 32);
  }
  brain.network = networks().appraiser(brain.shape(model), seed);
  return brain;
}

Brain Brain::load(const WeightsFile& file, std::string_view method, const Model& model,
                  Options& options) {
  Brain brain;
  brain.width = file.size("width", 1, kWidest);
  if (method == kBetaZero) {
    brain.domain = behaviour_of(model);
    require_behaviour(file, brain.domain, options);
    brain.summary = Summary::from(file, model.info().state_width, brain.width);
  } else {
    brain.domain = GraphReader(model, 1).signature();
    if (file.array("signature") != brain.domain) {
      file.refuse("was trained on another domain: the goal, the facts or the actions differ");
    }
  }
  brain.particles = options.resolve<std::int64_t>(
      "particles", file.size("particles", 2, BeliefSettings::kMostParticles));
  const std::vector<float>& scale = file.array("value_scale", 2);
  brain.value_mean = scale[0];
  brain.value_deviation = scale[1];
  brain.curves = Curves(file);
  brain.network = networks().appraiser(brain.shape(model), 0);
  brain.network->set_weights(file.array("weights", brain.network->weights().size()));
  return brain;
}

Appraiser::Shape Brain::shape(const Model& model) const {
  if (!summary) return GraphReader(model, 1).shape(width);
  return {summary->size(), width, static_cast<std::size_t>(model.info().actions.count)};
}

std::string Brain::bytes() const {
  Arrays arrays = {{summary ? "behaviour" : "signature", domain},
                   {"width", {static_cast<float>(width)}},
                   {"particles", {static_cast<float>(particles)}},
                   {"value_scale", {value_mean, value_deviation}},
                   {"weights", network->weights()}};
  if (summary) arrays["summary"] = summary->numbers();
  curves.save(arrays);
  return weights_bytes(summary ? kBetaZero : kGammaZero, arrays);
}

Brain::Reader Brain::reader(const Model& model) const {
  if (!summary) return std::bind_front(&GraphReader::append, GraphReader(model, particles));
  return [this](ConstColumns states, ConstColumns /*history*/, Graphs& beliefs) {
    summary->append(states, particles, beliefs.globals);
    ++beliefs.count;
  };
}

std::shared_ptr<Guide> Brain::guide(const Model& model) const {
  return std::make_shared<BrainGuide>(*this, model);
}

void Brain::appraise(const Graphs& beliefs, std::size_t actions, Appraisal& appraisal) const {
  appraisal.values.resize(beliefs.count);
  appraisal.logits.resize(beliefs.count * actions);
  network->evaluate(beliefs, appraisal.values, appraisal.logits);
  for (float& value : appraisal.values) value = value_mean + (value_deviation * value);
}

}  // namespace fogbench::learnt
