#include "fogbench/solvers/markov/return_sums.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

namespace fogbench::markov {

void ReturnSums::grow(int key) {
  visits.resize(key + 1);
  returns.resize(key + 1);
  near_.resize(static_cast<std::size_t>(std::min(key + 1, kNearKeys)) * kNearKeys);
}

double& ReturnSums::far_link(int from, int to) {
  if (far_.size() > kMaxLinks) {
    far_ = {};
    overflowed = true;
  }
  if (overflowed) return near_.front();
  return far_[(static_cast<std::uint32_t>(from) * kMaxKeys) + to];
}

void TdSums::add(int key, double reward) {
  sums_.admit(key);
  ++sums_.visits[key];
  eligibility_.fade_and_visit(lambda_, key, [&](int earlier, double weight) {
    if (weight > 0) sums_.link(earlier, key) += weight;
  });
  eligibility_.pay(discount_,
                   [&](int earlier, double weight) { sums_.returns[earlier] += weight * reward; });
}

void TdSums::cut(int key) {
  sums_.admit(key);
  for (const auto& [earlier, weight] : eligibility_.entries()) sums_.link(earlier, key) += weight;
  end();
}

void DirectSums::add(int key, double reward) {
  constexpr std::size_t kMostSteps = 1 << 14;
  if (key >= std::ssize(last_episode_)) {
    last_episode_.resize(key + 1);
    first_.admit(key);
    every_.admit(key);
  }
  steps_.push_back({key, last_episode_[key] != episode_, reward});
  last_episode_[key] = episode_;
  if (steps_.size() == kMostSteps) settle(true);
}

void DirectSums::end() {
  settle(false);
  if (!claims_.empty()) claims_ = {};
  ++episode_;
}

void DirectSums::settle(bool goes_on) {
  constexpr double kNegligible = 1e-30;
  double later = 0;
  for (const Step& step : std::views::reverse(steps_)) {
    later = step.reward + (discount_ * later);
    ++every_.visits[step.key];
    every_.returns[step.key] += later;
    if (!step.is_first) continue;
    ++first_.visits[step.key];
    first_.returns[step.key] += later;
  }
  for (auto& [key, claim] : claims_) {
    first_.returns[key] += claim.first * later;
    every_.returns[key] += claim.every * later;
    const double fade = std::pow(discount_, steps_.size());
    claim = {claim.first * fade, claim.every * fade};
  }
  double weight = discount_;
  for (auto step = steps_.rbegin(); goes_on && step != steps_.rend() && weight > kNegligible;
       ++step) {
    Claim& claim = claims_[step->key];
    claim.every += weight;
    if (step->is_first) claim.first = weight;
    weight *= discount_;
  }
  steps_.clear();
}

double OnlineTd::value_of(int key) {
  if (key >= std::ssize(values_)) values_.resize(key + 1);
  return values_[key];
}

void OnlineTd::learn(double next_value) {
  if (eligibility_.entries().empty()) return;
  const double error =
      reward_ + (discount_ * next_value) - values_[eligibility_.entries().back().key];
  eligibility_.pay(discount_,
                   [&](int key, double weight) { values_[key] += step_ * error * weight; });
}

void OnlineTd::add(int key, double reward) {
  learn(value_of(key));
  eligibility_.fade_and_visit(lambda_, key, [](int /*earlier*/, double /*weight*/) {});
  reward_ = reward;
}

void OnlineTd::end() {
  learn(0);
  eligibility_.clear();
}

void OnlineTd::cut(int key) {
  learn(value_of(key));
  eligibility_.clear();
}

}  // namespace fogbench::markov
