#include "fogbench/bench/report/sweeps.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "fogbench/bench/report/cells.hpp"

namespace fogbench {
namespace {

constexpr std::array kParts = {"domain", "solver", "belief"};

struct Swept {
  std::string part;
  std::string option;

  auto operator<=>(const Swept&) const = default;
};

// The options that the cell's text for this part sets, with their resolved values.
std::map<std::string, const Json*> written_options(const Json& cell, const std::string& part) {
  std::map<std::string, const Json*> written;
  if (!cell.at(part).is_string()) return written;
  const Json& resolved = cell.at("resolved").at(part).at("options");
  const std::string text = text_in(cell, part.c_str());
  std::vector<std::string> assignments;
  boost::split(assignments, Spec(text).options, [](char letter) { return letter == ','; });
  for (const std::string& assignment : assignments) {
    const std::string key = boost::trim_copy(assignment.substr(0, assignment.find('=')));
    if (resolved.contains(key)) written[key] = &resolved[key];
  }
  return written;
}

// The part's text in one spelling, without the swept option.
std::string text_without(const Json& cell, const std::string& part, const Swept& swept) {
  const std::string name = text_in(cell.at("resolved").at(part), "name");
  if (part == "domain" && name == "file") return text_in(cell, "domain");
  std::vector<std::string> kept;
  for (const auto& [key, value] : written_options(cell, part)) {
    if (Swept{part, key} == swept) continue;
    kept.push_back(key + '=' + (value->is_string() ? value->get<std::string>() : to_line(*value)));
  }
  return fmt::format("{}{}{}", name, kept.empty() ? "" : ":", fmt::join(kept, ","));
}

// "POMCP, depth=9" becomes "POMCP", and "pomcp:depth=9,batch=1" becomes "pomcp:batch=1".
std::string label_without(std::string label, const std::string& option) {
  for (const char before : {':', ',', ' '}) {
    const std::size_t start = label.find(before + option + '=');
    if (start == std::string::npos) continue;
    const std::size_t comma = label.find(',', start + 1);
    label.erase(start + 1, comma == std::string::npos ? comma : comma - start);
    boost::trim_right_if(label,
                         [](char last) { return last == ':' || last == ',' || last == ' '; });
    if (label.compare(std::min(start, label.size()), 2, "  ") == 0) label.erase(start, 1);
    break;
  }
  return label;
}

// What the line's labels have in common or, if they are the user's own words, its text.
std::string line_label(const Json& cells, const CellGroup& line, const std::string& part,
                       const Swept& swept) {
  const std::string option = (swept.part == "belief" ? "belief." : "") + swept.option;
  std::set<std::string> labels;
  for (const std::size_t index : line) {
    const std::string label = text_in(cells[index], (part + "_label").c_str());
    const bool touched = (part == "domain") == (swept.part == "domain");
    labels.insert(touched ? label_without(label, option) : label);
  }
  return labels.size() == 1 ? *labels.begin() : text_without(cells[line.front()], part, swept);
}

Json lines_of(const Json& cells, const Swept& swept) {
  const auto rest = [&](const Json& cell) {
    std::string key = text_in(cell, "budget") + ' ' + to_line(cell["threads"]);
    for (const char* part : kParts) key += '\n' + text_without(cell, part, swept);
    // A domain's option may set its horizon.
    return swept.part == "domain" ? key : key + worlds_of(cell);
  };
  Json lines = Json::array();
  for (const CellGroup& line : group_cells(cells, rest)) {
    std::map<double, Json> ids;
    for (const std::size_t index : line) {
      const Json& options = cells[index].at("resolved").at(swept.part).at("options");
      const Json value = options.value(swept.option, Json());
      if (value.is_number()) ids.emplace(value.get<double>(), cells[index]["id"]);
    }
    if (ids.size() < 2) continue;
    Json& added = lines.emplace_back();
    added["domain_label"] = line_label(cells, line, "domain", swept);
    added["solver_label"] = line_label(cells, line, "solver", swept);
    for (const auto& [value, id] : ids) {
      added["values"].push_back(value);
      added["cells"].push_back(id);
    }
  }
  return lines;
}

// An option's name comes from the folder, and must not lead a file out of it.
std::string plot_name(const Swept& swept) {
  std::string option = swept.option.substr(0, 100);
  std::ranges::replace_if(
      option, [](unsigned char letter) { return std::isalnum(letter) == 0; }, '-');
  return fmt::format("return-vs-{}-{}", swept.part, option);
}

}  // namespace

Json find_sweeps(const Json& cells) {
  std::set<Swept> candidates;
  for (const Json& cell : cells) {
    for (const char* part : kParts) {
      for (const auto& [key, value] : written_options(cell, part)) {
        if (value->is_number()) candidates.insert({part, key});
      }
    }
  }
  Json sweeps = Json::array();
  for (const Swept& swept : candidates) {
    Json lines = lines_of(cells, swept);
    if (lines.empty()) continue;
    sweeps.push_back({{"of", swept.part},
                      {"option", swept.option},
                      {"plot", plot_name(swept)},
                      {"lines", std::move(lines)}});
  }
  return sweeps;
}

}  // namespace fogbench
