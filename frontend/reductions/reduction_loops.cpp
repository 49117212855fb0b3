#include "frontend/reductions/reduction_loops.h"

#include "frontend/expressions/message.h"
#include "frontend/scratch_ir.h"
#include "ir/core/overloaded.h"

#include <sylvite/intrinsics.h>
#include <sylvite/operators.h>

#include <algorithm>
#include <set>

namespace sylvite::frontend {
namespace {

using pipeline::Fuse;
using pipeline::Loop;
using pipeline::Rename;
using pipeline::Split;
using Names = std::vector<std::string>;

struct Renaming {
  Names consumed;
  Names made;
};

Renaming renaming_of(const pipeline::LoopTransform& transform) {
  return std::visit(ir::Overloaded{
                        [](const Split& s) { return Renaming{{s.old}, {s.outer, s.inner}}; },
                        [](const Fuse& f) { return Renaming{{f.inner, f.outer}, {f.fused}}; },
                        [](const Rename& r) { return Renaming{{r.old}, {r.name}}; },
                    },
                    transform);
}

/// A literal, if the simplifier makes one of it.
Expr folded(const Expr& e) {
  ScratchIr scratch;
  const ir::Expr value = scratch.value(Access::term(e));
  return value.is(Op::Literal) ? literal(e.type(), value.integer()) : e;
}

/// A loop's value, and whether a tail may take it past the ends of its span.
struct Position {
  Expr value;
  bool may_overrun = false;
};

} // namespace

SortedTransforms::SortedTransforms(const RewrittenUpdate& rewritten)
    : var_names_(rewritten.function.args) {
  std::set<std::string> rvars;
  for (const auto& dimension : rewritten.update.domain->dimensions) rvars.insert(dimension.name);
  for (const pipeline::LoopTransform& transform : rewritten.update.tree.schedule.transforms) {
    const auto [consumed, made] = renaming_of(transform);
    size_t rvar_count = 0;
    for (const std::string& name : consumed) rvar_count += rvars.erase(name);
    if (rvar_count == 0) {
      of_vars.push_back(transform);
      var_names_.insert(var_names_.end(), made.begin(), made.end());
    } else if (rvar_count == consumed.size()) {
      of_rvars.push_back(transform);
      rvars.insert(made.begin(), made.end());
    } else {
      rewritten.cannot(format("`{}` fuses a Var with an RVar", made[0]),
                       format("fuse them after `{}`", rewritten.directive));
    }
  }
}

bool SortedTransforms::names_a_var(const std::string& name) const {
  return std::ranges::find(var_names_, name) != var_names_.end();
}

pipeline::StageSchedule remaining_schedule(const RewrittenUpdate& rewritten, const Names& kept) {
  pipeline::StageSchedule schedule = rewritten.update.tree.schedule;
  schedule.transforms = SortedTransforms(rewritten).of_vars;
  std::erase_if(schedule.prefetches,
                [&](const auto& one) { return !is_prefetch_of(one, rewritten.function); });
  std::erase_if(schedule.loops, [&](const Loop& loop) {
    return loop.is_reduction && std::ranges::find(kept, loop.name) == kept.end();
  });
  for (Loop& loop : schedule.loops) {
    // Iterations that wrote to different points now all write to the same one.
    if (loop.is_reduction && !schedule.atomic && loop.kind != ir::LoopKind::Unrolled) {
      loop.kind = ir::LoopKind::Serial;
    }
  }
  for (size_t d = 0; d < rewritten.update.args.size(); ++d) {
    if (rewritten.update.args[d]->as<Term::Variable>()) continue;
    const std::string& name = rewritten.function.args[d];
    if (std::ranges::any_of(schedule.transforms, [&](const auto& transform) {
          return std::ranges::count(renaming_of(transform).made, name) != 0;
        })) {
      rewritten.cannot(format("a loop has the name of the dimension `{}`", name),
                       "give that loop another name");
    }
    schedule.loops.insert(schedule.loops.end() - 1, Loop{.name = name, .location = rewritten.site});
  }
  return schedule;
}

ReductionLoops::ReductionLoops(const ReductionDomain& domain,
                               std::vector<pipeline::LoopTransform> transforms)
    : domain_(domain), transforms_(std::move(transforms)) {
  for (const auto& [name, min, extent] : domain.dimensions) {
    spans_[name] = {Access::expr(min), Access::expr(extent)};
  }
  for (const pipeline::LoopTransform& transform : transforms_) {
    steps_.push_back(std::visit([&](const auto& step) { return add(step); }, transform));
  }
}

ReductionDomain::Dimension ReductionLoops::dimension(const std::string& loop) const {
  const Span& span = spans_.at(loop);
  return {loop, Access::term(folded(span.min)), Access::term(folded(span.extent))};
}

ReductionLoops::Span ReductionLoops::take(const std::string& name) {
  return spans_.extract(name).mapped();
}

void ReductionLoops::require(const Expr& condition, const std::string& opening, const Expr& value) {
  if (as_integer(folded(condition)) == 1) return;
  requirements_.push_back({Access::term(condition), message_line(opening, {value}, {})});
}

ReductionLoops::Step ReductionLoops::add(const Split& split) {
  const Span whole = take(split.old);
  const Expr factor = Access::expr(split.factor);
  require(factor > 0, format("`{}` is split by a factor that is not positive: ", split.old),
          factor);
  const Expr first = split.align ? whole.min - Access::expr(split.align) : Expr(0);
  const Expr last = first + whole.extent - 1;
  spans_[split.inner] = {0, factor};
  spans_[split.outer] = {first / factor, last / factor - first / factor + 1};
  const Expr divides = first % factor == 0 && whole.extent % factor == 0;
  return {.first = whole, .has_tail = as_integer(folded(divides)) != 1};
}

ReductionLoops::Step ReductionLoops::add(const Fuse& fuse) {
  const Step step{take(fuse.inner), take(fuse.outer)};
  const Expr inner = max(step.first.extent, 0);
  const Expr outer = max(step.second.extent, 0);
  const Expr count = cast<int64_t>(inner) * outer;
  require(count <= INT32_MAX,
          format("the loops that make `{}` have over 2147483647 iterations: ", fuse.fused), count);
  spans_[fuse.fused] = {0, inner * outer};
  return step;
}

ReductionLoops::Step ReductionLoops::add(const Rename& rename) {
  const Span span = take(rename.old);
  spans_[rename.name] = span;
  return {};
}

ReductionLoops::Point
ReductionLoops::point_at(const std::map<std::string, TermPtr>& loop_values) const {
  Point point;
  std::map<std::string, Position> positions;
  for (const auto& [name, value] : loop_values) positions[name] = {Access::expr(value)};
  const auto take_position = [&](const std::string& name) {
    return positions.extract(name).mapped();
  };

  for (size_t i = steps_.size(); i-- > 0;) {
    const auto& [first, second, has_tail] = steps_[i];
    if (const auto* split = std::get_if<Split>(&transforms_[i])) {
      const Position outer = take_position(split->outer);
      const Position inner = take_position(split->inner);
      const Expr origin = split->align ? Access::expr(split->align) : first.min;
      const Expr value = outer.value * Access::expr(split->factor) + inner.value + origin;
      positions[split->old] = {value, has_tail || outer.may_overrun || inner.may_overrun};
      if (!has_tail) continue;
      point.guards.push_back(Access::term(likely(first.min <= value)));
      point.guards.push_back(Access::term(likely(value < first.min + first.extent)));
    } else if (const auto* fuse = std::get_if<Fuse>(&transforms_[i])) {
      const auto [fused, may_overrun] = take_position(fuse->fused);
      const Expr period = folded(max(first.extent, 1));
      positions[fuse->inner] = {fused % period + first.min, may_overrun};
      positions[fuse->outer] = {fused / period + second.min, may_overrun};
    } else {
      const auto& rename = std::get<Rename>(transforms_[i]);
      const Position position = take_position(rename.name);
      positions[rename.old] = position;
    }
  }

  // The guards keep the promise, which keeps the tails out of the regions that are read.
  for (const auto& [name, min, extent] : domain_.dimensions) {
    const auto& [value, may_overrun] = positions.at(name);
    const TermPtr max = Access::term(Access::expr(min) + Access::expr(extent) - 1);
    point.rvars.push_back(may_overrun
                              ? operation_term(Op::PromiseClamped, {Access::term(value), min, max})
                              : Access::term(value));
  }
  return point;
}

} // namespace sylvite::frontend
