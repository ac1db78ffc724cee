#include "fogbench/solvers/offline/policy_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "fogbench/domains/tabular/files/xml.hpp"
#include "fogbench/solvers/offline/fingerprint.hpp"

namespace fogbench {
namespace {

int read_index(std::string_view word, std::size_t count, std::string_view what) {
  const std::optional<double> index = read_whole(word);
  if (!index || *index >= static_cast<double>(count)) {
    throw UsageError(fmt::format("expected {} from 0 to {}; got {}", what, count - 1, quote(word)));
  }
  return static_cast<int>(*index);
}

double read_value(std::string_view word) {
  const std::optional<double> value = read_real(word);
  if (!value) throw UsageError(fmt::format("expected a number; got {}", quote(word)));
  return *value;
}

// A vector over all the states serves every group.
void add_flat_vector(const AlphaVector& flat, const Tabular& table, AlphaPolicy& policy) {
  for (int group = 0; group < table.groups(); ++group) {
    const auto first = flat.values.begin() + table.group(group).first;
    policy.groups[group].push_back({flat.action, {first, first + table.group(group).count}});
  }
}

void read_alpha(const Source& source, const Tabular& table, AlphaPolicy& policy) {
  const std::vector<std::string_view> words = split_words(source.text());
  const auto offset = [&](std::size_t word) {
    return static_cast<std::size_t>(words[word].data() - source.text().data());
  };
  const auto ends_line = [&](std::size_t word) {
    return word + 1 == words.size() ||
           source.text().find_first_of("\r\n", offset(word)) < offset(word + 1);
  };
  if (!words.empty() && !read_whole(words.front())) {
    source.fail(
        offset(0),
        "this is neither SARSOP's XML nor a .alpha file, which begins with an action's index");
  }
  for (std::size_t first = 0; first < words.size(); first += table.states + 1) {
    // Only the line ends can show that the vectors were made for another number of states.
    const std::size_t last = first + table.states;
    if (last >= words.size() || !ends_line(first) || !ends_line(last)) {
      source.fail(offset(first), fmt::format("expected a line with an action, then one with a "
                                             "value for each of the model's {} states",
                                             table.states));
    }
    AlphaVector vector;
    vector.action = source.blame(
        offset(first), [&] { return read_index(words[first], table.actions, "an action"); });
    for (std::size_t word = first + 1; word <= last; ++word) {
      vector.values.push_back(source.blame(offset(word), [&] { return read_value(words[word]); }));
    }
    add_flat_vector(vector, table, policy);
  }
}

std::vector<double> read_xml_values(const Xml& xml, pugi::xml_node node, std::size_t length) {
  if (std::string_view(node.name()) == "Vector") {
    std::vector<double> values = xml.numbers(node);
    if (values.size() != length)
      throw UsageError(fmt::format("this vector has {} values, not {}", values.size(), length));
    return values;
  }
  xml.allow_only(node, {"Entry"});
  std::vector<double> values(length);
  for (const pugi::xml_node entry : node.children("Entry")) {
    const std::vector<std::string_view> words = xml.words(entry);
    if (words.size() != 2) xml.fail(entry, "<Entry> must hold an index and a value");
    values[read_index(words[0], length, "an index")] = read_value(words[1]);
  }
  return values;
}

void read_xml(const Source& source, const Tabular& table, AlphaPolicy& policy) {
  const Xml xml(source, "Policy");
  const pugi::xml_node list = xml.only(xml.root(), "AlphaVector");
  xml.allow_only(list, {"Vector", "SparseVector"});
  const double length = read_whole(xml.attribute(list, "vectorLength")).value_or(0);
  const double groups = read_whole(xml.attribute(list, "numObsValue")).value_or(0);
  const bool flat = groups == 1 && length == table.states;
  if (!flat && (groups != table.groups() || length != table.largest_group())) {
    xml.fail(list, fmt::format("the policy is for another model: it has {} hidden states and {} "
                               "fully observed, and this model has {} and {}",
                               length, groups, table.largest_group(), table.groups()));
  }
  const std::string_view name = xml.root().attribute("model").value();
  if (const std::string_view part = fingerprint_mismatch(name, table); !part.empty()) {
    xml.fail(
        xml.root(),
        fmt::format("the policy is for another model of this size, {}, which differs in its {}",
                    quote(name.substr(0, name.rfind(" ["))), part));
  }
  double count = 0;
  for (const pugi::xml_node node : list) {
    if (node.type() != pugi::node_element)
      xml.fail(list, "<AlphaVector> holds text outside its vectors");
    source.blame(Xml::offset(node), [&] {
      AlphaVector vector{read_index(xml.attribute(node, "action"), table.actions, "an action"),
                         read_xml_values(xml, node, static_cast<std::size_t>(length))};
      const int group = read_index(xml.attribute(node, "obsValue"),
                                   static_cast<std::size_t>(groups), "an obsValue");
      // As many as the largest file of dense vectors could hold.
      if (++count * length > kMaxSourceBytes / 2.0)
        throw UsageError(fmt::format("the policy has more than {} values, which is the limit",
                                     kMaxSourceBytes / 2));
      if (flat) return add_flat_vector(vector, table, policy);
      vector.values.resize(table.group(group).count);
      policy.groups[group].push_back(std::move(vector));
    });
  }
  if (!list.attribute("numVectors").empty() &&
      read_whole(xml.attribute(list, "numVectors")) != count) {
    xml.fail(list, fmt::format("numVectors is {}, but there are {}",
                               quote(xml.attribute(list, "numVectors")), count));
  }
}

}  // namespace

AlphaPolicy read_policy(const Source& source, const Tabular& table) {
  AlphaPolicy policy;
  policy.groups.resize(table.groups());
  (source.is_xml() ? read_xml : read_alpha)(source, table, policy);
  if (policy.size() == 0) source.fail(0, "the policy has no vectors");
  for (int group = 0; group < table.groups(); ++group) {
    if (policy.groups[group].empty())
      source.fail(0, fmt::format("the policy has no vector for obsValue {}", group));
  }
  return policy;
}

std::string policy_xml(const AlphaPolicy& policy, const Tabular& table,
                       std::string_view model_name) {
  // The name is only a note, and SARSOP's own parser knows no escapes, so it is kept to plain
  // ASCII.
  std::string name(model_name);
  std::ranges::replace_if(
      name, [](char c) { return c < ' ' || c > '~' || std::string_view("<>&\"'").contains(c); },
      '_');
  const int length = table.largest_group();
  std::string text = fmt::format(
      "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\n<Policy version=\"0.1\" type=\"value\" "
      "model=\"{} {}\">\n"
      "<AlphaVector vectorLength=\"{}\" numObsValue=\"{}\" numVectors=\"{}\">\n",
      name, fingerprint(table), length, table.groups(), policy.size());
  for (int group = 0; group < table.groups(); ++group) {
    for (AlphaVector vector : policy.groups[group]) {
      vector.values.resize(length);
      text += fmt::format("<Vector action=\"{}\" obsValue=\"{}\">{} </Vector>\n", vector.action,
                          group, fmt::join(vector.values, " "));
    }
  }
  return text + "</AlphaVector> </Policy>\n";
}

std::string policy_alpha(const AlphaPolicy& policy, const Tabular& table) {
  // Below every vector, and below the value of any plan.
  double lowest = table.discount < 1 ? std::ranges::min(table.rewards) / (1 - table.discount) : 0;
  for (const auto& vectors : policy.groups) {
    for (const AlphaVector& vector : vectors)
      lowest = std::min(lowest, std::ranges::min(vector.values));
  }
  lowest = std::floor(lowest) - 1;
  const std::size_t least_bytes =
      policy.size() * table.states * (fmt::formatted_size("{}", lowest) + 1);
  if (least_bytes > kMaxSourceBytes) {
    throw UsageError(
        fmt::format("as .alpha this policy would pass the limit of {} bytes", kMaxSourceBytes));
  }
  std::string text;
  for (int group = 0; group < table.groups(); ++group) {
    for (const AlphaVector& vector : policy.groups[group]) {
      std::vector<double> values(table.states, lowest);
      std::ranges::copy(vector.values, values.begin() + table.group(group).first);
      text += fmt::format("{}\n{}\n\n", vector.action, fmt::join(values, " "));
    }
  }
  return text;
}

}  // namespace fogbench
