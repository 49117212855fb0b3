#include "codegen/explain/rule_trail.h"

#include "codegen/selection.h"
#include "codegen/selection_rules.h"

#include <algorithm>
#include <map>
#include <tuple>

namespace sylvite::codegen {
namespace {

using ir::Expr;

bool is_among(const ir::RuleInfo& rule, std::span<const ir::RuleInfo> set) {
  const std::less<> before;
  return !before(&rule, set.data()) && before(&rule, set.data() + set.size());
}

/// What stays the same when a pass reorders or regroups the lanes of a node.
auto kind_of(Expr e) {
  return std::tuple(e.op(), e.type().kind, e.type().bits, e.node().payload);
}

} // namespace

ir::RuleMonitor RuleTrail::monitor() {
  return [this, usual = ir::monitor_from_environment()](const ir::RuleInfo& rule, Expr matched) {
    if (usual && !usual(rule, matched)) return false;
    using namespace ir::generated;
    if (is_among(rule, lift_rules()) || is_among(rule, select_rules())) firing_ = &rule;
    return true;
  };
}

void RuleTrail::made(Expr e) {
  if (firing_ && e.type().is_vector()) rules_.set(e, {firing_});
}

void RuleTrail::expand(Expr e, Expr replacement) {
  if (!rules_of(e)) return;
  walk(replacement, [&](Expr part) {
    if (std::ranges::count(e.operands(), part) > 0) return false;
    if (!rules_of(part)) rules_.set(part, *rules_of(e));
    return true;
  });
}

void RuleTrail::copy(Expr e, Expr other) {
  if (other.is(e.op()) && rules_of(e) && !rules_of(other)) rules_.set(other, *rules_of(e));
}

void RuleTrail::follow(const ir::Block& selected, const ir::Block& remade) {
  const auto before = statements_of(selected);
  const auto after = statements_of(remade);
  for (size_t i = 0; i < before.size(); ++i) {
    std::map<decltype(kind_of({})), Rules> candidates;
    ir::Visited old;
    walk_nodes(*before[i], [&](Expr e) {
      old.set(e, true);
      // Plain arithmetic and shuffles are too common to be known by their kind.
      if (rules_of(e) && (is_instruction(e) || info(e.op()).category == ir::Category::Derived)) {
        Rules& rules = candidates[kind_of(e)];
        const ir::RuleInfo* const rule = rules_of(e)->front();
        if (std::ranges::count(rules, rule) == 0) rules.push_back(rule);
      }
      return true;
    });
    walk_nodes(*after.at(i), [&](Expr e) {
      if (old.find(e)) return false;
      const auto known = candidates.find(kind_of(e));
      if (known != candidates.end() && !rules_of(e)) rules_.set(e, known->second);
      return true;
    });
  }
}

std::vector<const ir::Stmt*> statements_of(const ir::Block& block) {
  std::vector<const ir::Stmt*> statements;
  for_each_stmt(block, [&](const ir::Stmt& stmt) { statements.push_back(&stmt); });
  return statements;
}

} // namespace sylvite::codegen
