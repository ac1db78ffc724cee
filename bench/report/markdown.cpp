#include <fmt/format.h>

#include "fogbench/bench/report/document.hpp"
#include "fogbench/bench/study/text.hpp"

namespace fogbench {
namespace {

std::string markdown_escaped(std::string_view text) {
  constexpr std::string_view kSpecial = R"(\`*_[]<>|&~$#@^{})";
  std::string safe;
  for (const char letter : printable(text)) {
    // Some readers make links of bare addresses.
    const bool links =
        (letter == '/' && safe.ends_with(':')) || (letter == '.' && safe.ends_with("www"));
    if (links || kSpecial.contains(letter)) safe += '\\';
    safe += letter;
  }
  return safe;
}

std::string table_of(const Document::Section& section) {
  std::string text = "|";
  std::string rule = "|";
  for (std::size_t column = 0; column < section.headings.size(); ++column) {
    text += ' ' + markdown_escaped(section.headings[column]) + " |";
    rule += column < section.text_columns ? "---|" : "---:|";
  }
  text += '\n' + rule + '\n';
  for (const auto& row : section.rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      const Document::Entry& entry = row[column];
      text +=
          fmt::format("| {0}{1}{0} ", entry.bold ? "**" : "",
                      column < section.text_columns ? markdown_escaped(entry.text) : entry.text);
    }
    text += "|\n";
  }
  return text;
}

}  // namespace

std::string as_markdown(const Document& document) {
  std::string text = fmt::format("<!-- {} -->\n\n# fogbench report\n\n{}\n", kReportMark,
                                 markdown_escaped(document.origin));
  for (const std::string& note : document.notes)
    text += "\n**Note:** " + markdown_escaped(note) + '\n';
  for (const Document::Section& section : document.sections()) {
    text += fmt::format("\n## {}\n\n{}\n\n{}", section.title, section.caption, table_of(section));
  }
  for (const Document::Plot& plot : document.plots) {
    text += fmt::format("\n## {0}\n\n![{0}]({1}.png)\n", markdown_escaped(plot.title), plot.name);
  }
  return text;
}

}  // namespace fogbench
