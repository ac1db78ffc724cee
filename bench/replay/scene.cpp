#include "fogbench/bench/replay/scene.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "fogbench/bench/report/cells.hpp"
#include "fogbench/bench/study/text.hpp"
#include "fogbench/domains/tabular/tabulation.hpp"
#include "fogbench/solvers/trace.hpp"

namespace fogbench {
namespace {

constexpr std::size_t kMostActionsShown = 16;

// From the best value down. The chosen action is shown wherever it comes.
std::string root_table(const Json& step) {
  std::vector<Json> root = step["root"];
  std::ranges::stable_sort(root, std::greater(), [](const Json& tried) {
    const double value = number_in(tried, "value");
    return std::isnan(value) ? -HUGE_VAL : value;
  });
  Table table({"  action", "visits", "value"}, 1);
  std::size_t hidden = 0;
  for (std::size_t place = 0; place < root.size(); ++place) {
    const bool chosen = root[place]["action"] == step["action"];
    if (place >= kMostActionsShown && !chosen) {
      ++hidden;
      continue;
    }
    table.add({(chosen ? "> " : "  ") + text_in(root[place], "action"),
               to_line(root[place]["visits"]), fixed_text(number_in(root[place], "value"), 3)});
  }
  return table.text() + (hidden > 0 ? fmt::format("  and {} more\n", hidden) : "");
}

}  // namespace

Scenes::Scenes(const Model& model, bool from_file)
    : model_(&model), names_(from_file ? &model.tabulation() : nullptr) {}

std::string Scenes::picture(RowView state) const {
  std::string drawn;
  std::istringstream lines(model_->picture(state));
  for (std::string line; std::getline(lines, line);) drawn += printable(line) + '\n';
  if (!drawn.empty()) return drawn;
  if (names_ == nullptr || names_->dynamics().state_names.empty()) {
    return fmt::format("state {}\n", fmt::join(state, " "));
  }
  Cell index = 0;
  names_->rows().find(repeated(state), &index, 1);
  return "state " + printable(names_->dynamics().state_names.at(index)) + '\n';
}

Json Scenes::step(const Episode& episode, const Decision& decision) const {
  const World& world = episode.world();
  const RowView seen = world.evidence().observation;
  const bool named =
      names_ != nullptr && seen.front() < names_->dynamics().observation_names.size();
  Json root = Json::array();
  for (const ActionValue& tried : decision.root) {
    root.push_back({{"action", action_text(*model_, RowView(&tried.action, 1))},
                    {"visits", tried.visits},
                    {"value", tried.value}});
  }
  return {{"step", episode.result().steps - 1},
          {"picture", picture(world.previous_state())},
          {"root", root},
          {"action", action_text(*model_, decision.action)},
          {"observation", named ? names_->dynamics().observation_names[seen.front()]
                                : value_text(seen, model_->info().observations)},
          {"reward", world.rewards().front()},
          {"discounted_return", episode.result().discounted_return}};
}

std::string Scenes::text(const Json& step) {
  return fmt::format("\nStep {}\n{}{}{}: observation {}, reward {:.6g}, return so far {:.6g}\n",
                     to_line(step["step"]), text_in(step, "picture"),
                     step["root"].empty() ? "" : root_table(step),
                     printable(text_in(step, "action")), printable(text_in(step, "observation")),
                     number_in(step, "reward"), number_in(step, "discounted_return"));
}

}  // namespace fogbench
