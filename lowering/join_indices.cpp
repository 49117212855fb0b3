#include "ir/algebra/auditor.h"
#include "ir/algebra/division_laws.h"
#include "ir/algebra/laws.h"
#include "ir/core/traverse.h"
#include "lowering/passes.h"
#include "lowering/provenance.h"
#include "lowering/rewrite.h"

#include <algorithm>
#include <set>

namespace sylvite::lowering {
namespace {

/// An index is taken apart as a tree.
constexpr uint32_t largest_index = 1000;

bool laws_are_proved() {
  return ir::laws::remainder_of_quotient.has(types::exact) &&
         ir::distributes_over(Op::Mul, Op::Add, types::exact) &&
         ir::distributes_over(Op::Mul, Op::Sub, types::exact);
}

bool is_flat_load(Expr e) {
  return e.is(Op::Load) && e.operands().size() == 1;
}

/// An index as a sum of multiples of the parts that vary with one loop, where each remainder
/// `x % y` is written `x - x/y*y`. If the access is dense, the quotients then cancel.
class Expansion {
public:
  Expansion(Builder& builder, const Symbol* variable, Expr index)
      : builder_(builder), variable_(variable), rest_(builder.coordinate(0)) {
    bool has_remainder = false;
    ir::walk(index, [&](Expr e) {
      if (e.is(Op::Div)) quotients_.push_back(e);
      has_remainder |= e.is(Op::Mod) && varies(e);
      return e.may_use(variable);
    });
    if (has_remainder) add(index, builder.coordinate(1), false);
  }

  const std::vector<Expr>& remainders() const { return remainders_; }

  /// The condition that no quotient is left.
  Expr is_dense() const {
    Expr all = builder_.boolean(!remainders_.empty());
    for (const Term& term : terms_) {
      if (!term.is_quotient) continue;
      if (term.count == 1) return builder_.boolean(false);
      all = builder_.both(all, builder_.eq(term.factor, builder_.coordinate(0)));
    }
    return all;
  }

  /// The index, where that holds.
  Expr joined() const {
    Expr sum = rest_;
    for (const Term& term : terms_) {
      if (!term.is_quotient) sum = builder_.add(sum, builder_.mul(term.value, term.factor));
    }
    return sum;
  }

private:
  struct Term {
    Expr value;
    Expr factor;
    int count = 0;            ///< How often it occurs.
    bool is_quotient = false; ///< A remainder gave it.
  };

  bool varies(Expr e) const { return ir::uses(e, variable_); }
  Expr negated(Expr e) const { return builder_.sub(builder_.coordinate(0), e); }

  /// A remainder may have lost a multiple of the divisor that its quotient still has.
  Expr numerator_of(Expr remainder) const {
    const auto partner = std::ranges::find_if(quotients_, [&](Expr quotient) {
      return quotient[1] == remainder[1] && builder_.mod(quotient[0], quotient[1]) == remainder;
    });
    return (partner != quotients_.end() ? *partner : remainder)[0];
  }

  void add(Expr e, Expr factor, bool is_of_quotient) {
    if (!varies(e)) {
      rest_ = builder_.add(rest_, builder_.mul(e, factor));
    } else if (e.is(Op::Add) || e.is(Op::Sub)) {
      add(e[0], factor, is_of_quotient);
      add(e[1], e.is(Op::Add) ? factor : negated(factor), is_of_quotient);
    } else if (e.is(Op::Mul) && varies(e[0]) != varies(e[1])) {
      const size_t side = varies(e[0]) ? 0 : 1;
      add(e[side], builder_.mul(factor, e[1 - side]), is_of_quotient);
    } else if (e.is(Op::Mod) && !varies(e[1]) && e[1].facts().min > 0) {
      remainders_.push_back(e);
      const Expr numerator = numerator_of(e);
      add(numerator, factor, is_of_quotient);
      add(builder_.div(numerator, e[1]), negated(builder_.mul(factor, e[1])), true);
    } else {
      auto term = std::ranges::find(terms_, e, &Term::value);
      if (term == terms_.end()) term = terms_.insert(term, {e, builder_.coordinate(0)});
      term->factor = builder_.add(term->factor, factor);
      term->is_quotient |= is_of_quotient && e.is(Op::Div);
      ++term->count;
    }
  }

  Builder& builder_;
  const Symbol* variable_;
  Expr rest_;
  std::vector<Term> terms_;
  std::vector<Expr> quotients_;
  std::vector<Expr> remainders_;
};

/// What the statements of one loop hold.
struct Contents {
  explicit Contents(const ir::For& loop) {
    enter(loop);
    ir::Visited visited;
    ir::for_each_stmt(loop.body, [&](const Stmt& stmt) {
      if (const auto* inner = stmt.as<ir::For>()) enter(*inner);
      if (const auto* let = stmt.as<ir::Let>()) bound.push_back(let->symbol);
      if (const auto* store = stmt.as<ir::Store>()) indices.push_back(store->indices.front());
      ir::for_each_expr(stmt, [&](Expr root) {
        ir::walk(root, visited, [&](Expr e) {
          if (is_flat_load(e)) indices.push_back(e[0]);
          return e.may_use(loop.variable) && e.has(ir::ReadsMemory);
        });
      });
    });
  }

  void enter(const ir::For& loop) {
    bool is_innermost = true;
    ir::for_each_stmt(loop.body, [&](const Stmt& stmt) { is_innermost &= !stmt.as<ir::For>(); });
    if (is_innermost || loop.kind == ir::LoopKind::Vectorized) fastest.push_back(loop.variable);
    bound.push_back(loop.variable);
  }

  std::vector<Expr> indices;
  std::vector<const Symbol*> bound;
  std::vector<const Symbol*> fastest; ///< The variables of innermost and of vectorized loops.
};

bool uses_any(Expr e, const std::vector<const Symbol*>& symbols) {
  return std::ranges::any_of(symbols, [&](const Symbol* symbol) { return ir::uses(e, symbol); });
}

/// The masks of the symbols that are in the numerators both of a quotient and of a remainder.
uint64_t divided_symbols(const Block& body) {
  uint64_t in_quotients = 0;
  uint64_t in_remainders = 0;
  ir::Visited visited;
  ir::for_each_stmt(body, [&](const Stmt& stmt) {
    if (!stmt.as<ir::Store>()) return;
    ir::for_each_expr(stmt, [&](Expr root) {
      ir::walk(root, visited, [&](Expr e) {
        if (e.is(Op::Div) && e.type().is_exact()) in_quotients |= e[0].node().symbols;
        if (e.is(Op::Mod) && e.type().is_exact()) in_remainders |= e[0].node().symbols;
        return true;
      });
    });
  });
  return in_quotients & in_remainders;
}

class Joiner {
public:
  explicit Joiner(Context& context) : builder_(context.builder), tracker_(context.tracker) {}

  std::optional<Block> visit(ir::For& loop) {
    const Contents contents(loop);
    const auto is_fast = [&](Expr remainder) { return uses_any(remainder, contents.fastest); };
    Replacements always;
    Replacements if_dense;
    Expr are_dense = builder_.boolean(true);
    for (const Expr index : contents.indices) {
      if (index.size() > largest_index || !is_about_coordinates(index)) continue;
      const Expansion expansion(builder_, loop.variable, index);
      const Expr is_dense = expansion.is_dense();
      if (is_dense.is_false()) continue;
      if (ir::Auditor* const auditor = builder_.auditor()) {
        auditor->check_equal(index, expansion.joined(), {.given = is_dense});
      }
      if (holds_inside(loop, expansion.remainders(), is_dense)) {
        always.emplace_back(index, expansion.joined());
      } else if (std::ranges::any_of(expansion.remainders(), is_fast) &&
                 !uses_any(is_dense, contents.bound) && !general_.contains(loop.variable)) {
        if_dense.emplace_back(index, expansion.joined());
        are_dense = builder_.both(are_dense, is_dense);
      }
    }
    replace(loop.body, always);
    if (if_dense.empty() || are_dense.is_false()) return std::nullopt;

    // The strides are known only when the pipeline runs, so it chooses between two loops.
    general_.insert(contents.bound.begin(), contents.bound.end());
    Block dense = block_of(loop);
    replace(dense, if_dense);
    Block general = block_of(std::move(loop));
    mark_as_edge(general);
    return block_of(
        ir::If{are_dense, Copier(builder_, Copier::Symbols::Fresh)(dense), std::move(general)});
  }

private:
  using Replacements = std::vector<std::pair<Expr, Expr>>;

  /// A divisor is an extent that is raised to 1, and a loop does not run if that changes anything.
  bool holds_inside(const ir::For& loop, const std::vector<Expr>& remainders, Expr condition) {
    const ir::BoundsTracker::Scope inside(tracker_);
    for (const Expr remainder : remainders) {
      const Expr divisor = remainder[1];
      if (!divisor.is(Op::Max)) continue;
      const Expr is_raised = builder_.lt(divisor[0], divisor[1]);
      if (is_empty_if(loop, is_raised)) tracker_.assume(builder_.negate(is_raised));
    }
    return tracker_.can_prove(condition);
  }

  bool is_empty_if(const ir::For& loop, Expr condition) {
    const ir::BoundsTracker::Scope supposing(tracker_);
    tracker_.assume(condition);
    return tracker_.can_prove(builder_.lt(loop.max, loop.min));
  }

  void replace(Block& block, const Replacements& replacements) {
    if (replacements.empty()) return;
    ir::ExprMap<Expr> memo;
    for (const auto& [index, joined] : replacements) memo.set(index, joined);
    ir::for_each_stmt(block, [&](Stmt& stmt) {
      ir::for_each_expr(stmt, [&](Expr& e) { e = replace(e, memo); });
    });
  }

  Expr replace(Expr e, ir::ExprMap<Expr>& memo) {
    if (const Expr* known = memo.find(e)) return *known;
    const Expr result = ir::map_operands(builder_, e, [&](Expr x) { return replace(x, memo); });
    memo.set(e, result);
    return result;
  }

  Builder& builder_;
  ir::BoundsTracker& tracker_;
  std::set<const Symbol*> general_; ///< Those of loops that run where an access is not dense.
};

} // namespace

void join_indices(Context& context) {
  const uint64_t divided = divided_symbols(context.module.body);
  if (divided == 0) return;
  ir::ensure(laws_are_proved(), "rules/ proves the laws that join indices");
  Joiner joiner(context);
  replace_statements(context.module.body, context.builder, &context.tracker,
                     [&](Stmt& stmt) -> std::optional<Block> {
                       auto* const loop = stmt.as<ir::For>();
                       if (!loop || (loop->variable->mask() & divided) == 0) return std::nullopt;
                       return joiner.visit(*loop);
                     });
}

} // namespace sylvite::lowering
