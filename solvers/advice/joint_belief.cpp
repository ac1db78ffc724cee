#include "fogbench/solvers/advice/joint_belief.hpp"

#include <algorithm>
#include <numeric>

#include "fogbench/kernels/draws.hpp"

namespace fogbench::advice {
namespace {

// Lighter weights are dropped, before they turn into slow subnormal numbers.
constexpr double kLeastWeight = 1e-290;

}  // namespace

JointBelief::JointBelief(const Tabulation& tabulation, SuggesterTypes types,
                         const LikelihoodTable* chances, std::optional<Cell> ask_idle)
    : tabulation_(&tabulation),
      table_(&tabulation.table()),
      types_(std::move(types)),
      width_(types_.size()),
      chances_(chances),
      ask_idle_(ask_idle),
      starts_(table_->start_by_group()),
      is_final_(table_->states),
      supposed_(types_.prior),
      is_reached_(table_->largest_group()),
      mass_(is_reached_.size() * width_) {
  for (int state = 0; state < table_->states; ++state) {
    is_final_[state] = static_cast<char>(table_->is_final(state));
  }
}

void JointBelief::reset(RowView visible, Stream /*stream*/) {
  const int group = tabulation_->group_of(visible);
  start_at(group, starts_.row(group));
}

void JointBelief::start_at(int group, SparseView belief) {
  group_ = group;
  depletions_ = 0;
  for (std::size_t k = 0; k < belief.size(); ++k) {
    propose(belief.indices[k], supposed_.data(), belief.values[k]);
  }
  adopt();
}

void JointBelief::propose(int place, const double* weights, double factor) {
  if (factor == 0) return;
  proposed_places_.push_back(place);
  for (std::size_t type = 0; type < width_; ++type) proposed_.push_back(weights[type] * factor);
}

// Makes what was proposed the belief, unless it has no weight.
bool JointBelief::adopt() {
  const double total = std::reduce(proposed_.begin(), proposed_.end());
  const bool alive = total > kLeastWeight;
  if (alive) {
    std::size_t kept = 0;
    marginal_.resize(proposed_places_.size());
    for (std::size_t k = 0; k < proposed_places_.size(); ++k) {
      double sum = 0;
      for (std::size_t type = 0; type < width_; ++type) {
        const double weight = proposed_[(k * width_) + type] * (1 / total);
        sum += proposed_[(kept * width_) + type] = weight > kLeastWeight ? weight : 0;
      }
      proposed_places_[kept] = proposed_places_[k];
      marginal_[kept] = sum;
      kept += sum > 0 ? 1 : 0;
    }
    places_.swap(proposed_places_);
    joint_.swap(proposed_);
    places_.resize(kept);
    marginal_.resize(kept);
    joint_.resize(kept * width_);
  }
  proposed_places_.clear();
  proposed_.clear();
  return alive;
}

void JointBelief::drift() {
  const double leave = types_.chance_of_change(0, 1);
  const double stay = types_.chance_of_change(0, 0);
  for (std::size_t k = 0; k < places_.size(); ++k) {
    for (double& weight : std::span(joint_).subspan(k * width_, width_)) {
      weight = (stay * weight) + (leave * std::max(marginal_[k] - weight, 0.0));
    }
  }
}

// Leaves in `mass_` what flows into the states `reached_` of the group. With `ends_nothing`, what
// would flow into the end of the episode stays where it is.
void JointBelief::predict(std::optional<Cell> action, int group, bool ends_nothing) {
  const int from = table_->group(group_).first;
  const StateRange to = table_->group(group);
  reached_.clear();
  for (std::size_t k = 0; k < places_.size(); ++k) {
    const int state = from + places_[k];
    const auto flow = [&](int next, double chance) {
      const int place = next - to.first;
      if (place < 0 || place >= to.count) return;
      if (std::exchange(is_reached_[place], 1) == 0) reached_.push_back(place);
      for (std::size_t type = 0; type < width_; ++type) {
        mass_[(place * width_) + type] += chance * joint_[(k * width_) + type];
      }
    };
    if (!action) {
      flow(state, 1);
      continue;
    }
    const SparseView next = table_->transition(state, static_cast<int>(*action));
    for (std::size_t j = 0; j < next.size(); ++j) {
      if (is_final_[next.indices[j]] == 0) {
        flow(next.indices[j], next.values[j]);
      } else if (ends_nothing) {
        flow(state, next.values[j]);
      }
    }
  }
  if (!std::ranges::is_sorted(reached_)) std::ranges::sort(reached_);
}

void JointBelief::update(const Evidence& evidence, Stream /*stream*/) {
  const auto action = static_cast<int>(evidence.action.front());
  const bool asked = action == table_->actions;
  const int group = tabulation_->group_of(evidence.visible);
  const StateRange states = table_->group(group);
  const auto chance_of_observation = [&](int place) {
    const auto seen = static_cast<int>(evidence.observation.front());
    return asked ? 1 : table_->emission(states.first + place, action).at(seen);
  };

  if (types_.drift > 0) drift();
  predict(asked ? ask_idle_ : evidence.action.front(), group, asked);
  for (const int place : reached_) {
    propose(place, &mass_[place * width_], chance_of_observation(place));
    is_reached_[place] = 0;
    for (std::size_t type = 0; type < width_; ++type) mass_[(place * width_) + type] = 0;
  }
  group_ = group;
  if (adopt()) return;

  ++depletions_;
  const std::vector<double> chances = type_chances();
  for (int place = 0; place < states.count; ++place) {
    if (is_final_[states.first + place] != 0) continue;
    propose(place, chances.data(), chance_of_observation(place));
  }
  adopt();
}

void JointBelief::hear(Cell suggestion, Stream /*stream*/) {
  const auto chances = chances_->of(suggestion).subspan(table_->group(group_).first * width_);
  proposed_places_ = places_;
  proposed_ = joint_;
  for (std::size_t k = 0; k < places_.size(); ++k) {
    for (std::size_t type = 0; type < width_; ++type) {
      proposed_[(k * width_) + type] *= chances[(places_[k] * width_) + type];
    }
  }
  adopt();
}

std::vector<double> JointBelief::type_chances() const {
  std::vector<double> chances(width_);
  for (std::size_t index = 0; index < joint_.size(); ++index) {
    chances[index % width_] += joint_[index];
  }
  return chances;
}

void JointBelief::sample(Columns states, std::size_t count, const Noise& noise) const {
  thread_local std::vector<double> sums;
  thread_local Row indices;
  sums.resize(marginal_.size());
  std::partial_sum(marginal_.begin(), marginal_.end(), sums.begin());
  indices.resize(count);
  for (std::size_t lane = 0; lane < count; ++lane) {
    const double unit = Draws<Scalar>(noise, lane, 1).uniform();
    const auto k = std::upper_bound(sums.begin(), sums.end() - 1, unit) - sums.begin();
    indices[lane] = table_->group(group_).first + places_[k];
  }
  gather_lanes(tabulation_->rows().columns(), tabulation_->rows().size(), indices, states);
}

}  // namespace fogbench::advice
