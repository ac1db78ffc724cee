#include "fogbench/bench/cli/findings.hpp"

#include <atomic>
#include <csignal>
#include <nlohmann/json.hpp>

#include "fogbench/bench/cli/command.hpp"

namespace fogbench {
namespace {

std::atomic<bool> was_interrupted = false;

}  // namespace

void stop_at_interrupt() {
  struct sigaction action = {};
  action.sa_handler = [](int /*signal*/) { was_interrupted = true; };
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
}

bool interrupted() { return was_interrupted; }

void add_figures(const Figures& figures, Json& result) {
  for (const auto& [name, figure] : figures) {
    result[name] = std::visit([](const auto& held) { return Json(held); }, figure);
  }
}

std::string findings_text(const Json& result, const TextRows& rows) {
  Json single = Json::object();
  for (const auto& [name, value] : result.items()) {
    if (!value.is_array()) single[name] = value;
  }
  if (rows.empty()) return Output::table_of(single);
  Table table({}, rows.front().size());
  for (const auto& row : rows) table.add(row);
  return Output::table_of(single) + '\n' + table.text();
}

}  // namespace fogbench
