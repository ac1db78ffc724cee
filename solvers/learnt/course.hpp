#pragma once

// What every training of a network has: a budget, progress, checkpoints and curves.

#include <ctime>
#include <functional>
#include <string>

#include "fogbench/kernels/team.hpp"
#include "fogbench/solvers/learn_meter.hpp"
#include "fogbench/solvers/learnt/curves.hpp"
#include "fogbench/solvers/learnt/network.hpp"

namespace fogbench::learnt {

// For an option that a resumed training cannot change. Refuses the file if it was given otherwise.
void require_kept(const WeightsFile& file, Options& options, std::string_view name,
                  const OptionValue& kept);

class Course : public LearnMeter {
 public:
  // The setup and the curves outlive it.
  Course(const LearnSetup& setup, const Options& options, Curves& curves);
  static OptionSpec checkpoint_option();

  // Ends an iteration of this many episodes. The losses are the means of its descents.
  void record(std::uint64_t episodes, double mean_return);

  // One step along the mean of a gradient from each of `shards`, cut to `longest` if it is longer.
  void descend(Network& network, Team& team, std::size_t shards,
               const std::function<Gradient(std::size_t shard)>& gradient, double rate,
               double longest);

  // Calls `iterate` until the budget is spent. `bytes` gives the file as it stands.
  Learnt run(const std::function<void()>& iterate, const std::function<std::string()>& bytes);

 private:
  const LearnSetup* setup_;
  Curves* curves_;
  double checkpoint_seconds_;
  std::clock_t cpu_mark_ = std::clock();
  Losses losses_;
  int descents_ = 0;
};

}  // namespace fogbench::learnt
