#include "fogbench/solvers/learnt/trained_solver.hpp"

#include <fmt/format.h>

namespace fogbench::learnt {

std::vector<OptionSpec> with_file_options(std::string_view method, std::vector<OptionSpec> own) {
  own.insert(own.begin(),
             {text_option("file", "", fmt::format("What `learn {}` saved", method)),
              text_option("checksum", Auto(),
                          "The file's, which tells results from other weights apart")});
  return own;
}

OptionSpec transfer_option() {
  return choice_option("transfer", "no", {"no", "yes"},
                       "Accepts a file trained on other rules or another layout of the same size");
}

void need_a_file(SolverEntry& entry, const Options& options) {
  entry.needs.learnt_file = options.get<std::string>("file").empty();
}

WeightsFile open_weights(Options& options, std::string_view method) {
  WeightsFile file(options.get<std::string>("file"), method);
  if (const auto& wanted = options.resolve("checksum", file.checksum());
      wanted != file.checksum()) {
    file.refuse(fmt::format("has the checksum {}, not {}", file.checksum(), wanted));
  }
  return file;
}

void add_training_cost(const Curves& curves, const Situation& situation, Decision& decision) {
  if (situation.observation.empty()) {
    decision.measures["training_cpu_seconds"] = curves.last().cpu_seconds;
  }
}

}  // namespace fogbench::learnt
