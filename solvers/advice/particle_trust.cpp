// The particle form of TrustBelief: the usual filter, on a model whose state also holds the type.

#include <algorithm>
#include <numeric>

#include "fogbench/domains/wrapper.hpp"
#include "fogbench/kernels/draws.hpp"
#include "fogbench/solvers/advice/trust_belief.hpp"
#include "fogbench/solvers/belief/particles.hpp"

namespace fogbench::advice {
namespace {

ModelInfo with_type_cell(ModelInfo info) {
  ++info.state_width;
  return info;
}

// The type is the state's last cell, so the model within reads and writes the rest as its own.
class TypedModel final : public ModelWrapper {
 public:
  TypedModel(const Model& model, const SuggesterTypes& types)
      : ModelWrapper({std::shared_ptr<void>(), &model}, with_type_cell(model.info())),
        types_(&types),
        width_(model.info().state_width) {
    suppose(types.prior);
  }

  void suppose(std::vector<double> chances) {
    std::partial_sum(chances.begin(), chances.end(), chances.begin());
    thresholds_.assign(chances.begin(), chances.end() - 1);
  }

  template <class T>
  [[nodiscard]] ColumnsView<T> own(ColumnsView<T> states) const {
    return states.slice(0, width_);
  }
  [[nodiscard]] ConstColumns types(ConstColumns states) const { return states.slice(width_, 1); }

  void initial(Columns states, std::size_t count, const Noise& noise) const override {
    inner().initial(own(states), count, noise.child(0));
    for_each_pack<Vector>(count, [&](std::size_t first, std::size_t lanes) {
      const Real<Vector> unit = Draws<Vector>(noise.child(1), first, lanes).uniform();
      Word<Vector> type = 0U;
      for (const float threshold : thresholds_) type += select(unit >= threshold, 1U, 0U);
      store(type, states.column(width_) + first, lanes);
    });
  }

  void step(const StepBatch& batch, std::size_t count, const Noise& noise) const override {
    StepBatch untyped = batch;
    untyped.states = own(batch.states);
    untyped.next_states = own(batch.next_states);
    inner().step(untyped, count, noise.child(0));
    for_each_pack<Vector>(count, [&](std::size_t first, std::size_t lanes) {
      Int<Vector> type = as_int(load<Vector>(batch.states.column(width_) + first, lanes));
      if (types_->drift > 0) {
        Draws<Vector> draw(noise.child(1), first, lanes);
        const Int<Vector> other = draw.choice(types_->size() - 1);
        type = select(draw.bernoulli(static_cast<float>(types_->drift)),
                      select(other >= type, other + 1, other), type);
      }
      store(as_word(type), batch.next_states.column(width_) + first, lanes);
    });
  }

  void log_likelihood(ConstColumns next_states, ConstColumns actions, ConstColumns observations,
                      float* out, std::size_t count) const override {
    inner().log_likelihood(own(next_states), actions, observations, out, count);
  }
  // Suggestions tie together what the domain takes to be independent, so this now keeps only each
  // part's own probability. That is still the lesser evil where states far outnumber particles.
  void exchange(Columns first, Columns second, std::size_t count,
                const Noise& noise) const override {
    inner().exchange(own(first), own(second), count, noise);
  }
  void transform(Columns states, ConstColumns histories, std::size_t count,
                 const Noise& noise) const override {
    inner().transform(own(states), histories, count, noise);
  }
  void repair(Columns next_states, ConstColumns observations, std::size_t count,
              const Noise& noise) const override {
    inner().repair(own(next_states), observations, count, noise);
  }
  void bins(ConstColumns states, Cell* out, std::size_t count) const override {
    inner().bins(own(states), out, count);
    for (std::size_t lane = 0; lane < count; ++lane) {
      out[lane] = (out[lane] * types_->size()) + states.at(width_, lane);
    }
  }

 private:
  void own_state_values(BoundId bound, ConstColumns states, float* out,
                        std::size_t count) const override {
    inner().state_values(bound, own(states), out, count);
  }

  const SuggesterTypes* types_;
  std::size_t width_;
  std::vector<float> thresholds_;
};

class ParticleTrust final : public TrustBelief {
 public:
  ParticleTrust(const Model& model, const Likelihood& likelihood, Options& options, int threads)
      : likelihood_(&likelihood),
        typed_(model, likelihood.types()),
        particles_(typed_, FilterSettings::from(options, typed_), threads) {}

  void reset(RowView visible, Stream stream) override { particles_.reset(visible, stream); }
  void update(const Evidence& evidence, Stream stream) override {
    particles_.update(evidence, stream);
  }
  void sample(Columns states, std::size_t count, const Noise& noise) const override {
    particles_.sample(states, count, noise);
  }
  [[nodiscard]] std::uint64_t depletions() const override { return particles_.depletions(); }

  void hear(Cell suggestion, Stream stream) override {
    particles_.weigh(
        [&](ConstColumns states, float* out, std::size_t count) {
          likelihood_->log_chances(typed_.own(states), typed_.types(states), suggestion, out,
                                   count);
        },
        stream);
  }

  [[nodiscard]] std::vector<double> type_chances() const override {
    std::vector<double> chances(likelihood_->types().size());
    const ConstColumns types = typed_.types(particles_.filter().states());
    particles_.filter().for_each_weight(
        [&](std::size_t particle, double weight) { chances[types.at(0, particle)] += weight; });
    return chances;
  }

  void suppose(std::vector<double> type_chances) override {
    typed_.suppose(std::move(type_chances));
  }

 private:
  const Likelihood* likelihood_;
  TypedModel typed_;
  ParticleBelief particles_;
};

}  // namespace

std::unique_ptr<TrustBelief> particle_trust(const Model& model, const Likelihood& likelihood,
                                            Options& options, int threads) {
  return std::make_unique<ParticleTrust>(model, likelihood, options, threads);
}

}  // namespace fogbench::advice
