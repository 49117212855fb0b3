// Finds the iterations of a loop in which its `likely` cases hold, and its body for those.
#pragma once

#include "ir/core/traverse.h"
#include "lowering/vocabulary.h"

#include <map>
#include <set>

namespace sylvite::lowering {

/// A case belongs to the innermost loop that its condition depends on. Vectorized, unrolled and
/// reduction loops do not count, being short: the case must then hold for all their iterations.
class SteadyState {
public:
  SteadyState(Builder& builder, const ir::For& loop);

  /// Whether any case was decided.
  bool exists() const { return !decided_.empty(); }
  /// Whether a decided case differs within the short loops inside, as between vector lanes.
  bool spans_short_loops() const { return spans_short_loops_; }
  bool is_innermost() const { return is_innermost_; }

  /// Either end may be null. It may reach outside the loop, or be empty.
  const Interval& range() const { return range_; }
  /// If this is false, no iteration is steady.
  Expr holds() const { return holds_; }

  /// Both bind the symbols that the loop's body does.
  const Block& steady_body() const { return steady_body_; }
  /// The body for the other iterations, in which the decided cases are no longer likely.
  Block edge_body();

private:
  Expr decide(Expr e);
  Expr decide_node(Expr e);
  bool is_marked(Expr e);
  bool is_marked_choice(Expr e);
  bool can_test_early(Expr condition) const;
  bool require(Expr marked);
  Expr without_own_mark(Expr e);

  Builder& builder_;
  const ir::For& loop_;
  Block steady_body_;
  Interval range_;
  Expr holds_;
  bool spans_short_loops_ = false;
  bool is_innermost_ = true;
  bool decides_values_ = false; ///< Not only guards.

  std::map<const Symbol*, Interval> short_loops_;
  std::set<const Symbol*> inner_symbols_;
  ir::IntervalAnalysis over_short_loops_;
  ir::ExprMap<Expr> steady_;
  ir::ExprMap<Expr> unmarked_;
  ir::ExprMap<bool> marked_;
  ir::ExprMap<bool> required_;
  std::vector<Expr> decided_; ///< The `likely` conditions and the choices that were decided.
};

} // namespace sylvite::lowering
