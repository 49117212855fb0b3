#include "lowering/plan/loop_map.h"

#include "ir/algebra/cancel.h"
#include "lowering/stages/parameters.h"
#include "lowering/statements.h"

#include <sylvite/abi.h>

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::lowering {
namespace {

using ir::Direction;
using enum TailStrategy;

bool shifts(TailStrategy tail) {
  return tail == ShiftInwards || tail == ShiftInwardsAndBlend;
}

bool blends(TailStrategy tail) {
  return tail == ShiftInwardsAndBlend || tail == RoundUpAndBlend;
}

bool skips(TailStrategy tail) {
  return tail == GuardWithIf || tail == Predicate;
}

/// Whether the points of this kind stay inside the range that was split.
bool stays_inside(TailStrategy tail, Points points) {
  return skips(tail) || tail == (points == Points::Written ? PredicateStores : PredicateLoads);
}

/// Whether a tail could overwrite values that a sliding window has left for later iterations.
bool spoils_window(TailStrategy tail, bool is_aligned, Direction slide) {
  if (slide == Direction::Constant || stays_inside(tail, Points::Written)) return false;
  return shifts(tail) || is_aligned || slide != Direction::Rising;
}

/// Whether the place of a store, or whether it happens, depends on a load.
bool loads_coordinates(const Stage& stage) {
  const auto all_plain = [](const std::vector<Expr>& list) {
    return std::all_of(list.begin(), list.end(), is_about_coordinates);
  };
  const auto is_plain = [&](const Assignment& one) {
    return all_plain(one.args) && all_plain(one.defined);
  };
  return !all_plain(stage.predicates) || !std::ranges::all_of(stage.assignments(), is_plain);
}

} // namespace

LoopMap::LoopMap(Context& context, const Stage& stage, const pipeline::StageSchedule& schedule,
                 const Box& domains, std::span<const Direction> slides)
    : context_(context), builder_(context.builder), stage_(stage) {
  for (size_t i = 0; i < domains.size(); ++i) {
    const Stage::Variable& variable = stage.variables[i];
    const bool may_slide = variable.is_pure() && !slides.empty();
    add_node(variable.name,
             {domains[i], may_slide ? slides[variable.dimension] : Direction::Constant});
  }
  add_node(pipeline::outermost_loop, {Interval::point(builder_.coordinate(0))});
  for (const pipeline::LoopTransform& transform : schedule.transforms) {
    std::visit([&](const auto& step) { add(step); }, transform);
  }
  for (size_t i = schedule.loops.size(), first = first_iterated(schedule); i-- > first;) {
    const int node = take(schedule.loops[i].name);
    nodes_[node].level = loop_count();
    loops_.push_back(node);
  }
}

/// An extern function runs the inner loops itself: all those inside the last that is parallel or
/// that steps from tile to tile.
size_t LoopMap::first_iterated(const pipeline::StageSchedule& schedule) const {
  if (!stage_.func->is_extern()) return 0;
  const auto first = std::find_if(
      schedule.loops.begin(), schedule.loops.end() - 1, [&](const pipeline::Loop& loop) {
        return loop.kind != ir::LoopKind::Serial || nodes_[names_.at(loop.name)].counts_tiles;
      });
  return first - schedule.loops.begin();
}

int LoopMap::add_node(const std::string& name, Node node) {
  nodes_.push_back(node);
  return names_[name] = static_cast<int>(nodes_.size()) - 1;
}

int LoopMap::take(const std::string& name) {
  const auto entry = names_.extract(name);
  if (!entry) ir::internal_error(fmt::format("`{}` has no variable `{}`", stage_.name(), name));
  return entry.mapped();
}

void LoopMap::add(const pipeline::Split& split) {
  Step step{.whole = take(split.old), .is_aligned = split.align != nullptr, .tail = split.tail};
  const Node whole = nodes_[step.whole];
  const Expr zero = builder_.coordinate(0);
  const Expr given = context_.parameters->coordinate(split.factor);
  check(builder_, checks_, builder_.lt(zero, given), halide_error_code_split_factor_not_positive,
        split.location,
        {fmt::format("`{}` of `{}` is split by ", split.old, stage_.name()), given,
         ", but a factor must be positive"});
  step.factor = builder_.max(given, builder_.coordinate(1));
  step.origin = step.is_aligned ? context_.parameters->coordinate(split.align) : whole.domain.min;

  const Expr first = builder_.sub(whole.domain.min, step.origin);
  const Expr last = ir::cancel_correlated(builder_, builder_.sub(whole.domain.max, step.origin));
  const auto is_multiple = [&](Expr e) { return builder_.mod(e, step.factor).is_integer(0); };
  step.divides = is_multiple(first) && is_multiple(builder_.add(last, 1));
  if (spoils_window(step.tail, step.is_aligned, whole.slide)) step.tail = GuardWithIf;
  // Such a tail stores junk, which must land past the end of the stage and nowhere else. Past the
  // end of a variable that another step made, there may be points of the stage.
  const bool is_derived = step.whole >= std::ssize(stage_.variables);
  if (step.tail == PredicateLoads && (is_derived || loads_coordinates(stage_))) {
    step.tail = Predicate;
  }
  if (stage_.func->is_extern() && step.tail != RoundUp && step.tail != ShiftInwards)
    step.tail = GuardWithIf;
  // With no tail there is nothing to shift. A guard still stops a later split from rounding up.
  if (step.divides && shifts(step.tail))
    step.tail = step.tail == ShiftInwards ? RoundUp : GuardWithIf;

  // An inner loop that runs past its end lands in the next tile, which may be behind the window.
  const Direction inner_slide =
      whole.slide == Direction::Constant ? whole.slide : Direction::Unknown;
  step.inner = add_node(split.inner, {{zero, builder_.add(step.factor, -1)}, inner_slide, true});
  step.outer =
      add_node(split.outer, {{builder_.div(first, step.factor), builder_.div(last, step.factor)},
                             whole.slide,
                             whole.is_inside_tile});
  nodes_[step.outer].counts_tiles = true;
  steps_.push_back(step);
}

void LoopMap::add(const pipeline::Fuse& fuse) {
  Step step{.is_split = false, .outer = take(fuse.outer), .inner = take(fuse.inner)};
  const Node inner = nodes_[step.inner];
  const Node outer = nodes_[step.outer];
  const auto at_least = [&](int floor, const Node& node) {
    return builder_.max(extent_of(builder_, node.domain), builder_.coordinate(floor));
  };
  step.factor = at_least(1, inner);
  const Expr count = builder_.mul(at_least(0, inner), at_least(0, outer));
  const Expr wide_count = builder_.mul(builder_.cast(types::i64, at_least(0, inner)),
                                       builder_.cast(types::i64, at_least(0, outer)));
  check(builder_, checks_, builder_.le(wide_count, builder_.literal(types::i64, INT32_MAX)),
        halide_error_code_buffer_extents_too_large, stage_.definition->location,
        {fmt::format("the loops that make `{}` of `{}` have ", fuse.fused, stage_.name()),
         wide_count, " iterations, but one loop can have only 2147483647"});
  const bool slides = inner.slide != Direction::Constant || outer.slide != Direction::Constant;
  step.whole = add_node(fuse.fused,
                        {interval_from(builder_, builder_.coordinate(0), count),
                         slides ? Direction::Unknown : Direction::Constant, outer.is_inside_tile});
  nodes_[step.whole].counts_tiles = inner.counts_tiles || outer.counts_tiles;
  steps_.push_back(step);
}

void LoopMap::add(const pipeline::Rename& rename) {
  const int node = take(rename.old);
  names_[rename.name] = node;
}

void LoopMap::set_loop_value(int level, Expr value, bool is_shared) {
  nodes_[loops_[level]].value = value;
  nodes_[loops_[level]].is_shared = is_shared;
}

Expr LoopMap::tile_start(const Step& split, Expr outer) const {
  return builder_.add(builder_.mul(outer, split.factor), split.origin);
}

Expr LoopMap::shifted_start(const Step& split, Expr outer, bool mark) const {
  Expr start = tile_start(split, outer);
  if (!shifts(split.tail)) return start;
  const Interval& domain = nodes_[split.whole].domain;
  if (mark) start = builder_.make(Op::Likely, {start});
  if (split.is_aligned) start = builder_.max(start, domain.min);
  return builder_.min(start, builder_.add(builder_.sub(domain.max, split.factor), 1));
}

std::vector<Expr> LoopMap::all_values(std::optional<int> marked_level) const {
  const std::vector<int> levels = marked_level ? all_levels() : std::vector<int>();
  std::vector<Expr> values;
  for (const Node& node : nodes_) values.push_back(node.value);
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    if (step->is_split) {
      const bool marks = marked_level && levels[step->outer] >= *marked_level;
      values[step->whole] =
          builder_.add(shifted_start(*step, values[step->outer], marks), values[step->inner]);
    } else {
      const Expr fused = values[step->whole];
      values[step->inner] =
          builder_.add(builder_.mod(fused, step->factor), nodes_[step->inner].domain.min);
      values[step->outer] =
          builder_.add(builder_.div(fused, step->factor), nodes_[step->outer].domain.min);
    }
  }
  return values;
}

std::vector<Expr> LoopMap::values(std::optional<int> marked_level) const {
  std::vector<Expr> values = all_values(marked_level);
  values.resize(stage_.variables.size());
  return values;
}

std::vector<int> LoopMap::all_levels() const {
  std::vector<int> levels;
  for (const Node& node : nodes_) {
    levels.push_back(node.domain.is_point() && !node.is_shared ? 0 : node.level);
  }
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    if (step->is_split) {
      levels[step->whole] = std::max(levels[step->outer], levels[step->inner]);
    } else {
      levels[step->outer] = levels[step->inner] = levels[step->whole];
    }
  }
  return levels;
}

int LoopMap::level_of(size_t variable) const {
  return all_levels()[variable];
}

/// How far the steps that follow can take a variable past either end of its domain.
Expr LoopMap::overrun(int node) const {
  for (const Step& step : steps_) {
    if (step.is_split && step.whole == node && !skips(step.tail)) {
      const Expr own = step.divides ? builder_.coordinate(0) : builder_.add(step.factor, -1);
      const Expr tiles = builder_.mul(overrun(step.outer), step.factor);
      return builder_.add(own, builder_.add(tiles, overrun(step.inner)));
    }
    if (!step.is_split && step.outer == node) return overrun(step.whole);
  }
  return builder_.coordinate(0);
}

bool LoopMap::may_overrun(int node) const {
  return !overrun(node).is_integer(0);
}

Expr LoopMap::has_tiles() const {
  Expr all = builder_.boolean(true);
  for (const Step& step : steps_) {
    if (!step.is_aligned || step.divides) continue;
    const Interval& domain = nodes_[step.whole].domain;
    all = builder_.both(all, builder_.le(domain.min, domain.max));
  }
  return all;
}

std::vector<TailCondition> LoopMap::tail_conditions() const {
  const std::vector<Expr> values = all_values({});
  const std::vector<int> levels = all_levels();
  std::vector<TailCondition> conditions;
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    if (!step->is_split || step->tail == RoundUp || step->tail == ShiftInwards) continue;
    // Where other steps reshape the tiles, two lanes of a vector may reach one point, and a blend
    // in one would undo the store of the other. A mask does no such harm.
    const int outer_level = nodes_[step->outer].level;
    const bool has_plain_tiles = step->whole < std::ssize(stage_.variables) && 0 <= outer_level &&
                                 outer_level < nodes_[step->inner].level;
    const TailStrategy tail = blends(step->tail) && !has_plain_tiles ? PredicateStores : step->tail;
    const auto require = [&](Expr condition) {
      if (condition.is_true()) return;
      conditions.push_back({builder_.make(Op::Likely, {condition}), tail, levels[step->whole]});
    };
    const Interval& domain = nodes_[step->whole].domain;
    const Expr value = values[step->whole];
    const bool halves_overrun = may_overrun(step->outer) || may_overrun(step->inner);
    if (step->divides && !halves_overrun) continue;
    if (step->is_aligned || halves_overrun) require(builder_.le(domain.min, value));
    if (step->tail == ShiftInwardsAndBlend) {
      // A shifted tile keeps only the points of the tile that it stands for.
      const Interval tile =
          interval_from(builder_, tile_start(*step, values[step->outer]), step->factor);
      require(builder_.le(tile.min, value));
      if (step->is_aligned) require(builder_.le(value, tile.max));
    } else {
      require(builder_.le(value, domain.max));
    }
  }
  // What a mask leaves out may not be allocated, and so a masked store cannot load to blend.
  const auto masks = [](const TailCondition& each) { return each.tail == PredicateStores; };
  if (std::any_of(conditions.begin(), conditions.end(), masks)) {
    for (TailCondition& each : conditions) {
      if (blends(each.tail)) each.tail = PredicateStores;
    }
  }
  return conditions;
}

Box LoopMap::intervals(int level, Points points) const {
  Box known;
  bool shared = false;
  bool is_early = false;
  for (const Node& node : nodes_) {
    if (node.level < 0 || node.level > level) {
      known.push_back(node.domain);
    } else if (node.starts_early && (points != Points::Window || node.level < level)) {
      known.push_back(Interval::point(builder_.max(node.value, node.domain.min)));
    } else if (node.is_shared) {
      known.push_back(Interval::point(
          builder_.max(builder_.min(node.value, node.domain.max), node.domain.min)));
    } else {
      known.push_back(Interval::point(node.value));
      is_early |= node.starts_early;
    }
    if (node.level == level) shared = node.is_shared;
  }
  const std::vector<int> levels = all_levels();
  for (auto step = steps_.rbegin(); step != steps_.rend(); ++step) {
    if (level < 0 && !touches(points)) break;
    if (step->is_split) {
      // A variable can be down to one point before the loop that holds its guard. It is then
      // unguarded, as in a shared loop.
      known[step->whole] =
          split_interval(*step, known, points, shared || levels[step->whole] > level, is_early);
    } else {
      fuse_intervals(*step, known);
    }
  }
  known.resize(stage_.variables.size());
  return known;
}

/// The range of a split variable when both of its halves run through their whole ranges.
Interval LoopMap::whole_split_interval(const Step& split, Points points) const {
  const Interval& domain = nodes_[split.whole].domain;
  // The values past the end of a tile belong to the next tile, and so they matter too.
  const bool counts_tail = touches(points) || nodes_[split.whole].is_inside_tile;
  if (!counts_tail || split.divides || stays_inside(split.tail, points)) return domain;

  const Expr slack = builder_.add(split.factor, -1);
  if (shifts(split.tail)) {
    return {builder_.min(domain.min, builder_.sub(domain.max, slack)), domain.max};
  }
  // The end of the last tile uses both ends of the domain. Where those move together, interval
  // arithmetic would count the movement twice, so the promise gives it a bound that uses one.
  const Interval& tiles = nodes_[split.outer].domain;
  const Expr end = builder_.add(tile_start(split, tiles.max), slack);
  return {tile_start(split, tiles.min),
          builder_.make(Op::PromiseClamped, {end, domain.max, builder_.add(domain.max, slack)})};
}

Interval LoopMap::split_interval(const Step& split, const Box& known, Points points, bool shared,
                                 bool is_early) const {
  const Interval& outer = known[split.outer];
  const Interval& inner = known[split.inner];
  if (outer == nodes_[split.outer].domain && inner == nodes_[split.inner].domain) {
    return whole_split_interval(split, points);
  }
  Interval range{builder_.add(shifted_start(split, outer.min, false), inner.min),
                 builder_.add(shifted_start(split, outer.max, false), inner.max)};
  const bool has_no_tail = split.divides && !may_overrun(split.outer) && !may_overrun(split.inner);
  if (has_no_tail || !stays_inside(split.tail, points)) return range;

  const Interval& domain = nodes_[split.whole].domain;
  if (!range.is_point()) {
    const bool may_start_early =
        split.is_aligned || may_overrun(split.outer) || may_overrun(split.inner);
    return ir::intersection(builder_, range, {may_start_early ? domain.min : Expr(), domain.max});
  }
  // A single point lies under its guard, unless the tail has none or the loop is shared.
  if (skips(split.tail) && !shared && !stage_.func->is_extern()) {
    const Expr least = is_early ? range.min : domain.min;
    return Interval::point(builder_.make(Op::PromiseClamped, {range.min, least, domain.max}));
  }
  return Interval::point(builder_.max(builder_.min(range.min, domain.max), domain.min));
}

void LoopMap::fuse_intervals(const Step& fuse, Box& known) const {
  const Interval fused = known[fuse.whole];
  if (fused == nodes_[fuse.whole].domain) return;
  const Interval& inner = nodes_[fuse.inner].domain;
  const Expr outer_min = nodes_[fuse.outer].domain.min;
  known[fuse.outer] = {builder_.add(builder_.div(fused.min, fuse.factor), outer_min),
                       builder_.add(builder_.div(fused.max, fuse.factor), outer_min)};
  if (fused.is_point()) {
    const Expr value = builder_.add(builder_.mod(fused.min, fuse.factor), inner.min);
    known[fuse.inner] =
        Interval::point(builder_.make(Op::PromiseClamped, {value, inner.min, inner.max}));
  }
}

} // namespace sylvite::lowering
