#include "fogbench/solvers/symbolic/macros/rule_search.hpp"

#include <algorithm>
#include <bit>
#include <numeric>
#include <span>
#include <string_view>
#include <unordered_map>

#include "fogbench/kernels/memory.hpp"

namespace fogbench::symbolic {
namespace {

using Bitset = std::vector<std::uint64_t>;
using BitsView = std::span<const std::uint64_t>;

std::int64_t count_in_either(BitsView one, BitsView other) {
  return std::transform_reduce(
      one.begin(), one.end(), other.begin(), std::int64_t{0}, std::plus(),
      [](std::uint64_t a, std::uint64_t b) { return std::popcount(a | b); });
}

struct Candidate : FoundRule {
  Bitset fires;

  [[nodiscard]] std::int64_t length() const { return std::ssize(atoms) + 1; }
};

class Search {
 public:
  Search(const Task& task, const SearchLimits& limits)
      : task_(&task),
        limits_(&limits),
        required_(static_cast<std::int64_t>(task.required())),
        best_{.rules = {}, .cost = limits.weight * required_} {}

  FoundRules run() {
    std::vector<std::size_t> atoms;
    enumerate(atoms, Bitset(task_->objects() * task_->words(), ~std::uint64_t{0}));
    by_fires_.clear();
    // A rule's own mistakes stay in any set.
    std::erase_if(candidates_, [&](const Candidate& rule) {
      return rule.length() + rule.mistaken > best_.cost;
    });
    std::ranges::stable_sort(candidates_, {}, &Candidate::mistaken);
    for (const Candidate& candidate : candidates_) {
      most_covered_.push_back(
          std::max(candidate.covered, most_covered_.empty() ? 0 : most_covered_.back()));
    }
    // The best of each size is a bound for the next.
    for (std::size_t size = 2; size <= limits_->rules; ++size) {
      extend({.fires = Bitset(task_->words())}, candidates_.size(), size);
    }
    return best_;
  }

 private:
  struct Partial {
    std::vector<const Candidate*> rules = {};
    Bitset fires = {};
    std::int64_t length = 0;
    std::int64_t covered = 0;
    std::int64_t mistaken = 0;
  };

  [[nodiscard]] BitsView required_part(const Bitset& bits) const {
    return BitsView(bits).first(task_->required_words());
  }
  [[nodiscard]] BitsView forbidden_part(const Bitset& bits) const {
    return BitsView(bits).subspan(task_->required_words());
  }
  [[nodiscard]] std::int64_t cost(std::int64_t length, std::int64_t covered,
                                  std::int64_t mistaken) const {
    return length + mistaken + (limits_->weight * std::max<std::int64_t>(required_ - covered, 0));
  }

  bool goes_on() {
    constexpr std::uint64_t kStepsBetweenAsking = 256;
    best_.optimal = best_.optimal && (++steps_ % kStepsBetweenAsking != 0 || limits_->goes_on());
    return best_.optimal;
  }

  // Lists every conjunction that starts with these atoms, and could save more than its length.
  void enumerate(std::vector<std::size_t>& atoms, const Bitset& holding) {
    const std::size_t words = task_->words();
    Bitset narrowed(holding.size());
    for (std::size_t atom = atoms.empty() ? 0 : atoms.back() + 1;
         atom < task_->atoms() && goes_on(); ++atom) {
      std::transform(holding.begin(), holding.end(), task_->holds(atom), narrowed.begin(),
                     std::bit_and());
      if (!atoms.empty() && narrowed == holding) continue;
      Bitset fires(words);
      for (std::size_t object = 0; object < task_->objects(); ++object) {
        std::transform(fires.begin(), fires.end(), &narrowed[object * words], fires.begin(),
                       std::bit_or());
      }
      const std::int64_t covered = count_in_either(required_part(fires), required_part(fires));
      if (limits_->weight * covered <= std::ssize(atoms) + 2) continue;
      atoms.push_back(atom);
      const std::int64_t mistaken = count_in_either(forbidden_part(fires), forbidden_part(fires));
      keep({{atoms, covered, mistaken}, std::move(fires)});
      if (atoms.size() < limits_->atoms_each) enumerate(atoms, narrowed);
      atoms.pop_back();
    }
  }

  // Of rules that fire alike, only the shortest is kept.
  void keep(Candidate candidate) {
    const std::int64_t alone = cost(candidate.length(), candidate.covered, candidate.mistaken);
    if (alone < best_.cost) best_ = {{static_cast<const FoundRule&>(candidate)}, alone};
    if (limits_->rules == 1 || candidate.length() + candidate.mistaken > best_.cost) return;
    const std::string_view bytes(reinterpret_cast<const char*>(candidate.fires.data()),
                                 candidate.fires.size() * sizeof(std::uint64_t));
    const auto [place, is_new] = by_fires_.try_emplace(bytes, candidates_.size());
    if (is_new) {
      candidates_.push_back(std::move(candidate));  // Its bits stay where the key sees them.
      if (candidates_.size() % 4096 == 0) {
        require_memory(static_cast<double>(candidates_.size() * (bytes.size() + 160)),
                       "the candidate rules of so many `conditions` and examples");
      }
    } else if (Candidate& kept = candidates_[place->second]; candidate.length() < kept.length()) {
      kept.atoms = candidate.atoms;
    }
  }

  // Adds `more` rules from before `end`. They come in falling order of their mistakes, so the first
  // one sets most of the cost, and only careful rules, which cover little, can follow a careful
  // one.
  void extend(const Partial& set, std::size_t end, std::size_t more) {
    constexpr std::int64_t kShortest = 2;
    const auto later = static_cast<std::int64_t>(more - 1);
    for (std::size_t index = end; index-- > more - 1;) {
      const Candidate& rule = candidates_[index];
      const std::int64_t hoped = later * most_covered_[index];
      if (cost(set.length + (kShortest * (later + 1)), set.covered + most_covered_[index] + hoped,
               set.mistaken) >= best_.cost) {
        return;
      }
      const std::int64_t length = set.length + rule.length();
      const auto beaten = [&](std::int64_t covered, std::int64_t mistaken) {
        return cost(length + (kShortest * later), covered + hoped, mistaken) >= best_.cost;
      };
      const std::int64_t least_mistaken = std::max(set.mistaken, rule.mistaken);
      if (beaten(set.covered + rule.covered, least_mistaken)) continue;
      const std::int64_t covered =
          count_in_either(required_part(set.fires), required_part(rule.fires));
      if (limits_->weight * (covered - set.covered) <= rule.length() ||
          beaten(covered, least_mistaken))
        continue;
      if (!goes_on()) return;
      const std::int64_t mistaken =
          count_in_either(forbidden_part(set.fires), forbidden_part(rule.fires));
      if (beaten(covered, mistaken)) continue;

      Partial larger{set.rules, set.fires, length, covered, mistaken};
      larger.rules.push_back(&rule);
      std::ranges::transform(set.fires, rule.fires, larger.fires.begin(), std::bit_or());
      if (more > 1) {
        extend(larger, index, more - 1);
        continue;
      }
      best_ = {{}, cost(length, covered, mistaken)};
      for (const FoundRule* const each : larger.rules) best_.rules.push_back(*each);
    }
  }

  const Task* task_;
  const SearchLimits* limits_;
  std::int64_t required_;
  FoundRules best_;
  std::vector<Candidate> candidates_;
  std::unordered_map<std::string_view, std::size_t> by_fires_;
  std::vector<std::int64_t> most_covered_;  // By any candidate up to each one.
  std::uint64_t steps_ = 0;
};

}  // namespace

Task::Task(std::size_t atoms, std::size_t objects, std::size_t required, std::size_t forbidden)
    : atoms_(atoms),
      objects_(objects),
      required_(required),
      forbidden_(forbidden),
      bits_((atoms * objects * words()) + 1) {}

void Task::set(std::size_t atom, std::size_t object, bool required, std::size_t row) {
  const std::size_t word = (required ? 0 : required_words()) + (row / 64);
  bits_[(((atom * objects_) + object) * words()) + word] |= std::uint64_t{1} << (row % 64);
}

FoundRules search_rules(const Task& task, const SearchLimits& limits) {
  return Search(task, limits).run();
}

}  // namespace fogbench::symbolic
