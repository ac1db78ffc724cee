#pragma once

// The loop that BetaZero and GammaZero share. An iteration plays episodes, and then fits the
// network to the latest decisions.

#include <memory>

#include "fogbench/solvers/learning.hpp"
#include "fogbench/solvers/learnt/guidance/examples.hpp"

namespace fogbench::learnt {

// The options of that loop, after the method's own.
std::vector<OptionSpec> with_training_options(std::vector<OptionSpec> own);

// `make_source` is called for each thread, with a seed whose worlds no study meets. `model` is the
// largest that they play.
using MakeSource = std::function<std::unique_ptr<ExampleSource>(const Brain&, std::uint64_t seed)>;
Learnt train(std::string_view method, const Model& model, Options& options, const LearnSetup& setup,
             const MakeSource& make_source);

}  // namespace fogbench::learnt
