#include "lowering/loops/steady_state.h"

#include "ir/algebra/choices.h"
#include "ir/algebra/solve.h"
#include "lowering/marks.h"
#include "lowering/provenance.h"

#include <algorithm>

namespace sylvite::lowering {

SteadyState::SteadyState(Builder& builder, const ir::For& loop)
    : builder_(builder), loop_(loop), steady_body_(loop.body), holds_(builder.boolean(true)),
      over_short_loops_(builder, [this](const Symbol* symbol) -> std::optional<Interval> {
        const auto inner = short_loops_.find(symbol);
        if (inner == short_loops_.end()) return std::nullopt;
        return Interval{over_short_loops_(inner->second.min).min,
                        over_short_loops_(inner->second.max).max};
      }) {
  ir::for_each_stmt(steady_body_, [&](Stmt& stmt) {
    const size_t before = decided_.size();
    ir::for_each_expr(stmt, [&](Expr& e) { e = decide(e); });
    decides_values_ |= decided_.size() > before && !stmt.as<ir::If>();
    if (const auto* let = stmt.as<ir::Let>()) inner_symbols_.insert(let->symbol);
    if (const auto* inner = stmt.as<ir::For>()) {
      if (has_constant_extent(inner->kind) || inner->origin.is_reduction) {
        short_loops_[inner->variable] = {inner->min, inner->max};
      } else {
        inner_symbols_.insert(inner->variable);
        is_innermost_ = false;
      }
    }
  });
}

/// Whether a value holds a `likely` that no choice inside it has claimed.
bool SteadyState::is_marked(Expr e) {
  if (!e.has(ir::HasLikely)) return false;
  if (e.is(Op::Likely)) return true;
  const bool passes_on = e.is(Op::Add) || e.is(Op::Sub) || e.is(Op::Mul) || e.is(Op::Div) ||
                         e.is(Op::Cast) || e.is(Op::Data);
  if (!passes_on) return false;
  if (const bool* known = marked_.find(e)) return *known;
  const bool marked = std::any_of(e.operands().begin(), e.operands().end(),
                                  [&](Expr operand) { return is_marked(operand); });
  marked_.set(e, marked);
  return marked;
}

/// The inner half of a clamp passes its mark on to the outer half.
bool SteadyState::is_marked_choice(Expr e) {
  if (e.is(Op::Data) || e.is(Op::Cast) || (e.is(Op::Add) && e[1].is(Op::Literal))) {
    return is_marked_choice(e[0]);
  }
  if (!e.has(ir::HasLikely) || (!e.is(Op::Min) && !e.is(Op::Max))) return false;
  return is_marked(e[0]) || is_marked(e[1]) || is_marked_choice(e[0]) || is_marked_choice(e[1]);
}

Expr SteadyState::decide(Expr e) {
  if (!e.has(ir::HasLikely) || !e.may_use(loop_.variable)) return e;
  if (const Expr* known = steady_.find(e)) return *known;
  Expr result = decide_node(e);
  if (result) {
    decided_.push_back(e);
  } else {
    result = ir::map_operands(builder_, e, [&](Expr operand) { return decide(operand); });
  }
  steady_.set(e, result);
  return result;
}

/// The likely side of a choice, if the steady state can be narrowed to where it is taken.
Expr SteadyState::decide_node(Expr e) {
  if (e.is(Op::Likely) && e.type().is_bool()) {
    return require(decide(e[0])) ? builder_.boolean(true) : Expr();
  }
  const bool has_condition = e.is(Op::Select) || e.is(Op::If);
  if (!has_condition && !e.is(Op::Min) && !e.is(Op::Max)) return {};

  const Expr a = e[has_condition];
  const Expr b = e[has_condition + 1];
  bool takes_a = is_marked(a);
  if (takes_a == is_marked(b)) {
    takes_a = is_marked_choice(a);
    if (has_condition || takes_a == is_marked_choice(b)) return {};
  }
  const Expr taken = decide(takes_a ? a : b);
  Expr condition;
  if (has_condition) {
    condition = takes_a ? decide(e[0]) : builder_.negate(decide(e[0]));
  } else {
    condition = ir::takes(builder_, e.op(), taken, decide(takes_a ? b : a));
  }
  if (!require(condition)) return {};
  // The mark is spent. Left in place, it would claim the choices that the user made around it.
  return without_own_mark(taken);
}

Expr SteadyState::without_own_mark(Expr e) {
  if (e.is(Op::Likely)) return e[0];
  if (!is_marked(e)) return e;
  if (const Expr* known = unmarked_.find(e)) return *known;
  const Expr result =
      ir::map_operands(builder_, e, [&](Expr operand) { return without_own_mark(operand); });
  unmarked_.set(e, result);
  return result;
}

/// A reduction of plain stores may load a value early that each of its iterations loads, as when
/// its taps start at a place from a table.
bool SteadyState::can_test_early(Expr condition) const {
  if (is_about_coordinates(condition)) return true;
  bool is_plain = loop_.origin.is_reduction && loop_.kind == ir::LoopKind::Serial;
  std::vector<const Symbol*> changing;
  ir::Visited visited;
  ir::for_each_stmt(loop_.body, [&](const Stmt& stmt) {
    const auto* store = stmt.as<ir::Store>();
    const auto* inner = stmt.as<ir::For>();
    is_plain &= store ? !store->mask : inner && has_constant_extent(inner->kind);
    if (!is_plain) return;
    changing.push_back(store ? store->buffer : inner->variable);
    ir::for_each_expr(stmt, [&](Expr root) {
      ir::walk(root, visited,
               [&](Expr e) { return is_plain &= !e.is(Op::If) && !e.has(ir::HasEffect); });
    });
  });
  ir::walk(condition, [&](Expr e) {
    is_plain &= !e.is(Op::Load) || !ir::uses(e, loop_.variable);
    return is_plain;
  });
  return is_plain && std::ranges::none_of(changing, [&](const Symbol* symbol) {
           return ir::uses(condition, symbol);
         });
}

bool SteadyState::require(Expr marked) {
  const Expr condition = MarkRemover(builder_, Op::Likely)(marked);
  if (const bool* known = required_.find(condition)) return *known;
  required_.set(condition, false);
  if (!ir::uses(condition, loop_.variable) || !can_test_early(condition)) return false;

  const Expr throughout =
      is_about_coordinates(condition) ? over_short_loops_(condition).min : condition;
  if (!throughout) return false;
  bool uses_inner_symbol = false;
  ir::walk(throughout, [&](Expr e) {
    uses_inner_symbol |= e.is(Op::Variable) && inner_symbols_.contains(e.symbol());
    return !uses_inner_symbol;
  });
  if (uses_inner_symbol) return false;

  const ir::Solution solution = ir::solve_inner(builder_, throughout, loop_.variable);
  if (solution.holds.is_false()) return false;
  range_ = ir::intersection(builder_, range_, solution.interval);
  holds_ = builder_.both(holds_, solution.holds);
  spans_short_loops_ |= throughout != condition;
  required_.set(condition, true);
  return true;
}

Block SteadyState::edge_body() {
  ir::ExprMap<bool> spent;
  for (const Expr e : decided_) spent.set(e, true);
  ir::ExprMap<Expr> memo;
  const std::function<Expr(Expr)> unmark = [&](Expr e) {
    if (!e.has(ir::HasLikely)) return e;
    if (const Expr* known = memo.find(e)) return *known;
    const bool is_spent = spent.find(e) != nullptr;
    Expr result = ir::map_operands(builder_, e, [&](Expr operand) {
      const bool holds_mark = is_spent && !e.is(Op::Likely) && !operand.type().is_bool();
      return holds_mark ? without_own_mark(unmark(operand)) : unmark(operand);
    });
    // At the edge of a boundary condition a guard may well hold, and its mark earns it a fast path.
    if (is_spent && result.is(Op::Likely) && !decides_values_) result = result[0];
    memo.set(e, result);
    return result;
  };
  Block body = loop_.body;
  ir::for_each_stmt(body,
                    [&](Stmt& stmt) { ir::for_each_expr(stmt, [&](Expr& e) { e = unmark(e); }); });
  mark_as_edge(body);
  return body;
}

} // namespace sylvite::lowering
