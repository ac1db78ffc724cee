#include "fogbench/solvers/objectives/findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace fogbench::objectives {

OptionSpec reference_option() {
  return text_option("reference", Auto(),
                     "Where hypervolume is measured from, such as 0/-25; auto is the domain's");
}

Value read_reference(Options& options, const Model& model) {
  const std::vector<Objective>& parts = model.info().reward_parts;
  std::vector<double> lowest(parts.size());
  std::ranges::transform(parts, lowest.begin(),
                         [](const Objective& part) { return part.returns.lowest; });
  const std::string& text =
      options.resolve("reference", fmt::format("{:.10g}", fmt::join(lowest, "/")));
  return value_of<double>(read_by_objective("reference", text, parts));
}

void describe_front(Front front, const Value& reference, const Model& model, Solution& solution) {
  const std::vector<Objective>& parts = model.info().reward_parts;
  const auto numbers = [&](const Value& value) {
    return std::vector(value.begin(), value.begin() + parts.size());
  };
  std::vector<std::string> names(parts.size());
  std::ranges::transform(parts, names.begin(), &Objective::name);
  std::ranges::sort(front, std::greater());
  std::vector<std::vector<double>> vectors;
  solution.table = {names};
  for (const Value& value : front) {
    vectors.push_back(numbers(value));
    std::vector<std::string>& row = solution.table.emplace_back();
    for (const double part : vectors.back()) row.push_back(fmt::format("{:.4f}", part));
  }
  solution.figures.insert(
      solution.figures.end(),
      {{"discount", model.info().discount},
       {"hypervolume", hypervolume(front, reference, parts.size())},
       {"hypervolume_from", fmt::format("{:g}", fmt::join(numbers(reference), "/"))},
       {"expected_utility", expected_utility(front, parts.size())},
       {"objectives", names},
       {"weights", weights_of(model)},
       {"reference", numbers(reference)},
       {"front", vectors}});
  solution.plot = "front";
}

}  // namespace fogbench::objectives
