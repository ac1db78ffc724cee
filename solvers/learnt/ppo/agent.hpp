#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "fogbench/solvers/learnt/curves.hpp"
#include "fogbench/solvers/learnt/network.hpp"
#include "fogbench/solvers/learnt/summary.hpp"

namespace fogbench::learnt {

inline constexpr std::string_view kPpo = "ppo";

// All that PPO learns, and that its file holds. It keeps no belief: at each step it is shown the
// visible part of the state, the last observation and the last action.
struct Agent {
  static constexpr std::int64_t kWidest = 1024;
  static constexpr float kBarred = -1e9F;

  Summary senses;
  std::vector<float> behaviour;
  ActorCritic::Shape shape = {};
  float return_scale = 0;  // Rewards are divided by it; 0 until it is known.
  Curves curves = {};
  std::unique_ptr<ActorCritic> network = nullptr;

  static Agent untrained(const Model& model, const Options& options, std::uint64_t seed);
  // Refuses a file for another domain.
  static Agent load(const WeightsFile& file, const Model& model, const Options& options);
  [[nodiscard]] std::string bytes() const;

  // Appends a row of inputs. `seen` is the visible part and then the observation. At an episode's
  // start that is zeros, and there is no last action.
  void perceive(ConstColumns seen, std::optional<Cell> last_action,
                std::vector<float>& inputs) const;
};

struct Drawn {
  Cell action = 0;
  float log_chance = 0;
};
// By the softmax of the logits, which it overwrites. `unit` is uniform in [0, 1).
Drawn draw_action(std::span<float> logits, double unit);

}  // namespace fogbench::learnt
