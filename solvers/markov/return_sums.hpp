#pragma once

// What episodes of one policy say about the values of their states or observations, here *keys*.
// Memory grows with the keys, but not with the number or the length of the episodes.

#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

namespace fogbench::markov {

inline constexpr int kMaxKeys = 1 << 16;
inline constexpr std::size_t kMaxLinks = std::size_t{1} << 19;  // In one ReturnSums.

// Every method's values solve  visits[k] V[k] = returns[k] + Σ_j link(k, j) V[j].
class ReturnSums {
 public:
  // Makes room for keys up to this one.
  void admit(int key) {
    if (key >= std::ssize(visits)) grow(key);
  }

  double& link(int from, int to) {
    return (from | to) < kNearKeys ? near_[(to * kNearKeys) + from] : far_link(from, to);
  }

  template <class Visit>
  void for_each_link(Visit visit) const {
    for (int at = 0; at < std::ssize(near_); ++at) {
      if (near_[at] != 0) visit(at % kNearKeys, at / kNearKeys, near_[at]);
    }
    for (const auto& [pair, weight] : far_) visit(pair / kMaxKeys, pair % kMaxKeys, weight);
  }

  std::vector<double> visits;
  std::vector<double> returns;
  bool overflowed = false;  // It passed kMaxLinks, so its links mean nothing.

 private:
  static constexpr int kNearKeys = 128;  // A power of two.

  void grow(int key);
  double& far_link(int from, int to);

  std::vector<double> near_;
  std::unordered_map<std::uint32_t, double> far_;
};

// The keys that a reward is credited to, and by how much.
class Eligibility {
 public:
  struct Entry {
    int key;
    double weight;
  };

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  void clear() { entries_.clear(); }

  // Scales every weight, and then adds 1 to that of `key`. Calls lose(key, weight) with what each
  // has lost, which is all that it had if too little would be left.
  template <class Lose>
  void fade_and_visit(double scale, int key, Lose lose) {
    constexpr double kLeast = 1e-5;
    double own = 1;
    std::size_t kept = 0;
    for (const Entry entry : entries_) {
      const double left = scale * entry.weight < kLeast ? 0 : scale * entry.weight;
      lose(entry.key, entry.weight - left);
      if (entry.key == key) {
        own += left;
      } else if (left > 0) {
        entries_[kept++] = {entry.key, left};
      }
    }
    entries_.resize(kept);
    entries_.push_back({key, own});
  }

  // Calls credit(key, weight) for each, and then discounts it.
  template <class Credit>
  void pay(double discount, Credit credit) {
    for (Entry& entry : entries_) {
      credit(entry.key, entry.weight);
      entry.weight *= discount;
    }
  }

 private:
  std::vector<Entry> entries_;
};

// Batch TD(λ): the values at which TD(λ)'s updates over all the episodes cancel (Boyan, 2002).
// At λ = 0 the links are counted transitions, and the values are those of the counted model.
class TdSums {
 public:
  TdSums(double discount, double lambda) : discount_(discount), lambda_(lambda) {}

  void add(int key, double reward);
  void end() { eligibility_.clear(); }
  // Ends an episode that would have gone on from this key.
  void cut(int key);

  [[nodiscard]] const ReturnSums& sums() const { return sums_; }

 private:
  double discount_;
  double lambda_;
  Eligibility eligibility_;
  ReturnSums sums_;
};

// Direct evaluation: the returns that follow each episode's first visit to a key, and every visit.
class DirectSums {
 public:
  explicit DirectSums(double discount) : discount_(discount) {}

  void add(int key, double reward);
  void end();

  [[nodiscard]] const ReturnSums& first_visit() const { return first_; }
  [[nodiscard]] const ReturnSums& every_visit() const { return every_; }

 private:
  struct Step {
    int key;
    bool is_first;
    double reward;
  };
  struct Claim {
    double first = 0;
    double every = 0;
  };

  void settle(bool goes_on);

  double discount_;
  std::uint64_t episode_ = 1;
  std::vector<std::uint64_t> last_episode_;  // By key.
  std::vector<Step> steps_;                  // The latest of this episode.
  std::unordered_map<int, Claim> claims_;    // Of its earlier steps, on the return of the later.
  ReturnSums first_;
  ReturnSums every_;
};

// TD(λ) as it is taught: from zeros, one pass in order, with a fixed step and accumulating traces.
class OnlineTd {
 public:
  OnlineTd(double discount, double lambda, double step)
      : discount_(discount), lambda_(lambda), step_(step) {}

  void add(int key, double reward);
  void end();
  void cut(int key);

  [[nodiscard]] const std::vector<double>& values() const { return values_; }

 private:
  double value_of(int key);
  void learn(double next_value);

  double discount_;
  double lambda_;
  double step_;
  std::vector<double> values_;
  Eligibility eligibility_;  // Its last entry is the step that awaits its next key...
  double reward_ = 0;        // ...and this is that step's reward.
};

}  // namespace fogbench::markov
