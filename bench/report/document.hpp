#pragma once

// A report as people read it, before it is given a format. All its strings are plain text, which
// each format escapes in its own way.

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "fogbench/bench/study/json.hpp"

namespace fogbench {

struct Document {
  struct Entry {
    // NOLINTNEXTLINE(google-explicit-constructor): a row is written as a list of strings.
    Entry(std::string shown, bool is_bold = false) : text(std::move(shown)), bold(is_bold) {}
    std::string text;
    bool bold;
  };

  struct Section {
    std::string name;  // For its file.
    std::string title;
    std::string caption;
    std::vector<std::string> headings;
    std::size_t text_columns = 0;  // These come first. The rest hold numbers, and no user's text.
    std::vector<std::vector<Entry>> rows = {};
  };

  struct Plot {
    std::string name;  // Its files are NAME.svg, NAME.pdf and NAME.png.
    std::string title;
    std::string svg;
  };

  std::string origin;  // The seed, the build and the machine.
  std::vector<std::string> notes;
  std::vector<Section> headlines;  // Solvers by domains, as a paper shows them.
  std::vector<Section> details;    // The first has a row for each cell.
  std::vector<Plot> plots = {};

  // All but the plots.
  static Document from(const Json& summary);

  [[nodiscard]] std::vector<Section> sections() const;
};

// The first line of each of these files has it, so that a user's own file is never written over.
inline constexpr std::string_view kReportMark = "Written by fogbench report";

std::string as_text(const Document& document);
std::string as_markdown(const Document& document);
// One page that needs no other file.
std::string as_html(const Document& document);
// A whole document.
std::string as_latex(const Document& document);
// One tabular, for \input. It needs the package booktabs.
std::string as_latex(const Document::Section& section, const std::vector<std::string>& notes);

}  // namespace fogbench
