#include "lowering/loops/events.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"
#include "lowering/stages/descriptor.h"
#include "lowering/statements.h"

#include <sylvite/abi.h>

namespace sylvite::lowering {
namespace {

/// Stores values of one type end to end, and returns their address.
Expr in_memory(Builder& builder, Block& block, const char* name, ir::Type type,
               std::span<const Expr> values) {
  if (values.empty()) return null_handle(builder);
  const Symbol* const buffer =
      allocate_scratch(builder, block, name, type.with_lanes(1), std::ssize(values) * type.lanes);
  for (size_t i = 0; i < values.size(); ++i) {
    const Expr first = builder.coordinate(i * type.lanes);
    const Expr places = type.lanes == 1 ? first : dense_ramp(builder, first, type.lanes);
    block.emplace_back(ir::Store{buffer, {places}, builder.cast(type, values[i])});
  }
  return builder.variable(buffer);
}

/// Appends what fills the event's arrays, and returns the call of the runtime.
Expr pack(Context& context, Block& block, Expr event) {
  Builder& builder = context.builder;
  const auto number = [&](int64_t value) { return builder.literal(types::i32, value); };
  const bool is_access = event[EventCode].is_integer(halide_trace_load) ||
                         event[EventCode].is_integer(halide_trace_store);
  const ir::Type type = event[EventValue].type();
  const std::span<const Expr> value = event.operands().subspan(EventValue, is_access ? 1 : 0);
  const std::span<const Expr> coordinates = event.operands().subspan(EventCoordinates);
  const Expr operands[] = {
      builder.variable(context.module.context),
      event[EventFunc],
      event[EventTag],
      event[EventCode],
      number(abi_type(type.with_lanes(1)).code),
      number(type.bits),
      number(type.lanes),
      event[EventParent],
      event[EventComponent],
      number(std::ssize(coordinates) * type.lanes),
      in_memory(builder, block, "trace_coordinates", types::i32.with_lanes(type.lanes),
                coordinates),
      in_memory(builder, block, "trace_value", type, value),
  };
  return call(builder, "sylvite_trace", operands);
}

} // namespace

void pack_events(Context& context) {
  replace_statements(context.module.body, context.builder, nullptr,
                     [&](Stmt& stmt) -> std::optional<Block> {
                       Block block;
                       bool found = false;
                       ir::for_each_expr(stmt, [&](Expr& e) {
                         if (!is_event(e)) return;
                         e = pack(context, block, e);
                         found = true;
                       });
                       if (!found) return std::nullopt;
                       block.push_back(std::move(stmt));
                       return block;
                     });
}

} // namespace sylvite::lowering
