#pragma once

#include <initializer_list>
#include <pugixml.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "fogbench/domains/tabular/files/source.hpp"

namespace fogbench {

// A parsed XML source whose faults are reported by line.
class Xml {
 public:
  // Throws unless the source, which outlives this, is well formed and has a root of this name.
  Xml(const Source& source, std::string_view root_name);

  [[nodiscard]] pugi::xml_node root() const { return document_.document_element(); }
  [[nodiscard]] static std::size_t offset(pugi::xml_node node) { return node.offset_debug(); }
  [[noreturn]] void fail(pugi::xml_node node, std::string_view cause) const {
    source_->fail(offset(node), cause);
  }

  // The one child of this name; it is a fault to have none or several.
  [[nodiscard]] pugi::xml_node only(pugi::xml_node parent, const char* name) const;
  // Refuses any other child, since a misspelt element would otherwise be skipped in silence.
  void allow_only(pugi::xml_node parent, std::initializer_list<std::string_view> names) const;

  // The words of an element's text, which comments may interrupt.
  [[nodiscard]] std::vector<std::string_view> words(pugi::xml_node node) const;
  [[nodiscard]] std::string_view word(pugi::xml_node node) const;
  [[nodiscard]] std::vector<double> numbers(pugi::xml_node node) const;
  // The one word that an attribute holds.
  [[nodiscard]] std::string_view attribute(pugi::xml_node node, const char* name) const;

 private:
  const Source* source_;
  pugi::xml_document document_;
};

}  // namespace fogbench
