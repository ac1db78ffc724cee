#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "fogbench/solvers/learnt/curves.hpp"
#include "fogbench/solvers/learnt/guidance/guide.hpp"
#include "fogbench/solvers/learnt/network.hpp"
#include "fogbench/solvers/learnt/summary.hpp"

namespace fogbench::learnt {

inline constexpr std::string_view kBetaZero = "betazero";
inline constexpr std::string_view kGammaZero = "gammazero";

// All that is learnt about a domain, and that its file holds. BetaZero's network reads a summary of
// a belief, and serves one layout. GammaZero's reads its graph, and serves every size.
struct Brain {
  static constexpr std::int64_t kWidest = 1024;

  // Adds one belief, of `particles` equally weighted states. One thread uses it at a time.
  using Reader = std::function<void(ConstColumns states, ConstColumns history, Graphs& beliefs)>;

  std::optional<Summary> summary = std::nullopt;  // BetaZero's.
  std::vector<float> domain = {};  // Its behaviour for BetaZero, and its signature for GammaZero.
  std::size_t width = 0;
  std::size_t particles = 0;  // In the beliefs that it was trained on.
  // A value is the mean plus the deviation times the network's output.
  float value_mean = 0;
  float value_deviation = 1;
  Curves curves = {};
  std::unique_ptr<Appraiser> network = nullptr;

  // Each resolves the option `particles`. Loading refuses a file for another domain.
  static Brain untrained(std::string_view method, const Model& model, Options& options,
                         std::uint64_t seed);
  static Brain load(const WeightsFile& file, std::string_view method, const Model& model,
                    Options& options);
  [[nodiscard]] std::string bytes() const;

  // The brain and the model outlive these.
  [[nodiscard]] Reader reader(const Model& model) const;
  [[nodiscard]] std::shared_ptr<Guide> guide(const Model& model) const;

  // Sizes `appraisal`, and fills it in.
  void appraise(const Graphs& beliefs, std::size_t actions, Appraisal& appraisal) const;

 private:
  [[nodiscard]] Appraiser::Shape shape(const Model& model) const;
};

}  // namespace fogbench::learnt
