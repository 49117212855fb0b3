#include "frontend/schedules/loop_editor.h"

#include "frontend/definition.h"
#include "frontend/schedules/dependences.h"
#include "frontend/schedules/lineage.h"
#include "frontend/terms.h"
#include "frontend/uses.h"

#include <algorithm>

namespace sylvite::frontend {
namespace {

using ir::LoopKind;
using pipeline::Loop;

std::string_view verb_for(LoopKind kind) {
  switch (kind) {
  case LoopKind::Serial: return "serialize";
  case LoopKind::Parallel: return "parallelize";
  case LoopKind::Vectorized: return "vectorize";
  case LoopKind::Unrolled: return "unroll";
  }
  return "schedule";
}

bool is_concurrent(const Loop& loop) {
  return loop.kind == LoopKind::Parallel || loop.kind == LoopKind::Vectorized;
}

bool is_at_least(const TermPtr& a, const TermPtr& b) {
  const auto x = as_integer(a);
  const auto y = as_integer(b);
  return x && y && *x >= *y;
}

} // namespace

LoopEditor::LoopEditor(StageParts stage, SourceLocation site)
    : stage_(std::move(stage)), site_(site), schedule_(stage_.tree->schedule) {}

void LoopEditor::commit() {
  check_races();
  stage_.tree->schedule = std::move(schedule_);
  ++stage_.function->revision;
}

void LoopEditor::cannot(std::string_view action, const std::string& loop, const std::string& reason,
                        const std::string& help) const {
  refuse(site_,
         format("cannot {} `{}` of `{}`: {}", action, loop,
                stage_name(*stage_.function, stage_.index), reason),
         help);
}

LoopEditor::Position LoopEditor::find(const std::string& name, std::string_view action) {
  std::vector<std::string> names;
  for (auto loop = schedule_.loops.begin(); loop != schedule_.loops.end(); ++loop) {
    if (loop->name == name) return loop;
    if (loop->name != pipeline::outermost_loop) names.push_back(loop->name);
  }
  cannot(action, name, "it has no such loop", "name one of its loops: " + quote_all(names));
}

LoopEditor::Position LoopEditor::find_real(const std::string& name, std::string_view action) {
  auto loop = find(name, action);
  if (loop->name == pipeline::outermost_loop) {
    cannot(action, name, "it only marks the outside of the loops", "name one of the other loops");
  }
  return loop;
}

Loop& LoopEditor::loop_named(const std::string& name, std::string_view action) {
  return *find(name, action);
}

void LoopEditor::check_new_name(const Loop& old, const VarOrRVar& name, std::string_view action) {
  if (old.is_reduction && !name.is_rvar) {
    cannot(action, old.name, format("it is an RVar, and `{}` is a Var", name.name()),
           format("declare `{}` as an RVar", name.name()));
  }
  if (!old.is_reduction && name.is_rvar) {
    cannot(action, old.name, format("it is a Var, and `{}` is an RVar", name.name()),
           format("declare `{}` as a Var", name.name()));
  }
  const auto is_taken = [&](const Loop& loop) { return &loop != &old && loop.name == name.name(); };
  if (std::any_of(schedule_.loops.begin(), schedule_.loops.end(), is_taken)) {
    cannot(action, old.name, format("it already has a loop named `{}`", name.name()),
           "use a new name");
  }
}

TailStrategy LoopEditor::resolve_tail(const Loop& loop, const pipeline::Split& split) const {
  using enum TailStrategy;
  const TailStrategy tail = split.tail;
  const bool is_update = stage_.index > 0;
  const Ancestry ancestry = Lineage(schedule_).of(loop.name);
  if (tail == Auto) {
    if (loop.is_reduction) return GuardWithIf;
    if (is_update) return ancestry.is_within_tile ? GuardWithIf : RoundUp;
    const bool is_covered = !split.align && is_at_least(ancestry.shifted_factor, split.factor);
    return is_covered ? RoundUp : ShiftInwards;
  }

  const auto refuse_tail = [&](const std::string& reason) {
    cannot("split", loop.name, reason, "use `TailStrategy::GuardWithIf`");
  };
  if (loop.is_reduction && tail != GuardWithIf && tail != Predicate) {
    refuse_tail("that tail would change which points the RVar visits");
  }
  if (is_update && (tail == ShiftInwards || (tail == RoundUp && ancestry.is_within_tile))) {
    refuse_tail("that tail would update some points twice");
  }
  if (tail == PredicateLoads && ancestry.is_within_tile) {
    refuse_tail("`PredicateLoads` within a tile would spoil the points of the next tile");
  }
  return tail;
}

void LoopEditor::split(const VarOrRVar& old, const VarOrRVar& outer, const VarOrRVar& inner,
                       const Tiling& tiling) {
  const auto loop = find_real(old.name(), "split");
  check_new_name(*loop, outer, "split");
  check_new_name(*loop, inner, "split");
  if (outer.name() == inner.name()) {
    cannot("split", old.name(), format("both parts are named `{}`", inner.name()),
           "give each part its own name");
  }

  const std::string subject =
      format("the split of `{}` of `{}`", old.name(), stage_name(*stage_.function, stage_.index));
  pipeline::Split step{old.name(), outer.name(), inner.name()};
  step.factor = positive_coordinate(tiling.factor, "the factor of " + subject, site_);
  if (tiling.align)
    step.align = uniform_coordinate(*tiling.align, "the start of " + subject, site_);
  step.location = site_;
  step.tail = tiling.tail;
  step.tail = resolve_tail(*loop, step);
  schedule_.transforms.emplace_back(std::move(step));

  Loop within = *loop;
  within.name = inner.name();
  loop->name = outer.name();
  schedule_.loops.insert(loop, within);
}

VarOrRVar LoopEditor::split_in_place(const VarOrRVar& loop, const Tiling& tiling) {
  const bool is_reduction = find(loop.name(), "split")->is_reduction;
  const auto name = format("{}.v{}", loop.name(), schedule_.transforms.size());
  VarOrRVar inner(name, is_reduction, site_);
  split(loop, {loop.name(), is_reduction, site_}, inner, tiling);
  return inner;
}

void LoopEditor::fuse(const VarOrRVar& inner, const VarOrRVar& outer, const VarOrRVar& fused) {
  if (inner.name() == outer.name()) {
    cannot("fuse", inner.name(), "it is named twice", "name two different loops");
  }
  // The fused loop takes the inner one's place, so this is also a reorder.
  std::vector<VarOrRVar> order;
  const auto first = find_real(inner.name(), "fuse");
  const auto second = find_real(outer.name(), "fuse");
  for (auto loop = std::min(first, second); loop <= std::max(first, second); ++loop) {
    if (loop != second) order.emplace_back(loop->name, loop->is_reduction, site_);
    if (loop == first) order.push_back(outer);
  }
  reorder(order);

  const auto removed = find(outer.name(), "fuse");
  const bool is_reduction = removed->is_reduction;
  Loop& loop = *std::prev(schedule_.loops.erase(removed));
  loop.is_reduction = loop.is_reduction || is_reduction;
  check_new_name(loop, fused, "fuse");
  loop.name = fused.name();
  schedule_.transforms.emplace_back(pipeline::Fuse{inner.name(), outer.name(), fused.name()});
}

void LoopEditor::rename(const VarOrRVar& old, const VarOrRVar& name) {
  const auto loop = find_real(old.name(), "rename");
  check_new_name(*loop, name, "rename");
  loop->name = name.name();
  schedule_.transforms.emplace_back(pipeline::Rename{old.name(), name.name()});
}

void LoopEditor::reorder(const std::vector<VarOrRVar>& order) {
  std::vector<Position> positions;
  for (const VarOrRVar& name : order) {
    const auto position = find(name.name(), "reorder");
    if (std::find(positions.begin(), positions.end(), position) != positions.end()) {
      cannot("reorder", name.name(), "it is named twice", "name each loop once");
    }
    if (&name != &order.back()) find_real(name.name(), "reorder");
    positions.push_back(position);
  }
  std::vector<Position> places = positions;
  std::sort(places.begin(), places.end());
  std::vector<Position> sources;
  for (auto loop = schedule_.loops.begin(); loop != schedule_.loops.end(); ++loop) {
    const auto place = std::find(places.begin(), places.end(), loop);
    sources.push_back(place == places.end() ? loop : positions[place - places.begin()]);
  }

  std::vector<Loop> loops;
  for (auto source = sources.begin(); source != sources.end(); ++source) {
    for (auto later = source + 1; later != sources.end(); ++later) {
      if (*source < *later || !(*source)->is_reduction || !(*later)->is_reduction) continue;
      if (is_commutative_reduction(*stage_.function, stage_.definition())) continue;
      if (!is_ordered(**source) || !is_ordered(**later)) continue;
      cannot(
          "move", (*source)->name,
          format("putting it inside `{}` may change the result", (*later)->name),
          "keep the order of the RVars, or write the update as a sum, a product, a min or a max");
    }
    loops.push_back(**source);
  }
  schedule_.loops = std::move(loops);
}

void LoopEditor::set_kind(const VarOrRVar& name, LoopKind kind) {
  Loop& loop = *find(name.name(), verb_for(kind));
  if (kind == LoopKind::Vectorized && stage_.function->external) {
    cannot("vectorize", loop.name, "a C function computes it", "vectorize within that function");
  }
  loop.kind = kind;
  loop.location = site_;
}

bool LoopEditor::is_ordered(const Loop& loop) const {
  if (!loop.is_reduction) return false;
  const pipeline::Definition& update = stage_.definition();
  const std::set<std::string> variables = Lineage(schedule_).of(loop.name).variables;
  for (int d = 0; d < std::ssize(update.domain->dimensions); ++d) {
    if (!variables.contains(update.domain->dimensions[d].name)) continue;
    if (!iterations_are_independent(*stage_.function, update, d)) return true;
  }
  return false;
}

void LoopEditor::check_races() const {
  if (schedule_.allow_race_conditions) return;
  for (const Loop& loop : schedule_.loops) {
    if (is_concurrent(loop) && !schedule_.atomic && is_ordered(loop)) {
      cannot(verb_for(loop.kind), loop.name, "two iterations may touch the same point",
             "call `atomic()` first if the update is associative, or `allow_race_conditions()` if "
             "you know that they never do");
    }
    if (is_concurrent(loop) && schedule_.atomic && !schedule_.assume_associative &&
        is_ordered(loop) && is_ordered_tuple(*stage_.function, stage_.definition())) {
      cannot(verb_for(loop.kind), loop.name, "its result may depend on the order of the iterations",
             "keep the loop serial, or use `atomic(true)` if the order does not matter");
    }
    if (loop.kind == LoopKind::Parallel && Lineage(schedule_).is_blended(loop.name)) {
      cannot("parallelize", loop.name, "a blending tail rewrites the points of other iterations",
             "use `TailStrategy::GuardWithIf`, or parallelize another dimension");
    }
  }
}

} // namespace sylvite::frontend
