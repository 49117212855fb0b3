#include "frontend/aot/html.h"

#include "codegen/explain/loop_code.h"
#include "codegen/explain/remarks.h"
#include "frontend/errors.h"
#include "ir/core/evaluate.h"
#include "ir/core/large_stack.h"
#include "ir/core/listing.h"
#include "ir/core/spelling.h"
#include "ir/core/text.h"
#include "lowering/provenance.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

namespace sylvite::frontend {
namespace {

using codegen::AssemblyLine;
using codegen::Remark;
using codegen::Signature;
using Assembly = std::vector<AssemblyLine>;

constexpr std::string_view style = R"(
:root { color-scheme: light dark; }
body { font: 15px/1.4 system-ui, sans-serif; margin: 2em; overflow-wrap: anywhere; }
h1, th, span { white-space: nowrap; }
td, main, code { font-family: ui-monospace, monospace; }
table { border-collapse: collapse; }
th, td { border-bottom: 1px solid #8884; padding: .2em 1.5em .2em 0; text-align: left; }
td, main, code { font-size: 13px; }
li { margin-bottom: .5em; }
main p, summary { margin: 0; padding-left: 4ch; text-indent: -2ch; white-space: pre-wrap; }
summary { cursor: pointer; text-indent: -4ch; }
summary:hover, main p:hover { background: #8882; }
details > div { border-left: 1px solid #8884; margin-left: .5ch; padding-left: 1.5ch; }
:target { outline: 2px solid #d9a400; }
b { color: #2f7fd4; }
b.for, b.parallel, b.fork { color: #c4601a; }
b.produce { color: #b04fc9; }
b.allocate, b.free, small { color: #23945a; }
small { font: 12px system-ui, sans-serif; margin-left: 2ch; }
p:has(> b.assert), .folded > summary { opacity: .6; }
main .remark { background: #d9a40030; font-family: system-ui, sans-serif; }
.beside { display: grid; grid-template-columns: minmax(0, 1fr) minmax(0, 1fr); gap: 1em; }
.code { background: #8881; }
pre { font: inherit; margin: 0; max-height: 60em; overflow: auto; padding: .3em .6em; }
pre small, .rule b { color: #b04fc9; }
.rule { border-top: 1px solid #8884; }
@media (max-width: 60em) { .beside { grid-template-columns: minmax(0, 1fr); } }
)";

/// So many bindings and checks in a row are folded away, outside the inner loops.
constexpr size_t long_preamble = 4;

/// Whether the text begins with a character that would turn round the text that follows it.
bool changes_direction(std::string_view text) {
  const std::string_view first = text.substr(0, 3);
  return ("\xe2\x80\xaa" <= first && first <= "\xe2\x80\xae") ||
         ("\xe2\x81\xa6" <= first && first <= "\xe2\x81\xa9");
}

std::string escaped(std::string_view text) {
  std::string result;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (changes_direction(text.substr(at))) {
      result += "&#xfffd;";
      at += 2;
    } else if (static_cast<unsigned char>(c) < ' ') {
      result += fmt::format("\\x{:02x}", int{c});
    } else if (std::string_view("<>&\"'").find(c) != std::string_view::npos) {
      result += fmt::format("&#{};", int{c});
    } else {
      result += c;
    }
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

/// The file's own name and the line. The whole path shows under the pointer.
std::string place(SourceLocation location) {
  if (!location.file) return "";
  return fmt::format("<span title=\"{}\">{}:{}</span>", escaped(location.file),
                     escaped(std::filesystem::path(location.file).filename().string()),
                     location.line);
}

std::string size_of(const ir::Allocate& allocation) {
  // Floats count exactly up to more than any memory holds, and do not overflow past that.
  double bytes = allocation.buffer->type.bytes();
  std::string factors;
  for (const ir::Expr extent : allocation.extents) {
    if (extent.is(ir::Op::Literal)) {
      bytes *= static_cast<double>(extent.integer());
    } else {
      factors += fmt::format(" &times; ({})", escaped(ir::summary(extent)));
    }
  }
  return fmt::format("{:.0f} byte{}{}", bytes, bytes == 1 ? "" : "s", factors);
}

bool holds_loop(const ir::Block& block) {
  bool found = false;
  for_each_stmt(block, [&](const ir::Stmt& stmt) { found |= stmt.as<ir::For>() != nullptr; });
  return found;
}

/// The instructions, and under them the text of each rule that they name.
std::string panel(const Assembly& assembly) {
  std::string lines;
  std::string rules;
  std::set<const ir::RuleInfo*> listed;
  for (const AssemblyLine& line : assembly) {
    lines += (line.is_label ? "" : "  ") + escaped(line.text);
    for (const ir::RuleInfo* rule : line.rules) {
      const std::string name = fmt::format("{}:{}", rule->file, rule->line);
      lines += fmt::format("<small title=\"{}\">{}{}</small>", escaped(rule->text),
                           rule == line.rules.front() ? "" : "or ", name);
      if (!listed.insert(rule).second) continue;
      rules += fmt::format("<p class=\"rule\"><b>{}</b> {}</p>\n", name, escaped(rule->text));
    }
    lines += '\n';
  }
  return fmt::format("<div class=\"code\"><pre>\n{}</pre>\n{}</div>\n", lines, rules);
}

std::string folded(const std::string& title, const std::string& contents) {
  return fmt::format("<details class=\"folded\"><summary>{}</summary><div>\n{}</div></details>\n",
                     title, contents);
}

std::string folded(std::string_view where, const Assembly& assembly) {
  const auto count = std::ranges::count(assembly, false, &AssemblyLine::is_label);
  if (count == 0) return "";
  return folded(fmt::format("{} {}", count_of(count, "instruction"), where), panel(assembly));
}

/// The statements, with what is known of each. Every block can be folded away.
class Outline {
public:
  Outline(ModuleContents& module, const Signature& signature)
      : module_(module.lowered), lines_(ir::listing_of(module_.body)),
        code_(codegen::code_by_loop(module.lowered, signature, module.target)),
        remarks_(codegen::find_remarks(module.lowered, module.target)) {}

  std::string statements() {
    const std::string html = block(0, {});
    const codegen::LoopCode& rest = code_[nullptr];
    return html + folded("outside the loops", rest.other) +
           folded("in loops that LLVM made", rest.repeated);
  }

  /// Known once the statements are written.
  std::string allocations() const {
    if (allocations_.empty()) return "<p>None.</p>\n";
    return fmt::format(
        "<table>\n<tr><th>Buffer<th>Type<th>Size<th>Memory<th>Made for each<th>Source\n"
        "{}</table>\n",
        fmt::join(allocations_, ""));
  }

  std::string remarks() const {
    if (remarks_.empty()) return "<p>None.</p>\n";
    std::string items;
    for (int number = 0; const Remark& remark : remarks_) {
      const std::string kind = remark.stmt
                                   ? fmt::format("<a href=\"#r{}\">{}</a>", number, remark.kind)
                                   : std::string(remark.kind);
      items += fmt::format("<li><code>{}</code> {}: {}{}\n", place(remark.location), kind,
                           escaped(remark.message),
                           remark.help.empty() ? "" : "<br><i>help:</i> " + escaped(remark.help));
      ++number;
    }
    return "<ol>\n" + items + "</ol>\n";
  }

private:
  /// What is round a block.
  struct Surroundings {
    const ir::For* loop = nullptr;
    bool is_inner = false;
  };

  static bool is_preamble(const ir::ListedLine& line) {
    if (!line.stmt) return !line.opens;
    return line.stmt->as<ir::Let>() || line.stmt->as<ir::Assert>();
  }

  std::string block(int depth, Surroundings around) {
    std::string html;
    std::vector<std::string> preamble;
    const auto end_preamble = [&] {
      const std::string lines = fmt::to_string(fmt::join(preamble, ""));
      html += preamble.size() < long_preamble
                  ? lines
                  : folded(fmt::format("{} bindings and checks", preamble.size()), lines);
      preamble.clear();
    };
    while (next_ < lines_.size() && lines_[next_].depth == depth) {
      const ir::ListedLine& line = lines_[next_++];
      if (line.text == "}") continue;
      const std::string remarks = remarks_at(line.stmt);
      const std::string item = line.opens ? opened(line, around)
                                          : fmt::format("<p>{}{}</p>\n", highlighted(line.text),
                                                        note(line.stmt, around));
      if (is_preamble(line) && !around.is_inner && remarks.empty()) {
        preamble.push_back(item);
      } else {
        end_preamble();
        html += remarks + item;
      }
    }
    end_preamble();
    return html;
  }

  std::string opened(const ir::ListedLine& line, Surroundings around) {
    std::string_view header = line.text;
    header.remove_suffix(2);
    if (header.starts_with("} ")) header.remove_prefix(2);
    const std::string summary = highlighted(header) + note(line.stmt, around);
    const ir::For* const loop = line.stmt ? line.stmt->as<ir::For>() : nullptr;
    if (loop) around = {loop, !holds_loop(loop->body)};
    std::string body = block(line.depth + 1, around);
    if (loop) body = with_code(body, code_[line.stmt], around.is_inner);
    const bool is_open = loop ? !loop->origin.is_edge : does_work(*line.opens);
    return fmt::format("<details{}><summary>{}</summary><div>\n{}</div></details>\n",
                       is_open ? " open" : "", summary, body);
  }

  /// Whether it does more than answer bounds queries, or serve the edges.
  static bool does_work(const ir::Block& block) {
    bool found = false;
    for_each_stmt(block, [&](const ir::Stmt& stmt) {
      const auto* store = stmt.as<ir::Store>();
      found |=
          stmt.as<ir::Produce>() || (store && store->origin.nest >= 0 && !store->origin.is_edge);
    });
    return found;
  }

  /// An inner loop has no loop in the machine code if it is a task, or if LLVM has unrolled it.
  static std::string with_code(const std::string& body, const codegen::LoopCode& code,
                               bool is_inner) {
    const bool is_straight = is_inner && code.repeated.empty();
    const Assembly& shown = is_straight ? code.other : code.repeated;
    const std::string rest =
        is_straight ? "" : folded(is_inner ? "before and after it" : "of its own", code.other);
    if (shown.empty() && is_inner)
      return body + "<p><small>LLVM has merged it with the code round it.</small></p>\n";
    if (shown.empty()) return rest + body;
    if (!is_inner) return rest + folded("that repeat", shown) + body;
    return fmt::format("<div class=\"beside\"><div>\n{}</div><div>\n{}{}</div></div>\n", body,
                       panel(shown), rest);
  }

  std::string remarks_at(const ir::Stmt* stmt) const {
    std::string html;
    for (size_t i = 0; stmt && i < remarks_.size(); ++i) {
      if (remarks_[i].stmt != stmt) continue;
      html +=
          fmt::format("<p class=\"remark\" id=\"r{}\">{}</p>\n", i, escaped(remarks_[i].message));
    }
    return html;
  }

  std::string stage(int nest, bool is_edge) const {
    if (nest < 0) return "";
    const lowering::Provenance::Nest& known = module_.provenance->nests.at(nest);
    return fmt::format("{}{} {}", is_edge ? "edge of " : "", escaped(known.stage),
                       place(known.location));
  }

  std::string note(const ir::Stmt* stmt, Surroundings around) {
    if (!stmt) return "";
    std::string text;
    if (const auto* produce = stmt->as<ir::Produce>()) {
      text = place(produce->location);
    } else if (const auto* loop = stmt->as<ir::For>()) {
      text = stage(loop->origin.nest, loop->origin.is_edge);
    } else if (const auto* store = stmt->as<ir::Store>()) {
      const bool is_known = around.loop && around.loop->origin.nest == store->origin.nest;
      if (!is_known) text = stage(store->origin.nest, store->origin.is_edge);
    } else if (const auto* allocation = stmt->as<ir::Allocate>()) {
      text = size_of(*allocation);
      list(*allocation, around.loop);
    }
    return text.empty() ? "" : "<small>" + text + "</small>";
  }

  void list(const ir::Allocate& allocation, const ir::For* loop) {
    if (loop && loop->origin.is_edge) return;
    const ir::Symbol& buffer = *allocation.buffer;
    const std::string row =
        fmt::format("<tr><td>{}<td>{}<td>{}<td>{}{}<td>{}<td>{}\n", escaped(buffer.name),
                    to_string(buffer.type), size_of(allocation),
                    ir::memory_words.at(static_cast<size_t>(allocation.memory)),
                    module_.provenance->folded.contains(buffer.name) ? ", folded" : "",
                    loop ? escaped(loop->variable->name) : "run", place(allocation.location));
    if (listed_.insert(row).second) allocations_.push_back(row);
  }

  const lowering::Module& module_;
  std::vector<ir::ListedLine> lines_;
  size_t next_ = 0;
  std::map<const ir::Stmt*, codegen::LoopCode> code_;
  std::vector<Remark> remarks_;
  std::vector<std::string> allocations_;
  std::set<std::string> listed_;
};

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

constexpr std::string_view page = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>{0}</title>
<style>{1}</style>
<h1>{0}</h1>
<p>Compiled for <code>{2}</code>.</p>
<h2>Arguments</h2>
<table>
<tr><th>Name<th>Kind<th>Type<th>Estimate
{3}</table>
<h2>Remarks</h2>
{4}<h2>Allocations</h2>
{5}<h2>Loops</h2>
<p>An instruction that names no rule was chosen by LLVM. The loops that serve edges are folded.</p>
<main>
{6}</main>
</html>
)";

} // namespace

std::string html_page(ModuleContents& module, const Signature& signature) {
  const Signature published = published_signature(module);
  const std::lock_guard lock(module.mutex);
  std::string html;
  ir::run_on_large_stack([&] {
    Outline outline(module, signature);
    const std::string statements = outline.statements();
    html =
        fmt::format(page, escaped(published.name), style, escaped(published.target),
                    argument_rows(published), outline.remarks(), outline.allocations(), statements);
  });
  return html;
}

} // namespace sylvite::frontend
