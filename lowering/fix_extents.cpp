#include "ir/core/text.h"
#include "lowering/limits.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"
#include "lowering/statements.h"

#include <fmt/core.h>

#include <cstdlib>

namespace sylvite::lowering {
namespace {

[[noreturn]] void refuse(const ir::For& loop, Expr extent, std::string_view reason) {
  const char* const verb = loop.kind == ir::LoopKind::Vectorized ? "vectorize" : "unroll";
  const ir::LoopOrigin& origin = loop.origin;
  ir::fail(
      {.location = origin.location,
       .message = fmt::format("cannot {} `{}` of `{}`: {}", verb, origin.var, origin.func, reason),
       .notes = {fmt::format("the extent is `{}`", ir::summary(extent))},
       .help = fmt::format("split first, as in `{}.{}({}, 16)`", origin.func, verb, origin.var)});
}

bool may_fail_to_unroll() {
  const char* const setting = std::getenv("HL_PERMIT_FAILED_UNROLL");
  return setting && std::string_view(setting) == "1";
}

std::optional<Block> fix_extent(Context& context, const ir::For& loop) {
  Builder& builder = context.builder;
  const Expr extent = extent_of(builder, {loop.min, loop.max});
  const std::optional<int64_t> most =
      context.tracker.find_constant_bound_aggressive(extent, ir::End::Upper);
  const int64_t limit =
      loop.kind == ir::LoopKind::Vectorized ? ir::Type::max_lanes : most_unrolled_copies;
  if (!most && loop.kind == ir::LoopKind::Unrolled && may_fail_to_unroll()) {
    ir::warn({loop.origin.location,
              fmt::format("`{}` of `{}` is not unrolled: its extent is not a constant",
                          loop.origin.var, loop.origin.func)});
    ir::For serial = loop;
    serial.kind = ir::LoopKind::Serial;
    return block_of(std::move(serial));
  }
  if (!most || *most > limit) {
    refuse(loop, extent,
           extent.is(Op::Literal) ? fmt::format("its extent is over the limit of {}", limit)
                                  : "its extent is not a constant");
  }
  if (loop.min.is_integer(0) && loop.max.is(Op::Literal) && *most > 1) return std::nullopt;
  if (*most < 1) return Block{};

  const Interval range{builder.coordinate(0), builder.coordinate(*most - 1)};
  const Symbol* const variable =
      declare_loop_variable(builder, loop.variable->name, range, loop.variable->depth);
  const Expr value =
      builder.add(loop.min, range.is_point() ? range.min : builder.variable(variable));
  Block body = body_at(builder, loop, value);
  if (context.tracker.find_constant_bound_aggressive(extent, ir::End::Lower) != most) {
    body = guarded(builder.make(Op::Likely, {builder.le(value, loop.max)}), std::move(body));
  }
  if (range.is_point()) return body;
  return block_of(loop_like(loop, variable, range, std::move(body)));
}

} // namespace

void fix_extents(Context& context) {
  replace_statements(context.module.body, context.builder, &context.tracker,
                     [&](Stmt& stmt) -> std::optional<Block> {
                       const auto* loop = stmt.as<ir::For>();
                       if (!loop || !has_constant_extent(loop->kind)) return std::nullopt;
                       return fix_extent(context, *loop);
                     });
}

} // namespace sylvite::lowering
