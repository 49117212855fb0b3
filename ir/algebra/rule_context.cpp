#include "ir/algebra/rule_context.h"

#include "ir/algebra/chain.h"
#include "ir/algebra/generated.h"

#include <algorithm>

namespace sylvite::ir {
namespace {

constexpr int proof_budget = 64;

} // namespace

Expr RuleContext::make_rest(const Split& split) {
  return rest_of_chain(*this, split);
}

bool RuleContext::prove(const Conjecture& conjecture) {
  const Inequality goal(conjecture);
  if (!goal.is_valid()) return false;
  Number greatest = goal.offset();
  for (const Inequality::Term& term : goal.terms()) {
    greatest = greatest + (term.factor > 0 ? upper(term.atom()) : lower(term.atom())) * term.factor;
    if (!greatest.is_known()) break;
  }
  if (greatest <= 0) return true;
  const Step step(*this);
  return step.is_within(proof_budget) && generated::inequalities(*this, goal);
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
