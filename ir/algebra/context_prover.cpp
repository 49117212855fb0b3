#include "ir/algebra/context_prover.h"

#include "ir/algebra/generated.h"

#include <algorithm>

namespace sylvite::ir {
namespace {

/// Beyond so many bindings, a range comes from a symbol's own facts. This keeps a query from
/// following a chain of them through every stage of a pipeline.
constexpr int most_bindings_open = 8;

Expr if_literal(Expr e) {
  return e && e.is(Op::Literal) ? e : Expr();
}

} // namespace

Interval ContextProver::constant_range(Expr e) {
  if (e.type().is_vector() || !context_.may_concern(e)) {
    if (!e.type().is_integer() && !e.type().is_bool()) return Interval::point(if_literal(e));
    return {literal(e.type().element(), lower(e)), literal(e.type().element(), upper(e))};
  }
  if (!ranges_) ranges_.emplace(builder(), [this](const Symbol* s) { return range_of(s); });
  const Interval range = (*ranges_)(e);
  return {if_literal(range.min), if_literal(range.max)};
}

Interval ContextProver::range_of(const Symbol* symbol) {
  const Expr variable = builder().variable(symbol);
  const Type type = variable.type();
  Interval range;
  if (type.is_vector() || type.is_handle()) return range;
  if (!type.is_floating()) range = {literal(type, lower(variable)), literal(type, upper(variable))};
  if (bindings_open_ == most_bindings_open) return range;
  ++bindings_open_;
  context_.any_interval(symbol, [&](const Interval& ends) {
    const Interval constants{ends.min ? constant_range(ends.min).min : Expr(),
                             ends.max ? constant_range(ends.max).max : Expr()};
    range = intersection(builder(), range, constants);
    return false;
  });
  --bindings_open_;
  return range;
}

/// Takes terms apart first, so that what is correlated cancels. Then each variable gives way to an
/// end of its interval, the one that was bound last first, since its ends may use the others.
bool ContextProver::prove(const Conjecture& conjecture) {
  const Inequality goal(conjecture);
  const Step step(*this);
  if (!goal.is_valid() || !step.is_within(budget_)) return false;
  if (holds_over_ranges(goal) || generated::inequalities(*this, goal)) return true;
  const Inequality::Term* const term = step.has_led_to_others() ? nullptr : latest_variable(goal);
  return term && context_.any_interval(term->atom().symbol(), [&](const Interval& ends) {
    const Expr end = term->factor > 0 ? ends.max : ends.min;
    return end && known(Conjecture().plus(goal.without(*term), 1).plus(end, term->factor));
  });
}

bool ContextProver::holds_over_ranges(const Inequality& goal) {
  Number greatest = goal.offset();
  for (const Inequality::Term& term : goal.terms()) {
    const Interval range = constant_range(term.atom());
    greatest = greatest + value_of(term.factor > 0 ? range.max : range.min) * term.factor;
    if (!greatest.is_known()) return false;
  }
  return greatest <= 0;
}

/// Of those that have an end on the side that matters.
const Inequality::Term* ContextProver::latest_variable(const Inequality& goal) const {
  const Inequality::Term* latest = nullptr;
  std::pair<int, uint64_t> latest_age;
  for (const Inequality::Term& term : goal.terms()) {
    if (!term.atom().is(Op::Variable)) continue;
    const Symbol* const symbol = term.atom().symbol();
    const std::pair age{context_.definition_of(symbol), symbol->rank()};
    const auto has_end = [&](const Interval& ends) {
      return static_cast<bool>(term.factor > 0 ? ends.max : ends.min);
    };
    if ((!latest || age > latest_age) && context_.any_interval(symbol, has_end)) {
      latest = &term;
      latest_age = age;
    }
  }
  return latest;
}

} // namespace sylvite::ir
