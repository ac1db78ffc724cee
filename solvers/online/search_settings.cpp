// The options of tree search, and their defaults.

#include <fmt/format.h>

#include <bit>
#include <cmath>
#include <ranges>
#include <thread>

#include "fogbench/kernels/error.hpp"
#include "fogbench/kernels/memory.hpp"
#include "fogbench/solvers/episode.hpp"
#include "fogbench/solvers/online/tree_search.hpp"

namespace fogbench {
namespace {

constexpr std::array<std::string_view, 5> kParallelNames = {"none", "root", "tree", "locked",
                                                            "leaf"};
constexpr std::int64_t kMegabyte = 1 << 20;

double usual_exploration(const ModelInfo& info) {
  if (info.exploration) return *info.exploration;
  return info.rewards ? info.rewards->highest - info.rewards->lowest : 1;
}

void read_scheme(Options& options, int threads, SearchSettings& settings) {
  const auto interleaved = static_cast<int>(options.get<std::int64_t>("interleave"));
  const std::string& name =
      options.resolve<std::string>("parallel", threads > 1 || interleaved > 1 ? "tree" : "none");
  settings.parallel =
      static_cast<Parallel>(std::ranges::find(kParallelNames, name) - kParallelNames.begin());
  const bool one_worker =
      settings.parallel == Parallel::kNone || settings.parallel == Parallel::kLeaf;
  if (interleaved > 1 && (one_worker || threads > 1)) {
    throw UsageError("interleave goes with one thread, and parallel=root, tree or locked");
  }
  settings.threads = settings.parallel == Parallel::kNone ? 1 : threads;
  settings.workers = one_worker ? 1 : std::max(threads, interleaved);
}

}  // namespace

std::int64_t useful_depth(double discount) {
  const double depth = discount < 1 ? std::ceil(std::log(0.01) / std::log(discount)) : kMaxHorizon;
  return static_cast<std::int64_t>(std::clamp<double>(depth, 1, kMaxHorizon));
}

std::int64_t usual_megabytes(int threads) {
  const auto cores = std::max<std::int64_t>({std::thread::hardware_concurrency(), threads});
  const auto fair = static_cast<std::int64_t>(machine_bytes()) / 2 / kMegabyte / cores;
  return std::min<std::int64_t>(threads * std::clamp<std::int64_t>(fair, 1, 1024),
                                Arena::kMaxBytes / kMegabyte);
}

std::vector<OptionSpec> SearchSettings::options() {
  return {
      choice_option("parallel", Auto(), {kParallelNames.begin(), kParallelNames.end()},
                    "One thread; a tree each; one lock-free tree; one tree with a lock in each "
                    "node; or rollouts in parallel. Auto is tree on several threads"),
      integer_option("batch", 64, 1, kWidestWave,
                     "Simulations that a worker carries at once; 1 is the textbook algorithm"),
      LeafEstimator::rollout_option(),
      LeafEstimator::leaf_option(),
      real_option("exploration", Auto(), 0, 1e9,
                  "The UCB constant; auto is the domain's, or else its range of rewards")
          .tuned_within(10),
      integer_option("depth", Auto(), 1, kMaxHorizon,
                     "Steps in a simulation, rollout included; auto is the domain's, or else until "
                     "the discount is 0.01")
          .tuned_within(4),
      integer_option("patience", Auto(), 0, Budget::kMaxSimulations,
                     "Visits that a node needs before it tries actions that the rollout policy "
                     "would not; auto is the domain's")
          .tuned(1, 65536),
      integer_option(
          "expand_after", Auto(), 0, 32,
          "Visits that an action needs before it has children; auto is the domain's, or else 1")
          .tuned(1, 32),
      integer_option("memory", Auto(), 1, Arena::kMaxBytes / kMegabyte,
                     "Megabytes for the trees; auto is up to 1024 a thread"),
      integer_option("interleave", 1, 1, kMaxThreads,
                     "Simulates this many workers by taking their waves in turn on one thread")};
}

SearchSettings SearchSettings::from(Options& options, const Model& model, int threads) {
  const ModelInfo& info = model.info();
  SearchSettings settings;
  read_scheme(options, threads, settings);
  settings.batch = options.get<std::int64_t>("batch");
  settings.depth = static_cast<int>(options.resolve("depth", useful_depth(info.discount)));
  settings.tree_bytes = kMegabyte * options.resolve("memory", usual_megabytes(settings.threads));
  require_memory(static_cast<double>(settings.tree_bytes), "a tree of this `memory`");

  settings.leaves = LeafEstimator::settings_from(options, model);

  ClimbSettings& climb = settings.climb;
  climb.exploration = static_cast<float>(options.resolve("exploration", usual_exploration(info)));
  // A search that chooses by a prior leaves these two out.
  if (std::ranges::contains(options.values() | std::views::keys, "patience")) {
    settings.patience = static_cast<float>(options.resolve("patience", info.patience));
    climb.expand_after = options.resolve<std::int64_t>("expand_after", 1);
  }
  if (settings.batch > 1 && settings.sharing() != Sharing::kLocked) {
    climb.longest_lease = 16 * settings.batch;
  }
  // What all workers hold on lease at one node should stay a small share of its visits.
  climb.lease_shift += std::bit_width(static_cast<unsigned>(settings.workers - 1) / 2) *
                       (settings.sharing() == Sharing::kLockFree ? 1 : 0);
  return settings;
}

Sharing SearchSettings::sharing() const {
  if (parallel == Parallel::kLocked) return Sharing::kLocked;
  return parallel == Parallel::kTree ? Sharing::kLockFree : Sharing::kPrivate;
}

}  // namespace fogbench
