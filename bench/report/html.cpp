#include <fmt/format.h>

#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>

#include "fogbench/bench/report/document.hpp"
#include "fogbench/bench/study/text.hpp"

namespace fogbench {
namespace {

// The policy forbids scripts and requests, whatever a name may hold.
constexpr std::string_view kHead = R"(<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>fogbench report</title>
<link rel="icon" href="data:,">
<style>
:root { color-scheme: light dark; }
body { font: 15px/1.45 system-ui, sans-serif; margin: 2rem 3vw; }
h2 { margin: 2.2rem 0 0.2rem; font-size: 1.2rem; }
p { margin: 0.3rem 0 0.7rem; max-width: 56rem; overflow-wrap: anywhere; }
nav a { margin-right: 1rem; display: inline-block; }
.caption { opacity: 0.75; }
.note { border-left: 4px solid #d55e00; background: #d55e0018; padding: 0.4rem 0.8rem; }
.wide { overflow-x: auto; }
table { font-size: 14px; border-collapse: collapse; border-block: 2px solid; }
td { font-variant-numeric: tabular-nums; }
th { border-bottom: 1px solid; }
th, td { padding: 0.2rem 0.5rem; text-align: right; white-space: nowrap; }
.name { text-align: left; }
tbody tr:nth-child(even) { background: #8881; }
img { background: white; padding: 0.5rem; box-sizing: border-box; max-width: 100%; zoom: 1.4; }
</style>
</head>
<body>
<h1>fogbench report</h1>
)";

std::string html_escaped(std::string_view text) {
  constexpr std::string_view kSpecial = R"(&<>"')";
  std::string safe;
  for (const char letter : printable(text)) {
    const bool special = kSpecial.contains(letter);
    safe += special ? fmt::format("&#{};", static_cast<int>(letter)) : std::string(1, letter);
  }
  return safe;
}

std::string base64(const std::string& bytes) {
  namespace codes = boost::archive::iterators;
  using Encoder = codes::base64_from_binary<codes::transform_width<const char*, 6, 8>>;
  std::string text(Encoder(bytes.data()), Encoder(bytes.data() + bytes.size()));
  return text.append((4 - (text.size() % 4)) % 4, '=');
}

std::string section_of(const Document::Section& section) {
  const auto kind = [&](std::size_t column) {
    return column < section.text_columns ? R"( class="name")" : "";
  };
  std::string text = fmt::format(
      "<h2 id=\"{}\">{}</h2>\n<p class=\"caption\">{}</p>\n<div class=\"wide\" tabindex=\"0\">"
      "<table>\n<thead><tr>",
      section.name, html_escaped(section.title), html_escaped(section.caption));
  for (std::size_t column = 0; column < section.headings.size(); ++column) {
    text += fmt::format("<th scope=\"col\"{}>{}</th>", kind(column),
                        html_escaped(section.headings[column]));
  }
  text += "</tr></thead>\n<tbody>\n";
  for (const auto& row : section.rows) {
    text += "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column) {
      const std::string shown = html_escaped(row[column].text);
      text += fmt::format("<td{}>{}</td>", kind(column),
                          row[column].bold ? "<b>" + shown + "</b>" : shown);
    }
    text += "</tr>\n";
  }
  return text + "</tbody>\n</table></div>\n";
}

std::string figure_of(const Document::Plot& plot) {
  return fmt::format(
      "<h2 id=\"{0}\">{1}</h2>\n<img alt=\"{1}\" src=\"data:image/svg+xml;base64,{2}\">\n",
      plot.name, html_escaped(plot.title), base64(plot.svg));
}

}  // namespace

std::string as_html(const Document& document) {
  std::string links;
  std::string body;
  const auto add = [&](const auto& part, const std::string& text) {
    links += fmt::format("<a href=\"#{}\">{}</a>\n", part.name, html_escaped(part.title));
    body += text;
  };
  for (const Document::Section& section : document.headlines) add(section, section_of(section));
  for (const Document::Plot& plot : document.plots) add(plot, figure_of(plot));
  if (document.plots.empty()) body += "<p>No plots were drawn. They need Matplotlib.</p>\n";
  for (const Document::Section& section : document.details) add(section, section_of(section));

  std::string notes;
  for (const std::string& note : document.notes) {
    notes += "<p class=\"note\">" + html_escaped(note) + "</p>\n";
  }
  return fmt::format(
      "<!DOCTYPE html><!-- {} -->\n{}<p class=\"caption\">{}</p>\n<nav>\n{}</nav>\n{}{}</body>\n"
      "</html>\n",
      kReportMark, kHead, html_escaped(document.origin), links, notes, body);
}

}  // namespace fogbench
