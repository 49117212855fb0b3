#include "lowering/plan/nest_builder.h"

#include "ir/algebra/auditor.h"
#include "ir/algebra/substitute.h"
#include "lowering/limits.h"
#include "lowering/statements.h"

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::lowering {
namespace {

/// The stage whose loop at this level a stage runs in.
const Stage& leader(const Stage& stage, int level) {
  return level < stage.loops_with_parent ? leader(*stage.parent, level) : stage;
}

const pipeline::Loop& loop_at(const pipeline::StageSchedule& schedule, int level) {
  return schedule.loops[schedule.loops.size() - 1 - level];
}

/// How the stages that share a loop line up in it: as the first of them to say asks.
LoopAlignStrategy alignment(const StageGraph& graph, const Stage& head, int level) {
  for (const Func& func : graph.funcs) {
    for (const Stage& stage : func.stages) {
      if (&stage == &head || &leader(stage, level) != &head) continue;
      const pipeline::StageSchedule& schedule = stage.definition->tree.schedule;
      const auto asked = schedule.compute_with_alignment.find(loop_at(schedule, level).name);
      if (asked != schedule.compute_with_alignment.end() &&
          asked->second != LoopAlignStrategy::Auto) {
        return asked->second;
      }
    }
  }
  return LoopAlignStrategy::NoAlign;
}

bool may_slide(const Func& func) {
  return func.compute.kind == pipeline::Level::Kind::Loop &&
         func.store.kind != pipeline::Level::Kind::Inlined && !same_place(func.store, func.compute);
}

/// A window's first position computes all of its rows at once, for which the Func behind it needs
/// more rows than it ever does again. A fold that the user chose for the steady state would be too
/// small, so such a loop starts early, and fills the windows a row at a time.
bool is_folded_behind_a_window(const Func& func) {
  const auto& dimensions = func.schedule().dimensions;
  if (!may_slide(func) || std::none_of(dimensions.begin(), dimensions.end(),
                                       [](const auto& d) { return d.fold != nullptr; })) {
    return false;
  }
  std::vector<const Func*> downstream{&func};
  for (size_t next = 0; next < downstream.size(); ++next) {
    for (const Stage* reader : downstream[next]->readers) {
      const Func* const consumer = reader->func;
      if (!same_place(consumer->compute, func.compute)) continue;
      if (may_slide(*consumer)) return true;
      if (std::count(downstream.begin(), downstream.end(), consumer) == 0)
        downstream.push_back(consumer);
    }
  }
  return false;
}

/// Claims that at each level, the intervals of a nest's loops hold every point that they touch.
void audit_intervals(Builder& builder, const Nest& nest, Points points) {
  const LoopMap& loops = nest.loops;
  ir::Context inside(builder);
  Expr is_touched = loops.has_tiles();
  for (int level = 0; level < loops.loop_count(); ++level) {
    const Interval& range = loops.loop_range(level);
    const Expr value = loops.loop_value(level);
    if (range.is_point()) continue;
    inside.add({ir::Context::Fact::Kind::Loop, value.symbol(), {}, range});
    is_touched = builder.both(is_touched, builder.le(range.min, range.max));
  }
  const TailStrategy masks =
      points == Points::Written ? TailStrategy::PredicateStores : TailStrategy::PredicateLoads;
  for (const auto& [condition, tail, level] : loops.tail_conditions()) {
    if (tail == TailStrategy::GuardWithIf || tail == TailStrategy::Predicate || tail == masks) {
      is_touched = builder.both(is_touched, condition);
    }
  }
  const std::vector<Expr> values = loops.values();
  for (int level = -1; level < loops.loop_count(); ++level) {
    const Box box = loops.intervals(level, points);
    for (size_t i = 0; i < box.size(); ++i) {
      builder.auditor()->check_interval(values[i], box[i], {}, {&inside, is_touched});
    }
  }
}

void check_size(const Plan& plan, const Instance& instance, const Stage& stage) {
  const size_t depth = instance.site.depth + stage.definition->tree.schedule.loops.size();
  if (depth <= most_nested_loops && plan.nests.size() < most_loop_nests) return;
  ir::fail({.location = stage.definition->location,
            .message = depth > most_nested_loops
                           ? fmt::format("`{}` lies within more than {} loops", stage.name(),
                                         most_nested_loops)
                           : fmt::format("with `{}`, the pipeline has more than {} loop nests",
                                         stage.name(), most_loop_nests),
            .help = "compute some Funcs further out, as with `compute_root`"});
}

} // namespace

NestBuilder::NestBuilder(Context& context) : context_(context), builder_(context.builder) {
  for (const Func& func : context.graph->funcs) {
    if (is_folded_behind_a_window(func)) warmed_.push_back(&func.compute);
  }
}

bool NestBuilder::needs_warm_up(const Stage& stage, const pipeline::Loop& loop) const {
  return loop.kind == ir::LoopKind::Serial &&
         std::any_of(warmed_.begin(), warmed_.end(), [&](const pipeline::Level* level) {
           return stage.has_level(*level, loop.name);
         });
}

std::vector<Nest*> NestBuilder::build(Instance& instance, const Stage& stage, const Box& domains) {
  check_size(*context_.plan, instance, stage);
  std::vector<Nest*> nests;
  // A stage that is computed with another is repeated in each variant of that one.
  const std::vector<Variant>& choices = leader(stage, 0).variants;

  for (size_t v = 0; v < choices.size(); ++v) {
    const Variant& variant = stage.parent ? stage.variants.front() : choices[v];
    Nest& nest = context_.plan->nests.emplace_back(
        stage, variant, instance,
        LoopMap(context_, stage, *variant.schedule, domains, instance.slides));
    nest.number = static_cast<int>(context_.plan->nests.size()) - 1;
    Site* site = &instance.site;
    for (int level = 0; level < nest.loops.loop_count(); ++level) {
      site = level < stage.shared_loops ? &shared_site(nest, *site, level, v)
                                        : &own_site(nest, *site, level);
      site->owners.push_back(&nest);
      nest.sites.push_back(site);
    }
    nest.sites.front()->condition = choices[v].is_chosen;
    if (!stage.func->is_extern()) add_guards(nest);
    if (builder_.auditor() && stage.shared_loops == 0 && !stage.func->is_extern()) {
      audit_intervals(builder_, nest, Points::Read);
      audit_intervals(builder_, nest, Points::Written);
    }
    nests.push_back(&nest);
  }
  return nests;
}

Site& NestBuilder::new_site(const Nest& nest, Site& parent, int level) {
  return context_.plan->sites.emplace_back(&parent, parent.depth + 1,
                                           &loop_at(*nest.variant.schedule, level));
}

Site& NestBuilder::own_site(Nest& nest, Site& parent, int level) {
  Site& site = new_site(nest, parent, level);
  site.range = nest.loops.loop_range(level);
  if (!site.range.is_point() && needs_warm_up(nest.stage, *site.loop)) {
    site.warm_from = site.range.min;
    site.warm_up = builder_.arena().declare(
        Symbol{.name = site.loop->name + ".warm_up", .type = types::exact, .facts = {.min = 0}});
    site.range.min = builder_.sub(site.range.min, builder_.variable(site.warm_up));
    nest.loops.start_early(level);
  }
  if (!site.range.is_point()) {
    site.variable = declare_loop_variable(
        builder_, fmt::format("{}.{}", nest.stage.func->name, site.loop->name), site.range,
        site.depth);
  }
  nest.loops.set_loop_value(
      level, site.variable ? builder_.variable(site.variable) : site.range.min, false);
  return site;
}

/// A shared loop runs over the hull of its owners' ranges, and each owner guards its own part.
Site& NestBuilder::shared_site(Nest& nest, Site& parent, int level, size_t variant) {
  const Stage& head = leader(nest.stage, level);
  Site*& site = shared_[{&parent, &head, variant}];
  if (!site) site = &new_site(nest, parent, level);
  const Interval& own = nest.loops.loop_range(level);
  if (level == 0) {
    site->range = own;
    nest.loops.set_loop_value(level, own.min, false);
    return *site;
  }

  const LoopAlignStrategy strategy = alignment(*context_.graph, head, level);
  const Expr shift = strategy == LoopAlignStrategy::AlignStart ? own.min
                     : strategy == LoopAlignStrategy::AlignEnd ? own.max
                                                               : builder_.coordinate(0);
  const Interval part{builder_.sub(own.min, shift), builder_.sub(own.max, shift)};
  site->range = site->variable ? ir::hull(builder_, site->range, part) : part;
  if (!site->variable) {
    site->variable = builder_.arena().declare(
        Symbol{.name = fmt::format("{}.{}", head.func->name, site->loop->name),
               .type = types::exact,
               .depth = site->depth});
  }
  const Expr variable = builder_.variable(site->variable);
  nest.loops.set_loop_value(level, builder_.add(variable, shift), true);
  for (const Expr inside : {builder_.le(part.min, variable), builder_.le(variable, part.max)}) {
    nest.guards.push_back({builder_.make(Op::Likely, {inside}), level});
  }
  return *site;
}

void NestBuilder::add_guards(Nest& nest) {
  if (const Expr runs = nest.loops.has_tiles(); !runs.is_true()) nest.guards.push_back({runs, 0});
  for (const auto& [condition, tail, level] : nest.loops.tail_conditions()) {
    if (tail == TailStrategy::GuardWithIf || tail == TailStrategy::Predicate) {
      nest.guards.push_back({condition, level, tail == TailStrategy::Predicate});
    }
  }

  // A predicate on coordinates alone stands as far out as it can. The others stay by the store.
  const Stage& stage = nest.stage;
  if (stage.predicates.empty()) return;
  const std::vector<Expr> values = nest.loops.values();
  ir::Substitution at_point(builder_);
  for (size_t i = 0; i < values.size(); ++i) at_point.bind(stage.variables[i].symbol, values[i]);
  for (const Expr predicate : stage.predicates) {
    if (!is_about_coordinates(predicate)) continue;
    int level = 0;
    for (size_t i = 0; i < values.size(); ++i) {
      if (ir::uses(predicate, stage.variables[i].symbol)) {
        level = std::max(level, nest.loops.level_of(i));
      }
    }
    nest.guards.push_back({at_point(predicate), level, true});
  }
}

} // namespace sylvite::lowering
