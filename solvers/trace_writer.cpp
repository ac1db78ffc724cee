#include <fmt/format.h>
#include <fmt/ranges.h>

#include <bit>
#include <cmath>
#include <iterator>
#include <nlohmann/json.hpp>

#include "fogbench/solvers/trace.hpp"

namespace fogbench {
namespace {

std::string json_string(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

// The shortest text that reads back the same. JSON has no infinity or NaN.
template <class Real>
std::string number_text(Real value) {
  return std::isfinite(value) ? fmt::to_string(value) : "null";
}

// A point or an exponent marks a float, so bits that are no finite float can go as an integer.
std::string float_text(Cell cell) {
  const auto value = std::bit_cast<float>(cell);
  if (!std::isfinite(value)) return fmt::to_string(cell);
  const std::string text = fmt::to_string(value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::string one_or_list(const std::vector<std::string>& items) {
  return items.size() == 1 ? items.front() : fmt::format("[{}]", fmt::join(items, ","));
}

std::string decision_text(const Decision& decision) {
  std::vector<std::string> root;
  root.reserve(decision.root.size());
  for (const ActionValue& tried : decision.root) {
    root.push_back(fmt::format(R"({{"action":{},"visits":{},"value":{}}})", tried.action,
                               tried.visits, number_text(static_cast<float>(tried.value))));
  }
  std::vector<std::string> measures;
  measures.reserve(decision.measures.size());
  for (const auto& [name, value] : decision.measures) {
    measures.push_back(json_string(name) + ':' + number_text(value));
  }
  return fmt::format(R"("root":[{}])", fmt::join(root, ",")) +
         (measures.empty() ? "" : fmt::format(R"(,"measures":{{{}}})", fmt::join(measures, ",")));
}

}  // namespace

std::string value_text(RowView value, const Space& space) {
  std::vector<std::string> items;
  for (const Cell cell : value) {
    items.push_back(items.empty() && space.discrete() ? fmt::to_string(cell) : float_text(cell));
  }
  return one_or_list(items);
}

std::string action_text(const Model& model, RowView action) {
  const Space& actions = model.info().actions;
  return actions.discrete() && action.front() == actions.count ? "ask" : model.action_name(action);
}

TraceWriter::TraceWriter(const Model& model, const World& world, TraceOrigin origin,
                         std::uint64_t episode)
    : model_(&model), world_(&world), origin_(std::move(origin)), episode_(episode) {}

void TraceWriter::add(const Decision& decision) {
  const ModelInfo& info = model_->info();
  const Evidence evidence = world_->evidence();
  std::vector<std::string> rewards;
  for (const float reward : world_->rewards()) rewards.push_back(number_text(reward));

  const auto out = std::back_inserter(lines_);
  fmt::format_to(
      out,
      R"({{"cell":{},"episode":{},"step":{},"state":[{}],"history":[{}],"action":{},)"
      R"("action_name":{},"observation":{},"reward":{},"next_state":[{}],)"
      R"("terminal":{},{})",
      origin_.cell, episode_, world_->steps() - 1, fmt::join(world_->previous_state(), ","),
      fmt::join(world_->previous_history(), ","), value_text(evidence.action, info.actions),
      json_string(action_text(*model_, evidence.action)),
      value_text(evidence.observation, info.observations), one_or_list(rewards),
      fmt::join(world_->state(), ","), world_->ended(), decision_text(decision));
  if (world_->steps() == 1) {
    fmt::format_to(out, R"(,"domain":{},"solver":{},"budget":{},"seed":{},"discount":{})",
                   json_string(origin_.domain), json_string(origin_.solver),
                   json_string(origin_.budget), origin_.seed, info.discount);
  }
  lines_ += "}\n";
}

}  // namespace fogbench
