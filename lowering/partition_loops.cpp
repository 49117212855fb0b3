#include "ir/algebra/solve.h"
#include "lowering/loops/steady_state.h"
#include "lowering/marks.h"
#include "lowering/passes.h"
#include "lowering/plan/plan.h"
#include "lowering/rewrite.h"
#include "lowering/statements.h"

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::lowering {
namespace {

using Symbols = Copier::Symbols;

bool has_likely(const Block& block) {
  bool found = false;
  ir::for_each_stmt(block, [&](const Stmt& stmt) {
    ir::for_each_expr(stmt, [&](Expr e) { found |= e.has(ir::HasLikely); });
  });
  return found;
}

/// A guarded tail is a reason to ask for a partition, even if the sizes turn out to leave no tail.
bool has_guarded_split(const Context& context, const ir::LoopOrigin& loop) {
  if (loop.nest < 0) return false;
  return std::ranges::any_of(context.plan->nests[loop.nest].variant.schedule->transforms,
                             [](const pipeline::LoopTransform& transform) {
                               const auto* split = std::get_if<pipeline::Split>(&transform);
                               return split && split->tail == TailStrategy::GuardWithIf;
                             });
}

void warn_of_idle_policies(const Context& context) {
  ir::for_each_stmt(context.module.body, [&](const Stmt& stmt) {
    const auto* loop = stmt.as<ir::For>();
    if (!loop || loop->partitioning != ir::Partitioning::Always || has_likely(loop->body)) return;
    if (has_guarded_split(context, loop->origin)) return;
    ir::warn({.location = loop->origin.location,
              .message = fmt::format("`{}` of `{}` has no steady state, so it is not partitioned",
                                     loop->origin.var, loop->origin.func),
              .help = "mark one with `likely`, or use `Partition::Auto`"});
  });
}

class Partitioner {
public:
  explicit Partitioner(Context& context) : builder_(context.builder), tracker_(context.tracker) {}

  std::optional<Block> visit(ir::For& loop) {
    if (has_constant_extent(loop.kind)) return std::nullopt;
    trim(loop);
    if (loop.partitioning == ir::Partitioning::Never || !has_likely(loop.body)) return std::nullopt;
    SteadyState steady(builder_, loop);
    const bool pays = steady.is_innermost() || steady.spans_short_loops() ||
                      loop.partitioning == ir::Partitioning::Always;
    if (!steady.exists() || !pays) return std::nullopt;

    // A test in each iteration of an outer loop costs nothing, and needs one edge body, not two.
    loop.partitioning = ir::Partitioning::Never;
    const bool has_two_edges = steady.range().is_bounded();
    const bool branches =
        loop.kind != ir::LoopKind::Serial || (has_two_edges && !steady.is_innermost());
    return branches ? branch_inside(loop, steady) : split(loop, steady);
  }

private:
  /// A loop that holds nothing but a guard runs only where the guard can hold.
  void trim(ir::For& loop) {
    while (loop.body.size() == 1) {
      auto* const guard = loop.body.front().as<ir::If>();
      if (!guard || !guard->else_body.empty() || !is_about_coordinates(guard->condition)) return;
      const Expr condition = MarkRemover(builder_, Op::Likely)(guard->condition);
      if (!ir::uses(condition, loop.variable)) return;
      const ir::Solution outer = ir::solve_outer(builder_, condition, loop.variable);
      const ir::Solution inner = ir::solve_inner(builder_, condition, loop.variable);
      const Interval range = ir::intersection(builder_, {loop.min, loop.max}, outer.interval);
      loop.min = range.min;
      loop.max = range.max;
      if (!inner.holds.is_true() || inner.interval != outer.interval) {
        return;
      }
      loop.body = Block(std::move(guard->then_body));
    }
  }

  Block branch_inside(const ir::For& loop, SteadyState& steady) {
    const Expr variable = builder_.variable(loop.variable);
    const auto [min, max] = steady.range();
    Expr inside = steady.holds();
    if (min) inside = builder_.both(inside, builder_.le(min, variable));
    if (max) inside = builder_.both(inside, builder_.le(variable, max));
    Block edges = Copier(builder_, Symbols::Fresh)(steady.edge_body());
    const Block body = block_of(ir::If{inside, steady.steady_body(), std::move(edges)});
    const Interval range{loop.min, loop.max};
    return block_of(loop_like(loop, loop.variable, range, Copier(builder_, Symbols::Kept)(body)));
  }

  Block split(const ir::For& loop, SteadyState& steady) {
    Block out;
    const auto clamped = [&](const char* suffix, Expr e, Expr floor) {
      e = builder_.max(builder_.min(e, builder_.add(loop.max, 1)), floor);
      e = tracker_.simplify_with_context(e);
      if (e.is(Op::Literal) || e == loop.min || e == builder_.add(loop.max, 1)) return e;
      return add_let(builder_, out, loop.variable->name + suffix, e, loop.variable->depth - 1);
    };
    const auto [min, max] = steady.range();
    const Expr begin = min ? clamped(".steady", min, loop.min) : loop.min;
    Expr end = builder_.add(max ? max : loop.max, 1);
    if (max || !steady.holds().is_true()) {
      end = clamped(".tail", builder_.select(steady.holds(), end, begin), begin);
    }

    const auto add_part = [&](const ir::For& model, Expr first, Expr after) {
      Copier(builder_, Symbols::Fresh).copy_loop(model, {first, builder_.add(after, -1)}, out);
    };
    const Interval whole{loop.min, loop.max};
    ir::For edge = loop_like(loop, loop.variable, whole, steady.edge_body());
    edge.origin.is_edge = true;
    add_part(edge, loop.min, begin);
    add_part(loop_like(loop, loop.variable, whole, steady.steady_body()), begin, end);
    add_part(edge, end, builder_.add(loop.max, 1));
    // The ends of the steady state may load what an empty loop does not.
    const auto loads = [](Expr e) { return e && e.has(ir::ReadsMemory); };
    if (!loads(min) && !loads(max) && !loads(steady.holds())) return out;
    return guarded(builder_.le(loop.min, loop.max), std::move(out));
  }

  Builder& builder_;
  ir::BoundsTracker& tracker_;
};

} // namespace

void partition_loops(Context& context) {
  warn_of_idle_policies(context);
  Partitioner partitioner(context);
  replace_statements(context.module.body, context.builder, &context.tracker,
                     [&](Stmt& stmt) -> std::optional<Block> {
                       auto* const loop = stmt.as<ir::For>();
                       return loop ? partitioner.visit(*loop) : std::nullopt;
                     });
}

} // namespace sylvite::lowering
