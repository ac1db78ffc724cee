#pragma once

// Policy evaluation from episodes, by four methods at once.

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <string_view>
#include <vector>

#include "fogbench/solvers/markov/return_sums.hpp"

namespace fogbench::markov {

enum Method : std::uint8_t { kFirstVisit, kEveryVisit, kTd, kModelBased };
inline constexpr std::array<std::string_view, 4> kMethodNames = {"first_visit", "every_visit", "td",
                                                                 "model_based"};

// What is valued.
enum class Over : std::uint8_t { kObservations, kStates };

// Episodes are dealt among this many batches, whose spread gives the intervals.
inline constexpr int kBatches = 32;

// Some of the episodes. One thread at a time may add to it.
class alignas(64) Batch {
 public:
  Batch(double discount, double lambda)
      : direct_(discount), td_(discount, lambda), counted_(discount, 0) {}

  void add(int key, double reward) {
    direct_.add(key, reward);
    td_.add(key, reward);
    counted_.add(key, reward);
  }
  void end() {
    direct_.end();
    td_.end();
    counted_.end();
  }
  // Ends an episode that would have gone on from this key. Direct returns stop short there.
  void cut(int key) {
    direct_.end();
    td_.cut(key);
    counted_.cut(key);
  }

  [[nodiscard]] const ReturnSums& sums(Method method) const;

 private:
  DirectSums direct_;
  TdSums td_;
  TdSums counted_;
};

// What the episodes do not determine is NaN.
struct ValueEstimate {
  static constexpr double kUnknown = std::numeric_limits<double>::quiet_NaN();

  double visits = 0;
  double value = kUnknown;
  double standard_error = kUnknown;
  double reach = kUnknown;  // Half the width of the 95% interval.
};

// Whether the method passed kMaxLinks in some batch, and so has no values.
bool overflowed(std::span<const Batch> batches, Method method);

// The value of each key from all the batches together. Its error is found from how far each batch
// pulls it, to first order, and its interval is Student's over the batches that visit the key.
std::vector<ValueEstimate> estimate_values(std::span<const Batch> batches, Method method, int keys);

}  // namespace fogbench::markov
