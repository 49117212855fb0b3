#include "commands.h"
#include "input.h"
#include "ir/core/diagnostic.h"
#include "ir/core/text.h"
#include "rule_catalog.h"

#include <fmt/core.h>

#include <set>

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

} // namespace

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
