#include "fogbench/domains/tabular/files/xml.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace fogbench {

Xml::Xml(const Source& source, std::string_view root_name) : source_(&source) {
  const pugi::xml_parse_result result = document_.load_buffer(
      source.text().data(), source.text().size(), pugi::parse_default, pugi::encoding_utf8);
  if (!result) source.fail(result.offset, fmt::format("bad XML: {}", result.description()));
  if (root().name() != root_name) {
    fail(root(),
         fmt::format("the root element must be <{}>; got {}", root_name, quote(root().name())));
  }
}

pugi::xml_node Xml::only(pugi::xml_node parent, const char* name) const {
  const pugi::xml_node child = parent.child(name);
  if (child.empty()) fail(parent, fmt::format("<{}> has no <{}>", parent.name(), name));
  if (const pugi::xml_node second = child.next_sibling(name)) {
    fail(second, fmt::format("<{}> has a second <{}>", parent.name(), name));
  }
  return child;
}

void Xml::allow_only(pugi::xml_node parent, std::initializer_list<std::string_view> names) const {
  for (const pugi::xml_node child : parent) {
    if (child.type() == pugi::node_element && !std::ranges::contains(names, child.name())) {
      fail(child, fmt::format("<{}> holds the unknown element {}; it may hold {}", parent.name(),
                              quote(child.name()), fmt::join(names, ", ")));
    }
  }
}

std::vector<std::string_view> Xml::words(pugi::xml_node node) const {
  std::vector<std::string_view> all;
  for (const pugi::xml_node child : node) {
    if (child.type() == pugi::node_element) {
      fail(child, fmt::format("<{}> may hold only text", node.name()));
    }
    const std::vector<std::string_view> more = split_words(child.value());
    all.insert(all.end(), more.begin(), more.end());
  }
  return all;
}

std::string_view Xml::word(pugi::xml_node node) const {
  const std::vector<std::string_view> all = words(node);
  if (all.size() != 1) {
    fail(node, fmt::format("<{}> must hold one value; it has {}", node.name(), all.size()));
  }
  return all.front();
}

std::vector<double> Xml::numbers(pugi::xml_node node) const {
  std::vector<double> values;
  for (const std::string_view text : words(node)) {
    const std::optional<double> value = read_real(text);
    if (!value)
      fail(node, fmt::format("expected a number in <{}>; got {}", node.name(), quote(text)));
    values.push_back(*value);
  }
  return values;
}

std::string_view Xml::attribute(pugi::xml_node node, const char* name) const {
  const std::vector<std::string_view> all = split_words(node.attribute(name).value());
  if (all.size() != 1) {
    fail(node, fmt::format("<{}> needs the attribute {}, as one word", node.name(), name));
  }
  return all.front();
}

}  // namespace fogbench
