#include "rulegen/instantiate.h"

#include "ir/core/traverse.h"

#include <fmt/core.h>

#include <set>

namespace sylvite::rulegen {
namespace {

using ir::Elaborator;
using ir::TextError;
using verifier::RuleSet;

/// A `fold` is worked out once its constants are matched, so it cannot match them.
void check_no_fold(const ir::Syntax& pattern) {
  if (pattern.form == ir::Syntax::Form::Call && pattern.text == "fold") {
    throw TextError(pattern.position, "`fold` belongs in a result or a guard, not in a pattern");
  }
  for (const ir::Syntax& operand : pattern.operands) check_no_fold(operand);
}

void check_lanes_are_matched(const verifier::Instance& instance, const RuleSyntax& rule) {
  std::set<int> matched;
  ir::walk(instance.pattern, [&](ir::Expr e) {
    matched.insert(e.type().lanes);
    return true;
  });
  const auto check = [&](ir::Expr root, const ir::Syntax& syntax) {
    ir::walk(root, [&](ir::Expr e) {
      if (!e.type().has_symbolic_lanes() || matched.contains(e.type().lanes)) return true;
      throw TextError(syntax.position, "this has a lane count that no vector of the pattern has");
    });
  };
  check(instance.result, rule.result);
  if (rule.guard) check(instance.guard, *rule.guard);
}

} // namespace

verifier::Instance instantiate(ir::Arena& arena, const RuleSyntax& rule, RuleSet set,
                               ir::Dialect dialect) {
  check_no_fold(rule.pattern);
  verifier::Instance instance{.type = dialect.default_type};
  dialect.is_rule = true;
  dialect.needs_annotations = set != RuleSet::Lift && set != RuleSet::Select;
  ir::Names names;
  Elaborator elaborator(arena, names, std::move(dialect));

  const Elaborator::Draft pattern = elaborator.read(rule.pattern);
  const size_t matched = elaborator.bindings().size();
  const Elaborator::Draft result =
      elaborator.read(rule.result, set == RuleSet::Alignment ? Elaborator::Context::Unbounded
                                                             : Elaborator::Context::Ordinary);
  elaborator.match(result, pattern);
  std::optional<Elaborator::Draft> guard;
  if (rule.guard) {
    guard = elaborator.read(*rule.guard, Elaborator::Context::Unbounded);
    elaborator.require(*guard, ir::types::boolean);
  }
  if (elaborator.bindings().size() > matched) {
    const ir::Syntax& name = *elaborator.bindings()[matched].syntax;
    throw TextError(name.position,
                    fmt::format("the wildcard `{}` does not appear in the pattern", name.text));
  }

  elaborator.solve();
  for (const auto& binding : elaborator.bindings()) instance.wildcards.push_back(binding.symbol);
  instance.pattern = elaborator.build(pattern);
  instance.result = elaborator.build(result);
  if (guard) instance.guard = elaborator.build(*guard);
  check_lanes_are_matched(instance, rule);
  return instance;
}

} // namespace sylvite::rulegen
