#include "ir/core/traverse.h"
#include "ir/pipeline/inlining.h"
#include "lowering/passes.h"
#include "lowering/stages/stage_graph.h"
#include "lowering/vectors/update_law.h"

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::lowering {
namespace {

using pipeline::Function;
using pipeline::Level;
using pipeline::Loop;

/// An inlined Func has no loops and no storage, so directives about those cannot be followed.
void check_inlined(const Function& function) {
  const pipeline::FuncSchedule& schedule = function.schedule;
  const pipeline::ScheduleTree& tree = function.definitions.front().tree;
  const auto diagnose = [&](SourceLocation location, std::string_view problem) {
    return ir::Diagnostic{
        .location = location.file ? location : function.location,
        .message = fmt::format("`{}` is inlined, so {}", function.name, problem),
        .help =
            fmt::format("give it loops of its own with `{0}.compute_root()` or `{0}.compute_at`",
                        function.name)};
  };
  if (const auto obstacle = pipeline::obstacle_to_inlining(function)) {
    ir::fail(diagnose(obstacle->location, obstacle->consequence));
  }

  // Halide programs may leave these on an inlined Func, so they are no error.
  const bool has_dimension_directive =
      std::any_of(schedule.dimensions.begin(), schedule.dimensions.end(), [](const auto& d) {
        return d.min || d.extent || d.modulus || d.fold || d.storage_alignment || d.storage_extent;
      });
  if (has_dimension_directive || !tree.schedule.transforms.empty() ||
      !tree.schedule.prefetches.empty() || schedule.ring_buffer || schedule.async ||
      !schedule.debug_file.empty() || schedule.memory != MemoryType::Auto || schedule.trace_loads ||
      schedule.trace_stores || schedule.trace_realizations ||
      !std::is_sorted(schedule.storage_order.begin(), schedule.storage_order.end())) {
    ir::warn(diagnose({}, "the directives about its loops, bounds and storage have no effect"));
  }
}

void check_wrappers(const StageGraph& graph, const Function& function) {
  const auto is_reached = [&](const Function* one) {
    return std::ranges::count(graph.functions, one) > 0;
  };
  for (const Function::Wrapper& wrapper : function.wrappers) {
    const auto consumer = wrapper.consumer ? wrapper.consumer->lock() : nullptr;
    if (!is_reached(consumer.get()) || is_reached(wrapper.replacement.get())) continue;
    ir::fail({.location = wrapper.location,
              .message = fmt::format("`{}` has a stand-in for `{}`, but does not call it",
                                     consumer->name, function.name),
              .help = "name the Func in whose own definition the call stands"});
  }
}

void check_ring_buffer(const Func& func) {
  if (!is_given(func.schedule().hoist)) {
    ir::fail({.location = func.function->location,
              .message = fmt::format("cannot give `{}` a ring buffer: its storage is not hoisted",
                                     func.name),
              .help = "add `hoist_storage` or `hoist_storage_root`"});
  }
  if (func.has_ring_buffer()) return;
  ir::warn({.location = func.schedule().hoist.location,
            .message = fmt::format("`{}` never runs ahead of its consumers, so its ring buffer has "
                                   "one slot",
                                   func.name),
            .help = "make it `async`, and store it where it is computed"});
}

void check_rounding(const Function& function) {
  if (!function.changed_rounding) return;
  ir::fail({.location = *function.changed_rounding,
            .message = fmt::format("`{}` rounds floats in another way than the algorithm does, and "
                                   "the target has `strict_float`",
                                   function.name),
            .help = "drop this directive, or use `strict_float(e)` on single expressions instead"});
}

void check_placement(const Func& func) {
  const pipeline::FuncSchedule& schedule = func.schedule();
  for (const pipeline::DimensionSchedule& dimension : schedule.dimensions) {
    if (!func.is_output() || !dimension.fold) continue;
    ir::fail({.location = dimension.storage_location,
              .message = fmt::format(
                  "cannot fold `{}`: it is an output, and the caller needs all of it", func.name),
              .help = "drop `fold_storage`"});
  }
  if (schedule.ring_buffer) check_ring_buffer(func);
  if (func.compute.kind == Level::Kind::Inlined && is_given(schedule.store)) {
    ir::fail({.location = schedule.store.location,
              .message = fmt::format("`{}` is given a place to be stored, but none to be computed",
                                     func.name),
              .help = "add `compute_at` or `compute_root`"});
  }
}

/// `atomic` lets a reduction's iterations run in any order, which only some updates survive.
void check_atomic(Builder& builder, const Stage& stage, const pipeline::StageSchedule& schedule) {
  const auto reordered =
      std::find_if(schedule.loops.begin(), schedule.loops.end(), is_unordered_reduction);
  if (!schedule.atomic || reordered == schedule.loops.end()) return;

  const Read* const own = stage.own_read();
  const auto refuse = [&](std::string_view reason, std::string help) {
    ir::fail({.location = reordered->location,
              .message = fmt::format("cannot run `{}` of `{}` atomically: {}", reordered->name,
                                     stage.name(), reason),
              .help = std::move(help)});
  };
  if (!stage.scattered.empty()) {
    if (schedule.assume_associative) return;
    refuse("it stores several points at once",
           "keep the loop serial, or use `atomic(true)` if the order does not matter");
  }
  for (size_t i = 0; own && i < stage.values.size(); ++i) {
    const Symbol* const buffer = stage.func->buffers[i];
    const Expr old = builder.build(Op::Load, buffer->type, stage.args, ir::payload_of(buffer));
    for (const Expr load : own->loads) {
      if (!std::equal(stage.args.begin(), stage.args.end(), load.operands().begin())) {
        refuse("the update reads one point and writes another", "keep the loop serial");
      }
    }
    // The laws speak of one value. The directive has checked a Tuple whose values use each other.
    if (!schedule.assume_associative && stage.has_independent_components() &&
        ir::uses(stage.values[i], buffer) && !is_order_free(builder, stage.values[i], old)) {
      refuse("its result may depend on the order of the iterations",
             "keep the loop serial, or use `atomic(true)` if the order does not matter");
    }
  }
}

const Stage* find_parent(const StageGraph& graph, const Level& level) {
  const auto found = graph.by_function.find(level.function.lock().get());
  if (found == graph.by_function.end()) return nullptr;
  const auto& stages = found->second->stages;
  return level.stage < 0 ? &stages.back()
                         : &*std::ranges::find(stages, level.stage, &Stage::number);
}

/// The count of loops from the outermost to the named one, or 0 if there is none.
int loops_down_to(const pipeline::StageSchedule& schedule, const std::string& name) {
  const auto named = std::find_if(schedule.loops.begin(), schedule.loops.end(),
                                  [&](const Loop& loop) { return loop.name == name; });
  return static_cast<int>(schedule.loops.end() - named);
}

void link_with_parent(StageGraph& graph, Stage& stage) {
  const pipeline::StageSchedule& schedule = stage.definition->tree.schedule;
  if (!is_given(schedule.compute_with)) return;
  const Level& level = *schedule.compute_with.level;
  const auto refuse = [&](std::string_view reason) {
    const std::string other = level.kind == Level::Kind::Loop
                                  ? fmt::format("`{}` of `{}`", level.loop, level.function_name)
                                  : "its LoopLevel";
    ir::fail(
        {.location = schedule.compute_with.location,
         .message = fmt::format("cannot compute `{}` with {}: {}", stage.name(), other, reason),
         .help = "give both the same place and outer loops, or drop `compute_with`"});
  };
  const Stage* const parent = level.kind == Level::Kind::Loop ? find_parent(graph, level) : nullptr;
  if (!parent) refuse("that is not a loop of a Func with storage");
  const Func& func = *stage.func;
  if (parent->func == &func) refuse("both are stages of one Func");
  if (func.is_extern() || parent->func->is_extern()) refuse("an extern Func has no loops");
  if (func.compute.kind == Level::Kind::Inlined ||
      !same_place(func.compute, parent->func->compute)) {
    refuse("they need the same `compute_at` or `compute_root`");
  }
  for (const pipeline::FuncSchedule* one : {&func.schedule(), &parent->func->schedule()}) {
    if (one->async || one->memoize)
      refuse("sharing loops with `async` or `memoize` is not supported");
  }
  if (stage.variants.size() > 1) refuse("only the stage whose loops it joins may be specialized");
  for (const Stage* one : {parent, static_cast<const Stage*>(&stage)}) {
    if (std::ranges::count(one->func->stages, one->number, &Stage::number) == 1) continue;
    refuse("that is not supported where `rfactor` or its kin rewrote only some specializations");
  }
  for (const Stage* above = parent; above; above = above->parent) {
    if (above == &stage) refuse("each is computed with the other");
  }

  const int count = loops_down_to(schedule, level.loop);
  if (count == 0) refuse("it has no such loop itself");
  for (const Variant& variant : parent->variants) {
    const std::vector<Loop>& theirs = variant.schedule->loops;
    if (loops_down_to(*variant.schedule, level.loop) != count ||
        !std::equal(theirs.rbegin(), theirs.rbegin() + count, schedule.loops.rbegin(),
                    [](const Loop& a, const Loop& b) { return a.kind == b.kind; })) {
      refuse("down to that loop, both need as many loops, of the same kinds, in every "
             "specialization");
    }
  }
  stage.parent = parent;
  stage.loops_with_parent = count;
  for (Stage* member : {&stage, &parent->func->stages[parent->index]}) {
    member->shared_loops = std::max(member->shared_loops, count);
  }
}

} // namespace

void check_schedules(Context& context) {
  StageGraph& graph = *context.graph;
  for (const Function* function : graph.functions) {
    if (!graph.by_function.contains(function)) check_inlined(*function);
    check_wrappers(graph, *function);
    if (context.options.strict_float) check_rounding(*function);
  }
  for (Func& func : graph.funcs) {
    check_placement(func);
    for (Stage& stage : func.stages) {
      link_with_parent(graph, stage);
      for (const Variant& variant : stage.variants) {
        check_atomic(context.builder, stage, *variant.schedule);
      }
    }
  }
}

} // namespace sylvite::lowering
