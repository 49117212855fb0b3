#include "ir/algebra/bounds_tracker.h"

#include "ir/algebra/auditor.h"
#include "ir/algebra/cancel.h"
#include "ir/algebra/chain.h"
#include "ir/algebra/context_prover.h"
#include "ir/algebra/generated.h"
#include "ir/algebra/monotonic.h"
#include "ir/algebra/substitute.h"

#include <algorithm>

namespace sylvite::ir {
namespace {

using enum Context::Fact::Kind;

/// Steps for one proof: few for those that every loop body asks for, and more on request.
constexpr int quick_budget = 32;
constexpr int thorough_budget = 512;

/// How far the aggressive search replaces symbols.
constexpr int most_substitutions = 24;
constexpr uint32_t largest_substituted = 2000;

bool is_stable(Expr e) {
  return !e.has(ReadsMutableMemory) && !e.has(HasEffect);
}

/// The operators that have rules which ask what is `known`.
bool depends_on_order(Expr e) {
  const bool compares = info(e.op()).typing == Typing::Comparison;
  return (compares || e.is(Op::Min) || e.is(Op::Max) || e.is(Op::Div) || e.is(Op::Mod)) &&
         e[0].type().is_exact();
}

Number tighter(Number a, Number b) {
  return !a.is_known() || b < a ? b : a;
}

} // namespace

/// It finds a lower bound as an upper bound of the value times `sign`.
struct BoundsTracker::State {
  explicit State(Builder& builder) : builder(builder), context(builder), prover(builder, context) {}

  void forget() {
    prover.forget();
    simplified.clear();
  }

  void assume(Expr condition, bool holds) {
    if (condition.is(Op::Likely)) return assume(condition[0], holds);
    if (condition.is(Op::Not)) return assume(condition[0], !holds);
    if (condition.is(holds ? Op::And : Op::Or)) {
      assume(condition[0], holds);
      return assume(condition[1], holds);
    }
    const Symbol* const symbol = innermost_symbol(condition);
    if (!symbol || !is_stable(condition)) return;
    Context::Fact fact{Condition, symbol, holds ? condition : builder.negate(condition)};
    if (condition.is(Op::Variable)) fact.interval = Interval::point(builder.boolean(holds));
    context.add(fact);
  }

  Expr simplify(Expr e, ExprMap<Expr>& memo) {
    if (!context.may_concern(e)) return e;
    if (const Expr* known = memo.find(e)) return *known;
    Expr result = assumed_value(e);
    if (!result) {
      const Expr rebuilt = map_operands(builder, e, [&](Expr x) { return simplify(x, memo); });
      result = decide(rebuilt);
      if (result != rebuilt) result = simplify(result, memo);
    }
    memo.set(e, result);
    return result;
  }

  Expr assumed_value(Expr e) const {
    const std::optional<bool> truth =
        e.type() == types::boolean ? context.truth_of(e) : std::nullopt;
    return truth ? builder.boolean(*truth) : Expr();
  }

  /// One step at the root, which descends the simplifier's own order.
  Expr decide(Expr e) {
    const bool may_be_pinned = e.is(Op::Variable) || e.is(Op::Div) || e.type().is_bool();
    if (may_be_pinned && is_stable(e) && !e.type().is_vector() && !e.type().is_floating()) {
      if (const Interval range = prover.constant_range(e); range.is_point()) return range.min;
    }
    if (!depends_on_order(e) || !context.may_concern(e)) return e;
    if (forms_chains(e.op(), e.type())) return join_chains(prover, e, generated::simplify);
    const Expr result = generated::simplify(prover, e);
    return result ? result : e;
  }

  bool can_prove(Expr condition) {
    if (condition.is(Op::Literal)) return condition.is_true();
    if (condition.is(Op::Likely)) return can_prove(condition[0]);
    if (condition.is(Op::And)) return can_prove(condition[0]) && can_prove(condition[1]);
    prover.set_budget(thorough_budget);
    ExprMap<Expr> memo;
    const Expr rest = simplify(condition, memo);
    if (rest.is(Op::Literal)) return rest.is_true();
    if (rest.is(Op::Variable)) {
      const int place = context.definition_of(rest.symbol());
      return place != Context::none && can_prove(context[place].interval->min);
    }
    const bool orders = rest.is(Op::Lt) || rest.is(Op::Le);
    if ((!orders && !rest.is(Op::Eq)) || rest[0].type().element() != types::exact) return false;
    const Expr excess = builder.sub(rest[0], rest[1]);
    if (!orders && !(bound_by_substitution(excess, -1) <= 0)) return false;
    return bound_by_substitution(excess, 1) <= (rest.is(Op::Lt) ? -1 : 0);
  }

  Number quick_bound(Expr e, int sign) {
    if (e.type().is_floating()) return {};
    const Interval range = prover.constant_range(e);
    return value_of(sign > 0 ? range.max : range.min) * sign;
  }

  /// Replaces the symbols of `e`, the latest first, by what can only raise `e*sign`.
  Number bound_by_substitution(Expr e, int sign) {
    Number best;
    int before = static_cast<int>(context.size());
    for (int round = 0; round < most_substitutions && e.size() <= largest_substituted; ++round) {
      e = cancel_correlated(builder, e);
      best = tighter(best, quick_bound(e, sign));
      before = latest_definition(e, before);
      if (before == Context::none) break;
      const Context::Fact fact = context[before];
      if (const Expr end = extreme_end(e, fact, sign)) e = substitute(builder, e, fact.symbol, end);
    }
    return best;
  }

  int latest_definition(Expr e, int before) const {
    int latest = Context::none;
    walk(e, [&](Expr node) {
      const int place = node.is(Op::Variable) ? context.definition_of(node.symbol()) : before;
      if (place < before) latest = std::max(latest, place);
      return context.may_concern(node);
    });
    return latest;
  }

  Expr extreme_end(Expr e, const Context::Fact& fact, int sign) {
    if (fact.kind == Binding) return fact.interval->min;
    const Direction way = direction(builder, e, fact.symbol);
    if (way == Direction::Unknown) return {};
    return (way == Direction::Falling) == (sign < 0) ? fact.interval->max : fact.interval->min;
  }

  /// The least bound below `limit` that the prover can show, or else `limit`.
  Number bound_by_search(Expr e, int sign, Number limit) {
    const auto is_bound = [&](Number n) {
      return prover.known(Conjecture().plus(e, sign).plus(0 - n));
    };
    prover.set_budget(thorough_budget);
    Number high = limit.is_known() ? limit - 1 : Number(INT32_MAX);
    if (!is_bound(high)) return limit;
    for (Number low = INT32_MIN; low + 1 < high;) {
      const Number middle = (low + high) / 2;
      (is_bound(middle) ? high : low) = middle;
    }
    return high;
  }

  /// The answer to a caller, from an upper bound of `e*sign`.
  std::optional<int64_t> conclude(Expr e, int sign, Number greatest) const {
    const Number end = greatest * sign;
    if (!end.is_small()) return std::nullopt;
    const auto bound = static_cast<int64_t>(end.value());
    audit_facts(e, sign > 0 ? Facts{.max = bound} : Facts{.min = bound});
    return bound;
  }

  void audit_facts(Expr e, const Facts& facts) const {
    if (e && builder.auditor()) builder.auditor()->check_facts(e, facts, {&context});
  }

  Builder& builder;
  Context context;
  ContextProver prover;
  ExprMap<Expr> simplified;
};

BoundsTracker::Scope::Scope(BoundsTracker& tracker)
    : tracker_(tracker), fact_count_(tracker.state_->context.size()) {}

BoundsTracker::Scope::~Scope() {
  State& state = *tracker_.state_;
  if (state.context.size() == fact_count_) return;
  state.context.truncate(fact_count_);
  state.forget();
}

BoundsTracker::BoundsTracker(Builder& builder) : state_(std::make_unique<State>(builder)) {}
BoundsTracker::~BoundsTracker() = default;

void BoundsTracker::bind(const Symbol* symbol, Expr value) {
  if (symbol->is_buffer() || !is_stable(value)) return;
  state_->audit_facts(value, symbol->facts);
  state_->context.add({Binding, symbol, {}, Interval::point(value)});
}

void BoundsTracker::enter_loop(const Symbol* variable, Expr min, Expr max) {
  const Interval range{is_stable(min) ? min : Expr(), is_stable(max) ? max : Expr()};
  state_->audit_facts(range.min, {.min = variable->facts.min});
  state_->audit_facts(range.max, {.max = variable->facts.max});
  state_->context.add({Loop, variable, {}, range});
}

void BoundsTracker::assume(Expr condition) {
  if (condition.type().is_vector()) return;
  const Context& context = state_->context;
  const auto first = static_cast<int>(context.size());
  state_->assume(condition, true);
  state_->forget();
  Auditor* const auditor = state_->builder.auditor();
  for (int at = first; auditor && at < static_cast<int>(context.size()); ++at) {
    auditor->check_true(context[at].condition, {.given = condition});
  }
}

Expr BoundsTracker::simplify_with_context(Expr e) {
  state_->prover.set_budget(quick_budget);
  const Expr result = state_->simplify(e, state_->simplified);
  if (Auditor* const auditor = state_->builder.auditor()) {
    auditor->check_equal(e, result, {&state_->context});
  }
  return result;
}

bool BoundsTracker::can_prove(Expr condition) {
  const bool holds = state_->can_prove(condition);
  if (Auditor* const auditor = state_->builder.auditor(); auditor && holds) {
    auditor->check_true(condition, {&state_->context});
  }
  return holds;
}

std::optional<int64_t> BoundsTracker::find_constant_bound(Expr e, End end) {
  const int sign = end == End::Upper ? 1 : -1;
  return state_->conclude(e, sign, state_->quick_bound(e, sign));
}

std::optional<int64_t> BoundsTracker::find_constant_bound_aggressive(Expr e, End end) {
  if (e.is(Op::Literal)) return find_constant_bound(e, end);
  const int sign = end == End::Upper ? 1 : -1;
  Number bound = tighter(state_->quick_bound(e, sign), state_->bound_by_substitution(e, sign));
  if (e.type().is_exact()) bound = state_->bound_by_search(e, sign, bound);
  return state_->conclude(e, sign, bound);
}

} // namespace sylvite::ir
