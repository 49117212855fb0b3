#include "frontend/definition.h"
#include "frontend/expressions/coercion.h"
#include "frontend/schedules/loop_chains.h"
#include "frontend/schedules/loop_editor.h"
#include "frontend/uses.h"
#include "ir/pipeline/ownership.h"
#include "ir/pipeline/term_walk.h"

#include <sylvite/operators.h>

namespace sylvite {

using namespace frontend;
using ir::LoopKind;

namespace {

using Names = std::vector<VarOrRVar>;
using Tiling = LoopEditor::Tiling;

StageParts stage_to_edit(const Stage& stage, SourceLocation site) {
  return stage_of(stage, site);
}

StageParts stage_to_edit(const Func& func, SourceLocation site) {
  require_definition(*Access::function(func), "schedule the loops of", site);
  return stage_of(Access::function(func), 0);
}

template <typename Self, typename Change>
Self& edit(Self& self, SourceLocation site, const Change& change) {
  LoopEditor editor(stage_to_edit(self, site), site);
  change(editor);
  editor.commit();
  return self;
}

void tile_loops(LoopEditor& editor, const Names& loops, const Names& outers, const Names& inners,
                const std::vector<Tiling>& tilings) {
  for (size_t d = 0; d < loops.size(); ++d)
    editor.split(loops[d], outers[d], inners[d], tilings[d]);
  Names order = inners;
  order.insert(order.end(), outers.begin(), outers.end());
  editor.reorder(order);
}

ir::Partitioning partitioning_for(Partition policy) {
  switch (policy) {
  case Partition::Auto: return ir::Partitioning::Auto;
  case Partition::Never: return ir::Partitioning::Never;
  case Partition::Always: return ir::Partitioning::Always;
  }
  return ir::Partitioning::Auto;
}

void partition_all(LoopEditor& editor, ir::Partitioning policy) {
  for (pipeline::Loop& loop : editor.schedule().loops) {
    if (loop.name != pipeline::outermost_loop) loop.partitioning = policy;
  }
}

size_t count_specializations(const pipeline::ScheduleTree& tree) {
  size_t count = tree.specializations.size();
  for (const auto& inner : tree.specializations) count += count_specializations(inner->tree);
  return count;
}

pipeline::Specialization& add_specialization(const StageParts& stage, const TermPtr& condition,
                                             SourceLocation site) {
  auto& all = stage.tree->specializations;
  if (!all.empty() && all.back()->failure) {
    refuse(site,
           format("cannot specialize `{}` after its `specialize_fail`",
                  stage_name(*stage.function, stage.index)),
           "call `specialize_fail` last");
  }
  constexpr size_t most = 256;
  if (count_specializations(stage.function->definitions[stage.index].tree) >= most) {
    refuse(site, format("`{}` has more than {} specializations",
                        stage_name(*stage.function, stage.index), most));
  }
  ++stage.function->revision;
  return *all.emplace_back(std::make_shared<pipeline::Specialization>(pipeline::Specialization{
      .condition = condition, .tree = {stage.tree->schedule}, .location = site}));
}

Stage specialization_for(const StageParts& stage, const Expr& condition) {
  require_bool(condition, "specialize");
  const TermPtr term = uniform_or_element(Access::term(condition), "the condition of `specialize`",
                                          site_of(condition));
  for (const auto& existing : stage.tree->specializations) {
    if (!existing->failure && pipeline::same_structure(existing->condition, term)) {
      return Access::stage({stage.function, stage.index, &existing->tree});
    }
  }
  pipeline::Specialization& added = add_specialization(stage, term, site_of(condition));
  return Access::stage({stage.function, stage.index, &added.tree});
}

LoopLevel level_of(const Stage& stage, const VarOrRVar& loop) {
  const StageParts parts = Access::parts(stage);
  return {Access::func(parts.function), loop, parts.index};
}

void share_loops(LoopEditor& editor, const LoopLevel& level, SourceLocation site) {
  const Function& function = *editor.stage().function;
  if (Access::level(level)->function.lock().get() == &function) {
    refuse(site, format("cannot compute a stage of `{}` with one of its own", function.name),
           "name a stage of another Func");
  }
  editor.schedule().compute_with = {Access::level(level), site};
  editor.schedule().compute_with_alignment.clear();
}

void add_prefetch(LoopEditor& editor, decltype(pipeline::Prefetch::source) source,
                  const VarOrRVar& at, const VarOrRVar& from, const Expr& offset,
                  PrefetchBoundStrategy strategy) {
  editor.schedule().prefetches.push_back(
      {std::move(source), at.name(), from.name(),
       uniform_coordinate(offset, "the offset of a prefetch", at.site), strategy, at.site});
}

} // namespace

namespace Internal {

template <typename Self>
Self& LoopDirectives<Self>::split(Loop old, Loop outer, Loop inner, const Expr& factor,
                                  TailStrategy tail) {
  return edit(self(), old.site, [&](LoopEditor& e) { e.split(old, outer, inner, {factor, tail}); });
}

template <typename Self>
Self& LoopDirectives<Self>::split_aligned(Loop old, Loop outer, Loop inner, const Expr& factor,
                                          const Expr& align, TailStrategy tail) {
  return edit(self(), old.site,
              [&](LoopEditor& e) { e.split(old, outer, inner, {factor, tail, align}); });
}

template <typename Self>
Self& LoopDirectives<Self>::fuse(Loop inner, Loop outer, Loop fused) {
  return edit(self(), inner.site, [&](LoopEditor& e) { e.fuse(inner, outer, fused); });
}

template <typename Self>
Self& LoopDirectives<Self>::rename(Loop old, Loop name) {
  return edit(self(), old.site, [&](LoopEditor& e) { e.rename(old, name); });
}

template <typename Self>
Self& LoopDirectives<Self>::merge_loops(Loops chain, Loop merged) {
  return edit(self(), merged.site, [&](LoopEditor& e) { merge_chain(e, chain, merged); });
}

template <typename Self>
std::vector<std::vector<VarOrRVar>> LoopDirectives<Self>::mergeable_loops(CallSite site) const {
  return find_chains(stage_to_edit(static_cast<const Self&>(*this), site), site);
}

template <typename Self>
Self& LoopDirectives<Self>::reorder(Loops loops, CallSite site) {
  return edit(self(), site, [&](LoopEditor& e) { e.reorder(loops); });
}

template <typename Self>
Self& LoopDirectives<Self>::tile(Loop x, Loop y, Loop xo, Loop yo, Loop xi, Loop yi,
                                 const Expr& x_factor, const Expr& y_factor, TailStrategy tail) {
  return edit(self(), x.site, [&](LoopEditor& e) {
    tile_loops(e, {x, y}, {xo, yo}, {xi, yi}, {{x_factor, tail}, {y_factor, tail}});
  });
}

template <typename Self>
Self& LoopDirectives<Self>::tile(Loop x, Loop y, Loop xi, Loop yi, const Expr& x_factor,
                                 const Expr& y_factor, TailStrategy tail) {
  return tile(x, y, x, y, xi, yi, x_factor, y_factor, tail);
}

template <typename Self>
Self& LoopDirectives<Self>::tile(Loops loops, Loops outers, Loops inners,
                                 const std::vector<Expr>& factors,
                                 const std::vector<TailStrategy>& tails, CallSite site) {
  for (const size_t count : {outers.size(), inners.size(), factors.size(), tails.size()}) {
    if (count != loops.size()) refuse(site, "the lists given to `tile` differ in length");
  }
  std::vector<Tiling> tilings;
  for (size_t d = 0; d < loops.size(); ++d) tilings.push_back({factors[d], tails[d]});
  return edit(self(), site, [&](LoopEditor& e) { tile_loops(e, loops, outers, inners, tilings); });
}

template <typename Self>
Self& LoopDirectives<Self>::tile(Loops loops, Loops outers, Loops inners,
                                 const std::vector<Expr>& factors, TailStrategy tail,
                                 CallSite site) {
  return tile(loops, outers, inners, factors, std::vector<TailStrategy>(loops.size(), tail), site);
}

template <typename Self>
Self& LoopDirectives<Self>::tile(Loops loops, Loops inners, const std::vector<Expr>& factors,
                                 TailStrategy tail, CallSite site) {
  return tile(loops, loops, inners, factors, tail, site);
}

template <typename Self>
Self& LoopDirectives<Self>::tile_aligned(Loop x, Loop y, Loop xo, Loop yo, Loop xi, Loop yi,
                                         const Expr& x_factor, const Expr& y_factor,
                                         const Expr& x_align, const Expr& y_align,
                                         TailStrategy tail) {
  return edit(self(), x.site, [&](LoopEditor& e) {
    tile_loops(e, {x, y}, {xo, yo}, {xi, yi},
               {{x_factor, tail, x_align}, {y_factor, tail, y_align}});
  });
}

template <typename Self>
Self& LoopDirectives<Self>::tile_aligned(Loop x, Loop y, Loop xi, Loop yi, const Expr& x_factor,
                                         const Expr& y_factor, const Expr& x_align,
                                         const Expr& y_align, TailStrategy tail) {
  return tile_aligned(x, y, x, y, xi, yi, x_factor, y_factor, x_align, y_align, tail);
}

template <typename Self>
Self& LoopDirectives<Self>::serial(Loop loop) {
  return edit(self(), loop.site, [&](LoopEditor& e) {
    // A C function is given whole dimensions, apart from those that count tiles.
    if (e.stage().function->external) e.split_in_place(loop, {1, TailStrategy::GuardWithIf});
    e.set_kind(loop, LoopKind::Serial);
  });
}

template <typename Self>
Self& LoopDirectives<Self>::parallel(Loop loop) {
  return edit(self(), loop.site, [&](LoopEditor& e) { e.set_kind(loop, LoopKind::Parallel); });
}

template <typename Self>
Self& LoopDirectives<Self>::vectorize(Loop loop) {
  return edit(self(), loop.site, [&](LoopEditor& e) { e.set_kind(loop, LoopKind::Vectorized); });
}

template <typename Self>
Self& LoopDirectives<Self>::unroll(Loop loop) {
  return edit(self(), loop.site, [&](LoopEditor& e) { e.set_kind(loop, LoopKind::Unrolled); });
}

template <typename Self>
Self& LoopDirectives<Self>::parallel(Loop loop, const Expr& task_size, TailStrategy tail) {
  return edit(self(), loop.site, [&](LoopEditor& e) {
    e.split_in_place(loop, {task_size, tail});
    e.set_kind(loop, LoopKind::Parallel);
  });
}

template <typename Self>
Self& LoopDirectives<Self>::vectorize(Loop loop, const Expr& factor, TailStrategy tail) {
  return edit(self(), loop.site, [&](LoopEditor& e) {
    e.set_kind(e.split_in_place(loop, {factor, tail}), LoopKind::Vectorized);
  });
}

template <typename Self>
Self& LoopDirectives<Self>::unroll(Loop loop, const Expr& factor, TailStrategy tail) {
  return edit(self(), loop.site, [&](LoopEditor& e) {
    e.set_kind(e.split_in_place(loop, {factor, tail}), LoopKind::Unrolled);
  });
}

template <typename Self>
Self& LoopDirectives<Self>::atomic(bool assume_associative, CallSite site) {
  return edit(self(), site, [&](LoopEditor& e) {
    e.schedule().atomic = true;
    e.schedule().assume_associative = assume_associative;
  });
}

template <typename Self>
Self& LoopDirectives<Self>::allow_race_conditions(CallSite site) {
  return edit(self(), site, [](LoopEditor& e) { e.schedule().allow_race_conditions = true; });
}

template <typename Self>
Self& LoopDirectives<Self>::partition(Loop loop, Partition policy) {
  return edit(self(), loop.site, [&](LoopEditor& e) {
    e.loop_named(loop.name(), "partition").partitioning = partitioning_for(policy);
  });
}

template <typename Self>
Self& LoopDirectives<Self>::never_partition(Loops loops) {
  for (Loop loop : loops) partition(loop, Partition::Never);
  return self();
}

template <typename Self>
Self& LoopDirectives<Self>::always_partition(Loops loops) {
  for (Loop loop : loops) partition(loop, Partition::Always);
  return self();
}

template <typename Self>
Self& LoopDirectives<Self>::never_partition_all(CallSite site) {
  return edit(self(), site, [](LoopEditor& e) { partition_all(e, ir::Partitioning::Never); });
}

template <typename Self>
Self& LoopDirectives<Self>::always_partition_all(CallSite site) {
  return edit(self(), site, [](LoopEditor& e) { partition_all(e, ir::Partitioning::Always); });
}

template <typename Self>
Stage LoopDirectives<Self>::specialize(Expr condition) {
  return specialization_for(stage_to_edit(self(), site_of(condition)), condition);
}

template <typename Self>
void LoopDirectives<Self>::specialize_fail(const std::string& message, CallSite site) {
  if (message.empty()) refuse(site, "`specialize_fail` needs a message");
  const TermPtr always = Access::term(literal(Bool(), 1));
  add_specialization(stage_to_edit(self(), site), always, site).failure = message;
}

template <typename Self>
Self& LoopDirectives<Self>::compute_with(const Stage& other, Loop loop, Alignments alignments) {
  return compute_with(level_of(other, loop), alignments, loop.site);
}

template <typename Self>
Self& LoopDirectives<Self>::compute_with(const Stage& other, Loop loop,
                                         LoopAlignStrategy alignment) {
  return compute_with(level_of(other, loop), alignment, loop.site);
}

template <typename Self>
Self& LoopDirectives<Self>::compute_with(const LoopLevel& level, Alignments alignments,
                                         CallSite site) {
  return edit(self(), site, [&](LoopEditor& e) {
    share_loops(e, level, site);
    for (const auto& [loop, alignment] : alignments) {
      e.schedule().compute_with_alignment[loop.name()] = alignment;
    }
  });
}

template <typename Self>
Self& LoopDirectives<Self>::compute_with(const LoopLevel& level, LoopAlignStrategy alignment,
                                         CallSite site) {
  return edit(self(), site, [&](LoopEditor& e) {
    share_loops(e, level, site);
    // As in Halide, it applies to the named loop alone.
    const pipeline::Level& shared = *Access::level(level);
    if (alignment != LoopAlignStrategy::Auto && shared.kind != pipeline::Level::Kind::Loop) {
      refuse(site, format("cannot align the LoopLevel `{}`: it names no loop", level.to_string()),
             "`set` the level first, or give each alignment with the name of its loop");
    }
    e.schedule().compute_with_alignment[shared.loop] = alignment;
  });
}

template <typename Self>
Self& LoopDirectives<Self>::prefetch(const Func& source, Loop at, Loop from, const Expr& offset,
                                     PrefetchBoundStrategy strategy) {
  return edit(self(), at.site, [&](LoopEditor& e) {
    const std::shared_ptr<Function>& function = Access::function(source);
    const bool is_own = function == e.stage().function;
    add_prefetch(e, is_own ? pipeline::borrowed(function) : function, at, from, offset, strategy);
  });
}

template <typename Self>
Self& LoopDirectives<Self>::prefetch(const OutputImageParam& source, Loop at, Loop from,
                                     const Expr& offset, PrefetchBoundStrategy strategy) {
  if (!source.defined()) refuse(at.site, "cannot prefetch an undefined ImageParam");
  return edit(self(), at.site, [&](LoopEditor& e) {
    add_prefetch(e, Access::parameter(source), at, from, offset, strategy);
  });
}

template <typename Self>
void LoopDirectives<Self>::unsupported(const char* directive, SourceLocation site) {
  refuse(site, format("`{}` for a GPU or an accelerator is not supported", directive),
         "Sylvite compiles for CPUs: schedule with `parallel` and `vectorize`");
}

template class LoopDirectives<Stage>;
template class LoopDirectives<Func>;

} // namespace Internal

std::string Stage::name() const {
  return stage_name(*Access::parts(*this).function, index_);
}

std::string Stage::dump_argument_list() const {
  std::string text = "Vars:";
  for (const auto& loop : stage_of(*this, {}).tree->schedule.loops) text += " " + loop.name;
  return text + "\n";
}

void Stage::unscheduled(Internal::CallSite site) {
  const pipeline::StageSchedule& schedule = stage_of(*this, site).tree->schedule;
  const auto is_serial = [](const pipeline::Loop& loop) { return loop.kind == LoopKind::Serial; };
  if (schedule.transforms.empty() &&
      std::all_of(schedule.loops.begin(), schedule.loops.end(), is_serial)) {
    return;
  }
  refuse(site, format("`{}` is called unscheduled, but has a schedule", name()));
}

} // namespace sylvite
