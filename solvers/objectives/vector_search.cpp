#include "fogbench/solvers/objectives/vector_search.hpp"

#include <algorithm>

namespace fogbench::objectives {

std::vector<OptionSpec> vector_search_options() {
  std::vector<OptionSpec> specs = SearchSettings::options();
  const auto named = [&](std::string_view name) -> OptionSpec& {
    return *std::ranges::find(specs, name, &OptionSpec::name);
  };
  named("parallel") = choice_option("parallel", Auto(), {"none", "root"},
                                    "One thread, or a tree each; auto is root on several threads");
  named("leaf") = choice_option("leaf", Auto(), {"rollout"}, "What a leaf is worth");
  named("exploration").help = "The constant of the bonus, on objectives scaled from 0 to 1";
  return specs;
}

SearchSettings vector_search_settings(Options& options, const Model& model, int threads,
                                      double usual_exploration) {
  const bool several = threads > 1 || options.get<std::int64_t>("interleave") > 1;
  options.resolve<std::string>("parallel", several ? "root" : "none");
  options.resolve("exploration", usual_exploration);
  return SearchSettings::from(options, *model.unweighted(), threads);
}

}  // namespace fogbench::objectives
