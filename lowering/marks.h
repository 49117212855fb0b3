// Removes the operators that only carry a hint: `likely` and `promise_clamped`.
#pragma once

#include "ir/core/traverse.h"
#include "lowering/vocabulary.h"

namespace sylvite::lowering {

/// Replaces each node of one operator by its first operand. One memo serves every expression.
class MarkRemover {
public:
  MarkRemover(Builder& builder, Op mark) : builder_(builder), mark_(mark) {}

  Expr operator()(Expr e) {
    if (!e || e.operands().empty() || (mark_ == Op::Likely && !e.has(ir::HasLikely))) return e;
    if (const Expr* known = memo_.find(e)) return *known;
    const Expr result =
        e.is(mark_) ? (*this)(e[0]) : ir::map_operands(builder_, e, std::ref(*this));
    memo_.set(e, result);
    return result;
  }

  Interval operator()(const Interval& interval) {
    return {(*this)(interval.min), (*this)(interval.max)};
  }

private:
  Builder& builder_;
  Op mark_;
  ir::ExprMap<Expr> memo_;
};

} // namespace sylvite::lowering
