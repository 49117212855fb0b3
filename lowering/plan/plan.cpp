#include "lowering/plan/plan.h"

#include "lowering/stages/parameters.h"
#include "lowering/statements.h"

namespace sylvite::lowering {
namespace {

/// Tells the tracker about the loops and bindings between the root and a site.
void enter(ir::BoundsTracker& tracker, const Site& site) {
  if (!site.parent) return;
  enter(tracker, *site.parent);
  if (site.condition) tracker.assume(site.condition);
  if (site.variable) tracker.enter_loop(site.variable, site.range.min, site.range.max);
  for (const Stmt& stmt : site.bindings) {
    if (const auto* let = stmt.as<ir::Let>()) tracker.bind(let->symbol, let->value);
  }
}

} // namespace

ir::LoopOrigin Site::origin() const {
  const Nest& owner = *owners.front();
  return {owner.stage.name(), loop->name, loop->location, loop->is_reduction, owner.number};
}

bool Site::encloses(const Site& other) const {
  const Site* site = &other;
  while (site->depth > depth) site = site->parent;
  return site == this;
}

int Nest::level_of(const Site& site) const {
  const int level = site.depth - sites.front()->depth;
  return level >= 0 && level < std::ssize(sites) && sites[level] == &site ? level : -1;
}

Expr Nest::is_reached(Builder& builder, const Site& from) const {
  Expr all = builder.boolean(true);
  for (const Site* site = sites.front(); site->depth > from.depth; site = site->parent) {
    if (site->condition) all = builder.both(all, site->condition);
  }
  return all;
}

Expr index_of(Builder& builder, const Layout& layout, std::span<const Expr> coordinates) {
  Expr index = builder.coordinate(0);
  for (size_t d = 0; d < coordinates.size(); ++d) {
    const bool is_folded = !layout.folds.empty() && layout.folds[d];
    const Expr offset = is_folded ? builder.mod(coordinates[d], layout.folds[d])
                                  : builder.sub(coordinates[d], layout.shape[d].min);
    index = builder.add(index, builder.mul(offset, layout.shape[d].stride));
  }
  return index;
}

Layout layout_of(const Storage& storage, size_t component) {
  return storage.func.is_output() ? Layout{storage.func.externals[component]->shape}
                                  : storage.layout;
}

std::optional<int64_t> upper_bound_at(ir::BoundsTracker& tracker, Expr e, const Site& site) {
  if (e.is(Op::Literal) || !site.parent) {
    return e.facts().has_max() ? std::optional(e.facts().max) : std::nullopt;
  }
  const ir::BoundsTracker::Scope scope(tracker);
  enter(tracker, site);
  return tracker.find_constant_bound_aggressive(e, ir::End::Upper);
}

Expr name_if_large(Builder& builder, Site& site, Expr e, const std::function<std::string()>& name) {
  // A name hides how the two ends of a tile are related, which matters only inside loops.
  constexpr uint32_t largest_at_root = 5;
  constexpr uint32_t largest_in_loop = 96;
  if (e.size() <= (site.parent ? largest_in_loop : largest_at_root)) return e;
  return add_let(builder, site.bindings, name(), e, site.depth);
}

} // namespace sylvite::lowering
