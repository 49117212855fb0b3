#include "frontend/aot/html.h"

#include "ir/core/evaluate.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

namespace sylvite::frontend {
namespace {

using codegen::Signature;

constexpr std::string_view style = R"(
:root { color-scheme: light dark; }
body { font: 15px/1.4 system-ui, sans-serif; margin: 2em; }
h1, td, main { font-family: ui-monospace, monospace; }
table { border-collapse: collapse; }
th, td { border-bottom: 1px solid #8884; padding: .2em 1.5em .2em 0; text-align: left; }
main { font-size: 13px; }
main p, summary { margin: 0; padding-left: 4ch; text-indent: -2ch; white-space: pre-wrap; }
summary { cursor: pointer; text-indent: -4ch; }
summary:hover, main p:hover { background: #8882; }
details > div { border-left: 1px solid #8884; margin-left: .5ch; padding-left: 1.5ch; }
b { color: #2f7fd4; }
b.for, b.parallel, b.fork { color: #c4601a; }
b.produce { color: #b04fc9; }
b.allocate, b.free { color: #23945a; }
p:has(> b.assert) { opacity: .6; }
)";

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : text) {
    const bool is_markup = std::string_view("<>&\"'").find(c) != std::string_view::npos;
    result += is_markup ? fmt::format("&#{};", int{c}) : std::string(1, c);
  }
  return result;
}

std::string highlighted(std::string_view line) {
  constexpr std::array keywords{"let",      "for",  "parallel", "if",   "else",  "assert",
                                "allocate", "free", "produce",  "fork", "atomic"};
  const std::string_view word = line.substr(0, line.find_first_of(" ("));
  if (std::ranges::find(keywords, word) == keywords.end()) return escaped(line);
  return fmt::format("<b class=\"{0}\">{0}</b>{1}", word, escaped(line.substr(word.size())));
}

/// Each block can be folded away.
std::string outline(const std::string& statements) {
  std::string html;
  std::istringstream lines(statements);
  for (std::string whole; std::getline(lines, whole);) {
    std::string_view line = whole;
    line.remove_prefix(std::min(line.find_first_not_of(' '), line.size()));
    if (line.starts_with('#')) continue;
    if (line.starts_with('}')) {
      html += "</div></details>\n";
      line.remove_prefix(std::min(line.find_first_not_of("} "), line.size()));
    }
    if (line.ends_with('{')) {
      line.remove_suffix(1);
      html += fmt::format("<details open><summary>{}</summary><div>\n", highlighted(line));
    } else if (!line.empty()) {
      html += fmt::format("<p>{}</p>\n", highlighted(line));
    }
  }
  return html;
}

std::string text_of(ir::Type type, Signature::Constant constant) {
  return constant ? ir::to_string(ir::Scalar::of_bits(type, *constant)) : "?";
}

std::string estimate_of(const Signature::Argument& argument) {
  if (argument.is_scalar())
    return argument.estimate ? text_of(argument.type, argument.estimate) : "";
  std::vector<std::string> extents;
  for (int d = 0; d < argument.dimensions; ++d) {
    extents.push_back(text_of(ir::types::i64, argument.buffer_estimates[2 * d + 1]));
  }
  return fmt::format("{}", fmt::join(extents, " &times; "));
}

std::string argument_rows(const Signature& signature) {
  constexpr std::array kinds{"scalar", "input", "output"};
  std::string rows;
  for (const Signature::Argument& argument : signature.arguments) {
    rows += fmt::format("<tr><td>{}<td>{}<td>{}<td>{}\n", escaped(argument.name),
                        kinds[argument.kind], ir::to_string(argument.type), estimate_of(argument));
  }
  return rows;
}

} // namespace

std::string html_page(const Signature& signature, const std::string& statements) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
<p>Lowered for <code>{2}</code>.</p>
<h2>Arguments</h2>
<table>
<tr><th>Name<th>Kind<th>Type<th>Estimate
{3}</table>
<h2>Statements</h2>
<main>
{4}</main>
</html>
)",
                     escaped(signature.name), style, escaped(signature.target),
                     argument_rows(signature), outline(statements));
}

} // namespace sylvite::frontend
