// Bounds the indices that are loaded from a stored Func, by the range of that Func's values.
#pragma once

#include "ir/core/traverse.h"
#include "lowering/stages/stage_graph.h"

#include <map>

namespace sylvite::lowering {

/// In `f(g(x))`, the region of `f` follows from what `g` can be. But a tail that rounds up may read
/// `g` where it was never computed, so the range is enforced by a clamp rather than assumed.
class ValueBounds {
public:
  ValueBounds(Builder& builder, const StageGraph& graph);

  /// The index with a clamp round each load whose Func has a narrower range than its type.
  Expr clamp_loads(Expr index);

private:
  const Interval& range_of(const Symbol* buffer);

  Builder& builder_;
  const StageGraph& graph_;
  ir::ExprMap<Expr> clamped_;
  std::map<const Symbol*, Interval> ranges_;
};

} // namespace sylvite::lowering
