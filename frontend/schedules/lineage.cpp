#include "frontend/schedules/lineage.h"

#include <algorithm>

namespace sylvite::frontend {

Lineage::Lineage(const pipeline::StageSchedule& schedule) {
  for (const pipeline::LoopTransform& transform : schedule.transforms) {
    std::visit([&](const auto& step) { apply(step); }, transform);
  }
}

Ancestry Lineage::of(const std::string& loop) const {
  const auto found = derived_.find(loop);
  return found != derived_.end() ? found->second : Ancestry{{loop}};
}

bool Lineage::is_blended(const std::string& loop) const {
  const std::set<std::string> variables = of(loop).variables;
  return std::any_of(variables.begin(), variables.end(),
                     [&](const std::string& name) { return blended_variables_.contains(name); });
}

Ancestry Lineage::take(const std::string& loop) {
  Ancestry ancestry = of(loop);
  derived_.erase(loop);
  return ancestry;
}

void Lineage::apply(const pipeline::Split& split) {
  const Ancestry old = take(split.old);
  Ancestry& outer = derived_[split.outer] = old;
  Ancestry& inner = derived_[split.inner] = old;
  inner.is_within_tile = true;
  if (split.tail == TailStrategy::ShiftInwards) {
    outer.shifted_factor = split.align ? nullptr : split.factor;
    inner.shifted_factor = nullptr;
  }
  if (split.tail == TailStrategy::ShiftInwardsAndBlend ||
      split.tail == TailStrategy::RoundUpAndBlend) {
    blended_variables_.insert(old.variables.begin(), old.variables.end());
  }
}

void Lineage::apply(const pipeline::Fuse& fuse) {
  Ancestry fused = take(fuse.inner);
  Ancestry outer = take(fuse.outer);
  fused.variables.merge(outer.variables);
  fused.is_within_tile = fused.is_within_tile || outer.is_within_tile;
  fused.shifted_factor = nullptr;
  derived_[fuse.fused] = std::move(fused);
}

void Lineage::apply(const pipeline::Rename& rename) {
  Ancestry ancestry = take(rename.old);
  derived_[rename.name] = std::move(ancestry);
}

} // namespace sylvite::frontend
