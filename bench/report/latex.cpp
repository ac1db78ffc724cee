#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <span>

#include "fogbench/bench/report/document.hpp"
#include "fogbench/bench/study/text.hpp"

namespace fogbench {
namespace {

using Rows = std::span<const std::vector<Document::Entry>>;

constexpr std::size_t kRowsOnAPage = 36;

constexpr std::string_view kPreamble = R"(\documentclass{article}
\usepackage[margin=2cm]{geometry}
\usepackage{booktabs,graphicx}
\IfFileExists{lmodern.sty}{\usepackage[T1]{fontenc}\usepackage{lmodern}}{}
\makeatletter
% A letter that pdfLaTeX has no shape for is shown as a question mark.
\def\UTFviii@undefined@err#1{?}
\def\TextSymbolUnavailable#1{?}
\makeatother
\newsavebox{\content}
\newcommand{\fitted}[1]{\sbox{\content}{#1}\par\nopagebreak\medskip
  \resizebox{\ifdim\wd\content>\linewidth\linewidth\else\width\fi}{!}{\usebox{\content}}\par\goodbreak}
\setlength{\parindent}{0pt}
\begin{document}
\section*{fogbench report}
)";

// These need no package and no font encoding. Braces keep a row from starting with an argument of
// the \\ before it, and keep pairs of letters from becoming dashes or quotation marks.
constexpr std::array<std::pair<std::string_view, std::string_view>, 38> kSpellings = {
    {{"\\", R"(\textbackslash{})"},
     {"{", R"(\{)"},
     {"}", R"(\})"},
     {"$", R"(\$)"},
     {"&", R"(\&)"},
     {"#", R"(\#)"},
     {"%", R"(\%)"},
     {"_", R"(\_)"},
     {"^", R"(\textasciicircum{})"},
     {"~", R"(\textasciitilde{})"},
     {"<", R"(\textless{})"},
     {">", R"(\textgreater{})"},
     {"|", R"(\textbar{})"},
     {"\"", R"(\texttt{\char34})"},
     {"`", "{}`"},
     {"'", "'{}"},
     {"-", "-{}"},
     {"[", "{[}"},
     {"*", "{*}"},
     {"α", R"($\alpha$)"},
     {"β", R"($\beta$)"},
     {"γ", R"($\gamma$)"},
     {"δ", R"($\delta$)"},
     {"ε", R"($\varepsilon$)"},
     {"η", R"($\eta$)"},
     {"θ", R"($\theta$)"},
     {"κ", R"($\kappa$)"},
     {"λ", R"($\lambda$)"},
     {"μ", R"($\mu$)"},
     {"ξ", R"($\xi$)"},
     {"π", R"($\pi$)"},
     {"ρ", R"($\rho$)"},
     {"σ", R"($\sigma$)"},
     {"τ", R"($\tau$)"},
     {"ω", R"($\omega$)"},
     {"Δ", R"($\Delta$)"},
     {"≤", R"($\leq$)"},
     {"≥", R"($\geq$)"}}};

std::string latex_escaped(std::string_view text) {
  const std::string shown = printable(text);
  std::string safe;
  for (std::string_view rest = shown; !rest.empty();) {
    const auto* special = std::ranges::find_if(
        kSpellings, [&](const auto& spelling) { return rest.starts_with(spelling.first); });
    const bool plain = special == kSpellings.end();
    safe += plain ? rest.substr(0, 1) : special->second;
    rest.remove_prefix(plain ? 1 : special->first.size());
  }
  return safe;
}

std::string tabular(const Document::Section& section, Rows rows) {
  std::vector<std::string> entries(section.headings.size());
  std::ranges::transform(section.headings, entries.begin(), latex_escaped);
  std::string text = fmt::format("\\begin{{tabular}}{{{}{}}}\n\\toprule\n{} \\\\\n\\midrule\n",
                                 std::string(section.text_columns, 'l'),
                                 std::string(entries.size() - section.text_columns, 'r'),
                                 fmt::join(entries, " & "));
  for (const auto& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      std::string shown = latex_escaped(row[column].text);
      if (column >= section.text_columns) boost::replace_all(shown, "-{}", "$-$");
      entries[column] = row[column].bold ? "\\textbf{\\boldmath " + shown + '}' : shown;
    }
    text += fmt::format("{} \\\\\n", fmt::join(entries, " & "));
  }
  return text + "\\bottomrule\n\\end{tabular}%\n";
}

}  // namespace

std::string as_latex(const Document::Section& section, const std::vector<std::string>& notes) {
  std::string text = fmt::format("% {}. It needs booktabs.\n% {}\n", kReportMark, section.caption);
  for (const std::string& note : notes) text += "% Note: " + latex_escaped(note) + '\n';
  return text + tabular(section, section.rows);
}

std::string as_latex(const Document& document) {
  std::string text =
      fmt::format("% {}\n{}{}\n", kReportMark, kPreamble, latex_escaped(document.origin));
  for (const std::string& note : document.notes) {
    text += "\n\\smallskip\\textbf{Note:} " + latex_escaped(note) + '\n';
  }
  for (const Document::Section& section : document.sections()) {
    text +=
        fmt::format("\n\\subsection*{{{}}}\n{}\n", section.title, latex_escaped(section.caption));
    for (Rows rows = section.rows; !rows.empty();) {
      const std::size_t count = std::min(rows.size(), kRowsOnAPage);
      text += "\\fitted{" + tabular(section, rows.first(count)) + "}\n";
      rows = rows.subspan(count);
    }
  }
  for (const Document::Plot& plot : document.plots) {
    text += fmt::format(
        "\n\\subsection*{{{}}}\n\\includegraphics[width=\\linewidth,height=0.6\\textheight,"
        "keepaspectratio]{{{}.pdf}}\n",
        latex_escaped(plot.title), plot.name);
  }
  return text + "\\end{document}\n";
}

}  // namespace fogbench
