#include "lowering/plan/regions.h"

#include "ir/algebra/cancel.h"
#include "ir/algebra/solve.h"
#include "lowering/plan/extern_stage.h"
#include "lowering/stages/parameters.h"
#include "lowering/statements.h"

#include <sylvite/abi.h>

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::lowering {
namespace {

/// An index made of 32-bit data is bounded by its type, which is of no more use than no bound.
bool is_usable(const Interval& interval) {
  if (!interval.is_bounded()) return false;
  const auto [min, max] = interval;
  if (min.is(Op::Literal) && max.is(Op::Literal)) {
    return max.integer() - min.integer() < types::i32.max();
  }
  return min.facts().max > types::i32.min() && max.facts().min < types::i32.max();
}

/// The variable of a loop between two sites ranges over the loop, and a name is its value.
std::optional<Interval> range_between(const Site& inner, const Site& outer, const Symbol* symbol) {
  if (symbol->depth <= outer.depth || symbol->depth > inner.depth) return std::nullopt;
  const Site* site = &inner;
  while (site->depth > symbol->depth) site = site->parent;
  if (site->variable == symbol) return site->range;
  for (const Stmt& stmt : site->bindings) {
    const auto* let = stmt.as<ir::Let>();
    if (let && let->symbol == symbol) return Interval::point(let->value);
  }
  return std::nullopt;
}

/// Whole blocks that hold the range. With no remainder, the first starts where the range does.
Interval aligned(Builder& builder, const Interval& range, Expr modulus, Expr remainder) {
  const Expr origin = remainder ? remainder : range.min;
  const auto block_start = [&](Expr e) {
    const Expr offset = ir::cancel_correlated(builder, builder.sub(e, origin));
    return builder.add(builder.mul(builder.div(offset, modulus), modulus), origin);
  };
  const Expr slack = builder.add(modulus, -1);
  Expr end = builder.add(block_start(range.max), slack);
  if (!remainder) {
    end = builder.make(Op::PromiseClamped, {end, range.max, builder.add(range.max, slack)});
  }
  return {block_start(range.min), end};
}

/// What is accessed under one choice of specializations.
struct ConditionalBox {
  Expr condition;
  std::optional<Box> box;
};

std::optional<Box>& part_for(std::vector<ConditionalBox>& parts, Expr condition) {
  for (ConditionalBox& part : parts) {
    if (part.condition == condition) return part.box;
  }
  return parts.emplace_back(condition).box;
}

/// A box that holds each part whenever its condition holds.
Box combine(Builder& builder, std::span<const ConditionalBox> parts) {
  Box whole = parts.front().box.value();
  Expr any_before = parts.front().condition;
  for (const auto& [condition, box] : parts.subspan(1)) {
    const bool excludes = builder.both(any_before, condition).is_false();
    for (size_t d = 0; d < whole.size(); ++d) {
      const Interval& part = box.value()[d];
      whole[d] = excludes ? Interval{builder.select(any_before, whole[d].min, part.min),
                                     builder.select(any_before, whole[d].max, part.max)}
                          : ir::hull(builder, whole[d], part);
    }
    any_before = builder.either(any_before, condition);
  }
  return whole;
}

} // namespace

void include(Builder& builder, std::optional<Box>& box, const Box& more) {
  if (!box) {
    box = more;
    return;
  }
  for (size_t d = 0; d < more.size(); ++d) (*box)[d] = ir::hull(builder, (*box)[d], more[d]);
}

Regions::View::View(Builder& builder, const Stage& stage, Box variables)
    : builder_(builder), variables_(std::move(variables)),
      analysis_(builder, [this, &stage](const Symbol* symbol) -> std::optional<Interval> {
        for (size_t i = 0; i < variables_.size(); ++i) {
          if (stage.variables[i].symbol == symbol) return variables_[i];
        }
        return std::nullopt;
      }) {}

/// Strict floats are bounded like any others: as real numbers.
Expr Regions::View::relaxed(Expr e) {
  const ir::Type type = pipeline::working_type(e.type(), false);
  if (e.operands().empty() || e.is(Op::Load) || e.is(Op::Reinterpret))
    return builder_.cast(type, e);
  if (const Expr* known = relaxed_.find(e)) return *known;
  std::vector<Expr> operands;
  for (const Expr operand : e.operands()) operands.push_back(relaxed(operand));
  const Expr result = builder_.build(e.op(), type, operands, e.node().payload);
  relaxed_.set(e, result);
  return result;
}

void Regions::View::include(std::optional<Box>& box, std::span<const Expr> coordinates) {
  Box reached;
  for (const Expr coordinate : coordinates) reached.push_back(bounds(coordinate));
  lowering::include(builder_, box, reached);
}

Regions::Regions(Context& context)
    : context_(context), builder_(context.builder),
      without_promises_(builder_, Op::PromiseClamped) {}

const Box& Regions::needed(Instance& instance, Site& site, Points points) {
  const std::tuple key{&instance, &site, points};
  if (const auto known = needed_.find(key); known != needed_.end()) return known->second;

  const Func& func = instance.func;
  std::optional<Box> box;
  if (!instance.consumers.empty()) box = accessed(func, instance.consumers, site, points);
  if (func.is_output()) {
    Box given;
    for (const Axis& axis : func.externals.front()->shape) {
      given.push_back(interval_from(builder_, axis.min, axis.extent));
    }
    include(builder_, box, given);
  }
  box = apply_bounds(instance, box.value(), site, points);
  box = name(func, site, *box);
  // A window can slide only over a region that is known to move one way.
  const bool may_slide =
      func.store.kind != pipeline::Level::Kind::Inlined && !same_place(func.store, func.compute);
  if (func.is_extern() && !func.is_output() && !may_slide) {
    include(builder_, box, query(func.stages.front(), site, *box).at(&func));
    box = name(func, site, *box, ".grown");
  }
  return needed_[key] = *box;
}

const std::map<const Source*, Box>& Regions::query(const Stage& stage, Site& site,
                                                   const Box& region) {
  std::vector<uint32_t> ends;
  for (const Interval& range : region) ends.insert(ends.end(), {range.min.id(), range.max.id()});
  const auto [entry, is_new] = queries_.try_emplace({&stage, &site, std::move(ends)});
  if (!is_new) return entry->second;
  // No extent may be negative. And an empty range, as that of a tile past the end, is moved to
  // where its neighbours are no more than the whole needs.
  Box asked = region;
  Site& root = context_.plan->root();
  for (auto& [min, max] : asked) {
    const bool may_be_past_end = &site != &root && !builder_.le(min, max).is_true();
    const Expr last = may_be_past_end ? lift(max, site, root).max : Expr();
    if (last) min = builder_.min(min, builder_.add(last, 1));
    max = builder_.max(max, builder_.add(min, -1));
  }
  entry->second = query_extern(context_, stage, site, asked);
  for (const auto& [source, box] : entry->second) {
    for (size_t d = 0; d < box.size(); ++d) {
      for (const Expr end : {box[d].min, box[d].max}) {
        answers_[end.symbol()] = {&stage, asked, source, d, end == box[d].min};
      }
    }
  }
  return entry->second;
}

Box Regions::apply_bounds(Instance& instance, Box box, Site& site, Points points) {
  const Func& func = instance.func;
  Parameters& parameters = *context_.parameters;
  for (size_t d = 0; d < box.size(); ++d) {
    const pipeline::DimensionSchedule& schedule = func.schedule().dimensions[d];
    Interval& range = box[d];
    const Interval required = range;
    if (schedule.min) range.min = parameters.coordinate(schedule.min);
    if (schedule.extent) {
      range = interval_from(builder_, range.min, parameters.coordinate(schedule.extent));
    }
    // A window must fit an extent too, but may start before a min while it warms up.
    const bool is_checked = schedule.min ? points == Points::Required : schedule.extent != nullptr;
    if (is_checked && &site == &instance.site) {
      check(
          builder_, instance.checks,
          builder_.both(builder_.le(range.min, required.min), builder_.le(required.max, range.max)),
          halide_error_code_explicit_bounds_too_small, schedule.bound_location,
          {fmt::format("`{}` of `{}` is bounded to [", func.function->args[d], func.name),
           range.min, ", ", range.max, "], but [", required.min, ", ", required.max,
           "] is required"});
    }

    // A rule on the extent alone holds for each visit to the instance, not for all of them
    // together.
    const Expr modulus = parameters.coordinate(schedule.modulus);
    const bool is_on_extent =
        !schedule.min && (schedule.extent || (modulus && !schedule.remainder));
    const Expr last_of_visits =
        is_on_extent && &site != &instance.site
            ? lift(needed(instance, instance.site, points)[d].max, instance.site, site).max
            : Expr();
    if (modulus)
      range = aligned(builder_, range, modulus, parameters.coordinate(schedule.remainder));
    if (last_of_visits) range.max = last_of_visits;
  }
  return box;
}

Box Regions::name(const Source& source, Site& site, Box box, std::string_view suffix) {
  for (size_t d = 0; d < box.size(); ++d) {
    const auto end_name = [&](const char* end) {
      return [&, end] { return fmt::format("{}{}.{}.{}", source.name, suffix, end, d); };
    };
    const Interval old = box[d];
    box[d].min = name_if_large(builder_, site, old.min, end_name("min"));
    const Expr span = box[d].min == old.min ? Expr() : builder_.sub(old.max, old.min);
    box[d].max = span && span.is(Op::Literal)
                     ? builder_.add(box[d].min, span)
                     : name_if_large(builder_, site, old.max, end_name("max"));
  }
  return box;
}

std::vector<Box> Regions::stage_domains(const Func& func, Site& site, Box region) {
  std::vector<Box> domains(func.stages.size());
  for (size_t s = func.stages.size(); s-- > 0;) {
    const Stage& stage = func.stages[s];
    for (const Stage::Variable& variable : stage.variables) {
      domains[s].push_back(variable.is_pure() ? region[variable.dimension] : variable.domain);
    }
    // The stages before an update also have to compute what it reads.
    if (const Read* own = stage.own_read()) {
      View update(builder_, stage, narrow_by_predicates(stage, domains[s]));
      std::optional<Box> earlier = region;
      for (const Expr load : own->loads) update.include(earlier, load.operands());
      refuse_unbounded(func, stage, *earlier);
      region = name(func, site, *earlier, fmt::format(".s{}", s - 1));
    }
  }
  return domains;
}

Box Regions::accessed(const Source& source, std::span<Nest* const> nests, Site& site,
                      Points points) {
  std::vector<ConditionalBox> parts;
  for (Nest* nest : nests) {
    std::optional<Box>& box = part_for(parts, nest->is_reached(builder_, site));
    View& reader = view(*nest, site, points);
    if (nest->stage.func->is_extern()) {
      include(builder_, box, query(nest->stage, site, reader.variables()).at(&source));
    }
    for (const Expr load : read_of(nest->variant.reads, source)->loads) {
      reader.include(box, load.operands());
    }
    refuse_unbounded(source, nest->stage, box.value());
  }
  return combine(builder_, parts);
}

Box Regions::touched_by_itself(Instance& instance, Site& site) {
  std::optional<Box> box;
  for (const std::vector<Nest*>& variants : instance.nests) {
    for (Nest* nest : variants) {
      for (const Assignment& assignment : nest->stage.assignments()) {
        view(*nest, site, Points::Written).include(box, assignment.args);
      }
      if (read_of(nest->variant.reads, instance.func)) {
        include(builder_, box, accessed(instance.func, {&nest, 1}, site, Points::Read));
      }
      refuse_unbounded(instance.func, nest->stage, box.value());
    }
  }
  return box.value();
}

void Regions::refuse_unbounded(const Source& source, const Stage& reader, const Box& box) {
  const auto unbounded = std::find_if_not(box.begin(), box.end(), is_usable);
  if (unbounded == box.end()) return;
  ir::fail({.location = reader.definition->location,
            .message = fmt::format("`{}` accesses `{}` at a coordinate that has no bounds, in "
                                   "dimension {}",
                                   reader.name(), source.name, unbounded - box.begin()),
            .help = "limit the coordinate with `clamp`, or with `unsafe_promise_clamped`"});
}

Regions::View& Regions::view(Nest& nest, Site& site, Points points) {
  const std::tuple key{&nest, &site, points};
  if (const auto known = views_.find(key); known != views_.end()) return known->second;
  Box variables = narrow_by_predicates(nest.stage, variables_from(nest, site, points));
  return views_.try_emplace(key, builder_, nest.stage, std::move(variables)).first->second;
}

Box Regions::variables_from(Nest& nest, Site& site, Points points) {
  if (const int level = nest.level_of(site); level >= 0) return nest.loops.intervals(level, points);
  if (touches(points)) return touched_variables(nest, site, points);
  Instance& instance = nest.instance;
  if (&site == &instance.site && points == Points::Required)
    return nest.loops.intervals(-1, points);

  const std::tuple key{&instance, &site, points};
  if (!domains_.contains(key)) {
    domains_[key] = stage_domains(instance.func, site, needed(instance, site, points));
  }
  return domains_.at(key)[nest.stage.index];
}

/// What tails touch depends on the very regions that the loops are given, so it is found where the
/// nest stands and then lifted out through the loops around it.
Box Regions::touched_variables(Nest& nest, Site& site, Points points) {
  Site& own_site = nest.instance.site;
  Box variables = nest.loops.intervals(-1, points);
  if (&site != &own_site) variables = lift(variables, own_site, site);
  const Expr runs = nest.is_reached(builder_, site);
  if (runs.is_true()) return variables;

  // A variant that does not run touches nothing.
  const Box required = variables_from(nest, site, Points::Required);
  for (size_t i = 0; i < variables.size(); ++i) {
    Interval& range = variables[i];
    range = {builder_.select(runs, range.min, required[i].min),
             builder_.select(runs, range.max, required[i].max)};
  }
  return variables;
}

Interval Regions::lift(Expr e, Site& inner, Site& outer) {
  const auto ranges = [this, &inner, &outer](const Symbol* symbol) -> std::optional<Interval> {
    const std::optional<Interval> range = range_between(inner, outer, symbol);
    if (!range) return std::nullopt;
    const auto found = answers_.find(symbol);
    if (found == answers_.end()) return lift(Box{*range}, inner, outer).front();
    // An extern function is trusted to need no less for a larger region.
    const Answer& answer = found->second;
    const Box region = lift(answer.region, inner, outer);
    const auto [min, max] = query(*answer.stage, outer, region).at(answer.source)[answer.dimension];
    // The ends of an empty answer have crossed by one.
    return answer.is_min ? Interval{min, builder_.add(max, 1)}
                         : Interval{builder_.add(min, -1), max};
  };
  return lifts_.try_emplace({&inner, &outer}, builder_, ranges).first->second(e);
}

Box Regions::lift(Box box, Site& inner, Site& outer) {
  for (Interval& range : box) {
    range = {lift(range.min, inner, outer).min, lift(range.max, inner, outer).max};
  }
  return box;
}

Box Regions::narrow_by_predicates(const Stage& stage, Box variables) {
  // There and back, so that each predicate gains from what those after it show.
  std::vector<Expr> predicates = stage.predicates;
  if (predicates.size() > 1) {
    predicates.insert(predicates.end(), stage.predicates.rbegin() + 1, stage.predicates.rend());
  }
  for (const Expr predicate : predicates) {
    if (!is_about_coordinates(predicate)) continue;
    View others(builder_, stage, variables);
    for (size_t i = 0; i < variables.size(); ++i) {
      const Symbol* const symbol = stage.variables[i].symbol;
      if (variables[i].is_point() || !ir::uses(predicate, symbol)) continue;
      const auto [min, max] = ir::solve_outer(builder_, predicate, symbol).interval;
      variables[i] = ir::intersection(
          builder_, variables[i],
          {min ? others.bounds(min).min : Expr(), max ? others.bounds(max).max : Expr()});
    }
  }
  return variables;
}

} // namespace sylvite::lowering
