#include "lowering/loops/events.h"
#include "lowering/marks.h"
#include "lowering/passes.h"
#include "lowering/provenance.h"
#include "lowering/rewrite.h"
#include "lowering/statements.h"
#include "lowering/vectors/separate_lanes.h"
#include "lowering/vectors/vector_store.h"

#include <fmt/core.h>

namespace sylvite::lowering {
namespace {

constexpr Obstacle is_traced{"each traced value of a reduction follows from the one before", ""};
constexpr Obstacle lanes_differ{"what is computed inside it is extern or `async`, has effects, or "
                                "differs in size between lanes",
                                "compute that outside the vectorized loop"};
constexpr Obstacle has_effects{"it prints, requires something, or calls a function with effects",
                               "move that to a Func of its own"};
constexpr Obstacle may_collide{"two lanes may update the same place",
                               "give each lane a place of its own, with `rfactor`"};
constexpr Obstacle is_no_fold{"its lanes update one place, and no single operator combines them",
                              "give each lane a place of its own, with `rfactor`"};
constexpr Obstacle loops_differ{"the length of a loop inside it differs between lanes",
                                "`reorder` it inside that loop, or give that loop a fixed length"};
constexpr Obstacle checks_differ{"a check inside it differs between lanes",
                                 "compute what is checked outside the vectorized loop"};
constexpr Obstacle branches_differ{"a condition differs between lanes, and they are not masked",
                                   "split with `TailStrategy::Predicate`"};

bool has_effect(const Stmt& stmt) {
  bool found = false;
  ir::for_each_expr(stmt, [&](Expr e) { found |= e.has(ir::HasEffect); });
  return found;
}

bool has_events(const Block& block) {
  bool found = false;
  ir::for_each_stmt(block, [&](const Stmt& stmt) {
    ir::for_each_expr(stmt, [&](Expr e) { found |= is_event(e); });
  });
  return found;
}

/// Runs each statement of a nest of vectorized loops for all lanes, and then the next. A statement
/// that has no vector form runs lane by lane.
class Vectorizer {
public:
  Vectorizer(Builder& builder, Provenance& provenance)
      : builder_(builder), provenance_(provenance) {}

  /// The statements for a vectorized loop inside the loops of this vectorizer, if there are any.
  Block enter(const ir::For& loop, Expr guard = {}) {
    Vectorizer inner(builder_, provenance_);
    inner.loops_ = loops_;
    inner.loops_.push_back(&loop);
    inner.variables_ = variables_;
    inner.variables_.push_back(
        {loop.variable, static_cast<int>(loop.max.integer()) + 1, loop.origin.is_reduction});
    if (lane_count(inner.variables_) > ir::Type::max_lanes) {
      ir::fail(
          {loop.origin.location,
           fmt::format("cannot vectorize `{}` of `{}`: with the vectorized loops around it, it "
                       "has more than {} lanes",
                       loop.origin.var, loop.origin.func, ir::Type::max_lanes)});
    }
    inner.widener_.emplace(builder_, inner.variables_);
    if (loop.origin.is_reduction && has_events(loop.body))
      return inner.give_up(is_traced, loop.body, guard);
    const std::optional<Block> body = separate_lanes(builder_, loop);
    return body ? inner.vectorize(*body, guard) : inner.give_up(lanes_differ, loop.body, guard);
  }

private:
  /// A guard is a scalar condition: the lanes where it is false do nothing.
  Block vectorize(const Block& block, Expr guard) {
    Block out;
    for (const Stmt& stmt : block) {
      std::optional<Block> vectors =
          has_effect(stmt) ? as_one_event(stmt, guard) : vectorize(stmt, guard);
      append(out, vectors ? std::move(*vectors) : give_up(obstacle_in(stmt), {stmt}, guard));
    }
    return out;
  }

  /// Why a statement has no vector form.
  const Obstacle& obstacle_in(const Stmt& stmt) {
    if (has_effect(stmt)) return has_effects;
    if (stmt.as<ir::For>()) return loops_differ;
    if (stmt.as<ir::Assert>()) return checks_differ;
    const auto* store = stmt.as<ir::Store>();
    if (!store) return lanes_differ;
    for (size_t i = 0; i < variables_.size(); ++i) {
      const bool may_repeat = store->atomic || variables_[i].is_reduction;
      if (may_repeat && widener_->varies_with(store->indices.front(), i)) return may_collide;
    }
    return is_no_fold;
  }

  /// Of the statements with effects, only a trace event has a vector form.
  std::optional<Block> as_one_event(const Stmt& stmt, Expr guard) {
    const auto* report = stmt.as<ir::Evaluate>();
    if (guard || !report || !is_event(report->value)) return std::nullopt;
    const Expr event = report->value;
    std::vector<Expr> operands(event.operands().begin(), event.operands().end());
    for (Expr& operand : std::span(operands).subspan(EventValue)) {
      if (operand.has(ir::HasEffect)) return std::nullopt;
      operand = (*widener_)(operand);
    }
    return block_of(ir::Evaluate{call(builder_, event_callee, operands)});
  }

  std::optional<Block> vectorize(const Stmt& stmt, Expr guard) {
    if (const auto* store = stmt.as<ir::Store>()) {
      std::optional<Block> block = vector_store(builder_, *widener_, *store, guard);
      if (block)
        ir::for_each_stmt(*block, [&](Stmt& part) {
          if (auto* vector = part.as<ir::Store>()) vector->origin = store->origin;
        });
      return block;
    }
    if (const auto* branch = stmt.as<ir::If>()) return vectorize(*branch, guard);
    if (const auto* produce = stmt.as<ir::Produce>()) {
      return block_of(
          ir::Produce{produce->func, vectorize(produce->body, guard), produce->location});
    }
    bool is_uniform = true;
    ir::for_each_expr(stmt, [&](Expr e) { is_uniform &= !widener_->varies(e); });
    if (!is_uniform || (guard && stmt.as<ir::Assert>())) return std::nullopt;
    const auto* loop = stmt.as<ir::For>();
    if (!loop) return Block{stmt};
    if (loop->kind == ir::LoopKind::Vectorized) return enter(*loop, guard);
    return block_of(
        loop_like(*loop, loop->variable, {loop->min, loop->max}, vectorize(loop->body, guard)));
  }

  std::optional<Block> vectorize(const ir::If& branch, Expr guard) {
    const Expr condition = MarkRemover(builder_, Op::Likely)(branch.condition);
    if (!widener_->varies(condition) && (!guard || is_about_coordinates(condition))) {
      return block_of(ir::If{condition, vectorize(branch.then_body, guard),
                             vectorize(branch.else_body, guard)});
    }
    // Guards in a row share one fast path and one slow one.
    const auto* inner =
        branch.then_body.size() == 1 ? branch.then_body.front().as<ir::If>() : nullptr;
    if (inner && inner->else_body.empty() && branch.else_body.empty() &&
        is_about_coordinates(inner->condition) && inner->prefers_masks == branch.prefers_masks) {
      return vectorize(ir::If{builder_.both(branch.condition, inner->condition),
                              inner->then_body,
                              {},
                              branch.prefers_masks},
                       guard);
    }
    // A mask is worked out again for each statement, so none of them may change it.
    const bool is_one_store =
        branch.then_body.size() == 1 && branch.then_body.front().as<ir::Store>();
    const bool may_mask = branch.prefers_masks && branch.else_body.empty() &&
                          (!condition.has(ir::ReadsMutableMemory) || is_one_store);
    Block some_lanes =
        may_mask ? vectorize(branch.then_body, both(guard, condition))
                 : lane_by_lane({ir::If{condition, branch.then_body, branch.else_body}}, guard);
    const Expr everywhere = branch.condition.has(ir::HasLikely) ? in_all_lanes(condition) : Expr();
    if (!everywhere || everywhere.is_false()) {
      if (!may_mask) record(branches_differ);
      return some_lanes;
    }
    mark_as_edge(some_lanes);
    const Block again = Copier(builder_, Copier::Symbols::Fresh)(branch.then_body);
    return block_of(ir::If{everywhere, vectorize(again, guard), std::move(some_lanes)});
  }

  /// Evaluates the condition only where the guard holds, if that matters.
  Expr both(Expr guard, Expr condition) {
    if (!guard) return condition;
    if (is_about_coordinates(condition)) return builder_.both(guard, condition);
    return builder_.make(Op::If, {guard, condition, builder_.boolean(false)});
  }

  /// A scalar condition that implies this one in every lane, or null.
  Expr in_all_lanes(Expr condition) {
    ir::IntervalAnalysis bounds(builder_, [&](const Symbol* symbol) -> std::optional<Interval> {
      for (const ir::For* loop : loops_) {
        if (loop->variable == symbol) return Interval{loop->min, loop->max};
      }
      return std::nullopt;
    });
    return bounds(condition).min;
  }

  void record(const Obstacle& obstacle) {
    provenance_.leave_unvectorized(loops_.back()->origin, obstacle);
  }

  Block give_up(const Obstacle& obstacle, const Block& block, Expr guard) {
    record(obstacle);
    return lane_by_lane(block, guard);
  }

  /// Serial loops round a copy of the statements. Vectorized loops inside them are still to do.
  Block lane_by_lane(const Block& block, Expr guard) {
    Block body = guard ? guarded(guard, block) : block;
    for (auto loop = loops_.rbegin(); loop != loops_.rend(); ++loop) {
      ir::For serial =
          loop_like(**loop, (*loop)->variable, {(*loop)->min, (*loop)->max}, std::move(body));
      serial.kind = ir::LoopKind::Serial;
      serial.origin.is_lanes = true;
      body = block_of(std::move(serial));
    }
    return Copier(builder_, Copier::Symbols::Fresh)(body);
  }

  Builder& builder_;
  Provenance& provenance_;
  std::vector<const ir::For*> loops_; ///< Outermost first.
  LaneVariables variables_;
  std::optional<Widener> widener_;
};

} // namespace

void vectorize_loops(Context& context) {
  replace_statements(context.module.body, context.builder, nullptr,
                     [&](Stmt& stmt) -> std::optional<Block> {
                       const auto* loop = stmt.as<ir::For>();
                       if (!loop || loop->kind != ir::LoopKind::Vectorized) return std::nullopt;
                       return Vectorizer(context.builder, *context.module.provenance).enter(*loop);
                     });
}

} // namespace sylvite::lowering
