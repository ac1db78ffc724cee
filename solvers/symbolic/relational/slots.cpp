#include "fogbench/solvers/symbolic/relational/slots.hpp"

#include <algorithm>
#include <boost/random/discrete_distribution.hpp>
#include <boost/random/normal_distribution.hpp>
#include <cmath>

namespace fogbench::symbolic {

Slots::Slots(const Vocabulary& vocabulary) : vocabulary_(&vocabulary) {
  const auto is_aimed = [](const Verb& verb) { return !verb.first_action; };
  const bool aimed = std::ranges::any_of(vocabulary.verbs, is_aimed);
  for (std::size_t verb = 0; verb < vocabulary.verbs.size(); ++verb) {
    if (is_aimed(vocabulary.verbs[verb]) == aimed) add({verb, vocabulary.verbs[verb].arguments});
  }
}

void Slots::add(const Rule& rule) {
  const auto is_same = [&](const Slot& slot) {
    return slot.rule.verb == rule.verb && std::ranges::is_permutation(slot.rule.body, rule.body);
  };
  if (slots_.size() == kMostRules || std::ranges::any_of(slots_, is_same)) return;
  const std::optional<std::size_t> distance = vocabulary_->verbs[rule.verb].distance;
  const std::size_t variants = 1 + (distance ? vocabulary_->predicates[*distance].marks.size() : 0);
  slots_.push_back({rule, std::vector(variants, 1 / static_cast<double>(variants))});
}

void Slots::mutate(const PreGoals& pregoals) {
  constexpr std::size_t kMostFacts = 4;
  const std::vector<Slot> before = slots_;
  for (const Slot& slot : before) {
    const Rule& parent = slot.rule;
    for (const std::vector<Literal>& facts : pregoals.of(parent.verb)) {
      const auto has = [](const std::vector<Literal>& list) {
        return [&list](const Literal& fact) { return std::ranges::contains(list, fact); };
      };
      if (parent.body.size() == kMostFacts || !std::ranges::all_of(parent.body, has(facts)))
        continue;
      for (const Literal& fact : facts) {
        Rule child = parent;
        child.body.push_back(fact);
        if (!has(parent.body)(fact)) add(child);
      }
    }
  }
}

Sample Slots::in_order(std::vector<std::pair<double, Sample::Origin>> placed) const {
  std::ranges::stable_sort(placed, {}, [](const auto& each) { return each.first; });
  Sample sample;
  for (const auto& [position, origin] : placed) {
    const Slot& slot = slots_[origin.slot];
    sample.origins.push_back(origin);
    Rule& rule = sample.rules.emplace_back(slot.rule);
    if (origin.variant + 1 == slot.variants.size()) continue;
    const std::size_t distance = *vocabulary_->verbs[rule.verb].distance;
    rule.body.push_back({distance,
                         {},
                         -Literal::kUnbounded,
                         vocabulary_->predicates[distance].marks[origin.variant]});
  }
  return sample;
}

Sample Slots::draw(Stream stream) const {
  constexpr double kLeastSpread = 0.05;
  StreamEngine engine(stream);
  std::vector<std::pair<double, Sample::Origin>> placed;
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    const Slot& slot = slots_[index];
    if (Stream(engine()).unit() >= slot.use) continue;
    // A slot that is seldom used has yet to find its place.
    const double spread = std::max(0.5 * (1 - slot.use), kLeastSpread);
    const double position = boost::random::normal_distribution<>(slot.position, spread)(engine);
    placed.push_back(
        {position,
         {index, boost::random::discrete_distribution<std::size_t>(slot.variants)(engine)}});
  }
  return in_order(placed);
}

Sample Slots::mode() const {
  std::vector<std::pair<double, Sample::Origin>> placed;
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    const Slot& slot = slots_[index];
    const std::size_t variant = std::ranges::max_element(slot.variants) - slot.variants.begin();
    if (slot.use >= 0.5) placed.push_back({slot.position, {index, variant}});
  }
  return in_order(placed);
}

std::vector<Rule> Slots::all_rules() const {
  std::vector<std::pair<double, Sample::Origin>> placed;
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    for (std::size_t variant = 0; variant < slots_[slot].variants.size(); ++variant) {
      placed.push_back({0, {slot, variant}});
    }
  }
  return in_order(placed).rules;
}

void Slots::update(std::span<const Sample> elite) {
  constexpr double kStep = 0.6;
  constexpr double kFloor = 0.03;  // So that what was dropped early can come back.
  if (elite.empty()) return;
  std::vector<Slot> sums = slots_;
  for (Slot& sum : sums) sum = {{}, std::vector<double>(sum.variants.size()), 0, 0};
  for (const Sample& sample : elite) {
    double rank = 0.5;
    for (std::size_t index = 0; index < sample.origins.size(); ++index) {
      if (!sample.fired[index]) continue;
      Slot& sum = sums[sample.origins[index].slot];
      ++sum.use;
      ++sum.variants[sample.origins[index].variant];
      sum.position += rank++ / static_cast<double>(sample.fired.count());
    }
  }
  for (std::size_t index = 0; index < slots_.size(); ++index) {
    Slot& slot = slots_[index];
    const Slot& sum = sums[index];
    slot.use = std::clamp(std::lerp(slot.use, sum.use / static_cast<double>(elite.size()), kStep),
                          kFloor, 1 - kFloor);
    if (sum.use == 0) continue;
    slot.position = std::lerp(slot.position, sum.position / sum.use, kStep);
    for (std::size_t variant = 0; variant < slot.variants.size(); ++variant) {
      slot.variants[variant] = std::max(
          std::lerp(slot.variants[variant], sum.variants[variant] / sum.use, kStep), kFloor);
    }
  }
}

}  // namespace fogbench::symbolic
