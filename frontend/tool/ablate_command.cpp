#include "commands.h"
#include "input.h"
#include "ir/core/diagnostic.h"
#include "ir/core/text.h"
#include "rule_catalog.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <sstream>

namespace sylvite::tool {
namespace {

using namespace ir;

std::set<const RuleInfo*> rules_named(const std::vector<std::string>& keys) {
  std::set<const RuleInfo*> rules;
  for (const std::string& key : keys) {
    bool exists = false;
    for (const RuleInfo* rule : all_rules()) {
      if (!rule->answers_to(key)) continue;
      rules.insert(rule);
      exists = true;
    }
    if (exists) continue;
    fail({.message = fmt::format("there is no rule `{}`", key),
          .help = "give a rule's name, or its place as `sylvite simplify --explain` prints it"});
  }
  return rules;
}

/// A fresh copy, since nodes keep the facts that one builder has found.
std::string simplified(const std::string& text, RuleMonitor monitor) {
  Arena arena;
  Names names;
  Builder builder(arena, std::move(monitor));
  return to_string(builder.simplify(parse_expr(arena, text, names)));
}

struct Lowered {
  std::string name;
  std::string text;
};

std::string standard_error_of(const std::string& command) {
  std::FILE* const pipe = popen(fmt::format("exec 2>&1 >/dev/null; {}", command).c_str(), "r");
  if (!pipe) fail({.message = fmt::format("cannot run `{}`", command)});
  std::string text;
  for (int byte = 0; (byte = std::fgetc(pipe)) != EOF;) text += static_cast<char>(byte);
  if (pclose(pipe) != 0) fmt::print(stderr, "warning: `{}` failed\n", command);
  return text;
}

std::vector<Lowered> pipelines_of(const std::string& command, const std::string& rules_off) {
  setenv("SYLVITE_DEBUG", "lowered", 1);             // NOLINT(concurrency-mt-unsafe)
  setenv("SYLVITE_RULES_OFF", rules_off.c_str(), 1); // NOLINT(concurrency-mt-unsafe)
  constexpr std::string_view heading = "# lowered ";
  std::vector<Lowered> pipelines;
  std::istringstream lines(standard_error_of(command));
  for (std::string line; std::getline(lines, line);) {
    if (!line.starts_with(heading)) continue;
    Lowered& pipeline = pipelines.emplace_back(Lowered{line.substr(heading.size())});
    while (std::getline(lines, line) && line != "# end") pipeline.text += line + "\n";
  }
  return pipelines;
}

} // namespace

ExitCode run_ablate_program(const std::vector<std::string>& rules, const std::string& command) {
  rules_named(rules);
  const std::vector<Lowered> with = pipelines_of(command, "");
  if (with.empty()) fail({.message = fmt::format("`{}` lowered no pipeline", command)});
  const std::vector<Lowered> without = pipelines_of(command, fmt::to_string(fmt::join(rules, ",")));
  int changed = 0;
  for (size_t i = 0; i < with.size(); ++i) {
    const bool is_lowered = i < without.size();
    if (is_lowered && with[i].text == without[i].text) continue;
    ++changed;
    fmt::print("pipeline {} (`{}`): {} characters of IR become {}\n", i + 1, with[i].name,
               with[i].text.size(), is_lowered ? std::to_string(without[i].text.size()) : "none");
  }
  fmt::print("{} of {} pipelines change\n", changed, with.size());
  return ExitCode::Passed;
}

ExitCode run_ablate(const std::vector<std::string>& rules, const std::string& path) {
  const std::set<const RuleInfo*> off = rules_named(rules);
  int total = 0;
  int changed = 0;
  const bool is_clean = for_each_line(path, [&](const Line& line) {
    if (!line.expression) return;
    const std::string text = to_string(line.expression);
    const std::string with = simplified(text, {});
    const std::string without =
        simplified(text, [&](const RuleInfo& rule, Expr) { return !off.contains(&rule); });
    ++total;
    if (with == without) return;
    ++changed;
    fmt::print("line {}: {}\n  with:    {}\n  without: {}\n", line.number, text, with, without);
  });
  fmt::print("{} of {} results change\n", changed, total);
  return is_clean ? ExitCode::Passed : ExitCode::Failed;
}

} // namespace sylvite::tool
