#include "fogbench/solvers/vopp/settings.hpp"

#include <algorithm>
#include <cmath>

#include "fogbench/kernels/memory.hpp"
#include "fogbench/solvers/episode.hpp"
#include "fogbench/solvers/online/tree_search.hpp"

namespace fogbench::vopp {

std::vector<OptionSpec> Settings::options() {
  return {
      integer_option("batch", Auto(), 1, kWidestBatch,
                     "B, the simulations in an iteration; auto fits `iterations` in the budget"),
      integer_option("iterations", 9, 1, 10'000, "How many an automatic batch is sized for")
          .tuned(2, 200),
      real_option("eta", 2.0, 1e-6, 1e6, "Actions are drawn by exp(eta × preference)")
          .tuned_within(30),
      real_option("alpha", 0.5, 0, 1, "Iteration i goes 1 + beta × i^alpha levels deep")
          .tuned(0.25, 1),
      real_option("beta", 1.0, 0, 1000, "See alpha").tuned(0.25, 4),
      text_option("actions", "legal",
                  "The actions that a node has: those of one of the domain's policies, or `all`"),
      choice_option("luck", "shared", {"shared", "independent"},
                    "Whether a node's actions are tried on the same states and random numbers"),
      LeafEstimator::rollout_option(),
      LeafEstimator::leaf_option(),
      integer_option("depth", Auto(), 1, kMaxHorizon,
                     "Steps in a simulation, rollout included; auto is until the discount is 0.01"),
      real_option(
          "tolerance", 0.01, 0, 1,
          "A backup skips subtrees whose values move less than this over eta; 0 skips none"),
      integer_option("memory", Auto(), 1, Arena::kMaxBytes >> 20,
                     "Megabytes for the tree; auto is up to 1024 a thread")};
}

Settings Settings::from(Options& options, const Model& model, int threads) {
  const std::int64_t megabytes = options.resolve("memory", usual_megabytes(threads));
  require_memory(static_cast<double>(megabytes << 20), "a tree of this `memory`");
  const auto& actions = options.get<std::string>("actions");
  const double eta = options.get<double>("eta");
  return {.batch = options.is_auto("batch")
                       ? std::nullopt
                       : std::optional<std::size_t>(options.get<std::int64_t>("batch")),
          .iterations = static_cast<int>(options.get<std::int64_t>("iterations")),
          .depth_scale = options.get<double>("beta"),
          .depth_power = options.get<double>("alpha"),
          .depth = static_cast<int>(options.resolve("depth", useful_depth(model.info().discount))),
          .offered = actions == "all" ? std::nullopt : std::optional(model.policy(actions)),
          .shares_luck = options.get<std::string>("luck") == "shared",
          .preferences = {.sharpness = static_cast<float>(eta),
                          .tolerance = static_cast<float>(options.get<double>("tolerance") / eta)},
          .leaves = LeafEstimator::settings_from(options, model),
          .tree_bytes = static_cast<std::size_t>(megabytes << 20),
          .threads = threads};
}

int Settings::levels(int iteration, int limit) const {
  return static_cast<int>(
      std::min<double>(1 + std::floor(depth_scale * std::pow(iteration, depth_power)), limit));
}

}  // namespace fogbench::vopp
