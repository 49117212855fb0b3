#include "lowering/stages/value_bounds.h"

#include <algorithm>

namespace sylvite::lowering {

ValueBounds::ValueBounds(Builder& builder, const StageGraph& graph)
    : builder_(builder), graph_(graph) {}

Expr ValueBounds::clamp_loads(Expr index) {
  if (!index.has(ir::ReadsMutableMemory)) return index;
  if (const Expr* known = clamped_.find(index)) return *known;

  Expr result = index;
  if (!index.is(Op::Load)) {
    result = ir::map_operands(builder_, index, [&](Expr operand) { return clamp_loads(operand); });
  } else if (index.symbol()->role == Symbol::Role::Buffer && !index.type().is_bool()) {
    const Interval& range = range_of(index.symbol());
    if (range.max) result = builder_.min(result, range.max);
    if (range.min) result = builder_.max(result, range.min);
  }
  clamped_.set(index, result);
  return result;
}

const Interval& ValueBounds::range_of(const Symbol* buffer) {
  const auto [entry, is_new] = ranges_.try_emplace(buffer);
  Interval& range = entry->second;
  const Func& func = static_cast<const Func&>(*graph_.by_buffer.at(buffer));
  if (!is_new || func.function->definitions.size() != 1 || func.is_extern()) return range;

  const Stage& stage = func.stages.front();
  const auto component = std::find(func.buffers.begin(), func.buffers.end(), buffer);
  const size_t position = component - func.buffers.begin();
  if (!stage.defined[position].is_true()) return range;
  ir::IntervalAnalysis bounds(builder_, [&](const Symbol* symbol) -> std::optional<Interval> {
    for (const Stage::Variable& variable : stage.variables) {
      if (variable.symbol == symbol) return Interval{};
    }
    return std::nullopt;
  });
  range = bounds(clamp_loads(stage.values[position]));
  return range;
}

} // namespace sylvite::lowering
