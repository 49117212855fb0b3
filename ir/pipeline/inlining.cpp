#include "ir/pipeline/inlining.h"

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::pipeline {

bool is_given(const Placement& placement) {
  return placement.level && placement.level->kind != Level::Kind::Inlined;
}

std::shared_ptr<Parameter> image_behind(const Function& function) {
  if (function.definitions.size() != 1 || function.definitions[0].values.size() != 1)
    return nullptr;
  const TermPtr& value = function.definitions[0].values[0];
  const auto* call = value->as<Term::ImageCall>();
  if (!call || call->buffer->kind != Parameter::Kind::Image) return nullptr;
  const auto is_same = [](const TermPtr& a, const TermPtr& b) { return a->node == b->node; };
  return std::ranges::equal(value->operands, function.definitions[0].args, is_same) ? call->buffer
                                                                                    : nullptr;
}

std::optional<Obstacle> obstacle_to_inlining(const Function& function) {
  const FuncSchedule& schedule = function.schedule;
  const ScheduleTree& tree = function.definitions.front().tree;
  for (const Loop& loop : tree.schedule.loops) {
    if (loop.kind == ir::LoopKind::Serial) continue;
    return Obstacle{
        loop.location,
        fmt::format("it has no loop `{}` to make parallel, to vectorize or to unroll", loop.name)};
  }
  for (const Placement* placement : {&schedule.store, &schedule.hoist}) {
    if (is_given(*placement)) return Obstacle{placement->location, "it has no storage to place"};
  }
  if (is_given(tree.schedule.compute_with)) {
    return Obstacle{tree.schedule.compute_with.location, "it has no loops to share"};
  }
  if (!tree.specializations.empty()) {
    return Obstacle{tree.specializations.front()->location, "it has no loops to specialize"};
  }
  if (schedule.memoize) return Obstacle{function.location, "it cannot be memoized"};
  return std::nullopt;
}

} // namespace sylvite::pipeline
