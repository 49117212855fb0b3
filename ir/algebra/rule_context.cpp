#include "ir/algebra/rule_context.h"

#include "ir/algebra/chain.h"
#include "ir/algebra/generated.h"

#include <algorithm>

namespace sylvite::ir {
namespace {

constexpr int proof_budget = 64;

} // namespace

Expr RuleContext::rest(const Split& split) {
  return split.rest ? split.rest : rest_of_chain(*this, split);
}

bool RuleContext::known(const Inequality& goal) {
  if (!goal.is_valid()) return false;
  uint64_t seen = 0;
  uint64_t shared = 0;
  for (const Inequality::Term& term : goal.terms()) {
    shared |= seen & term.node->symbols;
    seen |= term.node->symbols;
  }
  Number greatest = goal.offset();
  for (const Inequality::Term& term : goal.terms()) {
    const Number end = term.factor > 0 ? upper(term.atom()) : lower(term.atom());
    // Nothing can cancel an unbounded term that shares no symbol.
    if (!end.is_known() && (term.node->symbols & shared) == 0) return false;
    greatest = end.is_known() ? greatest + end * term.factor : end;
  }
  if (greatest <= 0) return true;
  const Step step(*this);
  return shared != 0 && step.is_within(proof_budget) && generated::inequalities(*this, goal);
}

bool VariableContext::varies(Expr e) {
  if (!e.may_use(variable_)) return false;
  if (const bool* answer = varies_.find(e)) return *answer;
  const bool answer = (e.has_symbol() && e.symbol() == variable_) ||
                      std::ranges::any_of(e.operands(), [&](Expr x) { return varies(x); });
  varies_.set(e, answer);
  return answer;
}

} // namespace sylvite::ir
