// The names from the layers below that every pass uses.
#pragma once

#include "ir/algebra/builder.h"
#include "ir/algebra/interval.h"
#include "ir/core/diagnostic.h"
#include "ir/core/stmt.h"

#include <iterator>
#include <vector>

namespace sylvite::lowering {

using ir::Block;
using ir::Builder;
using ir::Expr;
using ir::Interval;
using ir::Op;
using ir::Stmt;
using ir::Symbol;
namespace types = ir::types;

/// An interval for each dimension.
using Box = std::vector<Interval>;

/// Whether an expression has no load and no effect, and so may be evaluated anywhere in scope.
inline bool is_about_coordinates(Expr e) {
  return !e.has(ir::ReadsMemory) && !e.has(ir::HasEffect);
}

/// Whether a loop of this kind turns into straight-line code.
inline bool has_constant_extent(ir::LoopKind kind) {
  return kind == ir::LoopKind::Vectorized || kind == ir::LoopKind::Unrolled;
}

inline Expr extent_of(Builder& builder, const Interval& interval) {
  return builder.add(builder.sub(interval.max, interval.min), 1);
}

inline Interval interval_from(Builder& builder, Expr min, Expr extent) {
  return {min, builder.add(builder.add(min, extent), -1)};
}

inline void append(Block& block, Block more) {
  block.insert(block.end(), std::make_move_iterator(more.begin()),
               std::make_move_iterator(more.end()));
}

/// A block of one statement. A braced list would copy it.
inline Block block_of(Stmt stmt) {
  Block block;
  block.push_back(std::move(stmt));
  return block;
}

} // namespace sylvite::lowering
