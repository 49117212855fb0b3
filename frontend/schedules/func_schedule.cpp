// The directives of func.h that say where a whole Func is computed and stored.
#include "frontend/definition.h"
#include "frontend/expressions/coercion.h"
#include "frontend/jit/debug_file.h"
#include "frontend/uses.h"
#include "ir/pipeline/term_walk.h"

#include <sylvite/operators.h>

#include <algorithm>

namespace sylvite {

using namespace frontend;

namespace {

pipeline::FuncSchedule& edit(Func& func) {
  Function& function = *Access::function(func);
  ++function.revision;
  return function.schedule;
}

int position_of(const Func& func, const Var& var, std::string_view directive, SourceLocation site) {
  const Function& function = *Access::function(func);
  require_definition(function, format("apply `{}` to", directive), site);
  const auto found = std::find(function.args.begin(), function.args.end(), var.name());
  if (found == function.args.end()) {
    refuse(site,
           format("cannot apply `{}` to `{}` of `{}`: it has no such argument", directive,
                  var.name(), function.name),
           "name one of its arguments: " + quote_all(function.args));
  }
  return static_cast<int>(found - function.args.begin());
}

pipeline::DimensionSchedule& edit(Func& func, const Var& var, std::string_view directive,
                                  SourceLocation site) {
  const int position = position_of(func, var, directive, site);
  return edit(func).dimensions[position];
}

std::string role(std::string_view what, const Func& func, const Var& var) {
  return format("the {} of `{}` of `{}`", what, var.name(), func.name());
}

} // namespace

Func& Func::compute_root(CallSite site) {
  return compute_at(LoopLevel::root(), site);
}

Func& Func::compute_inline(CallSite site) {
  return compute_at(LoopLevel::inlined(), site);
}

Func& Func::compute_at(const Func& consumer, const VarOrRVar& loop) {
  return compute_at(LoopLevel(consumer, loop), loop.site);
}

Func& Func::compute_at(const LoopLevel& level, CallSite site) {
  edit(*this).compute = {Access::level(level), site};
  return *this;
}

Func& Func::async() {
  edit(*this).async = true;
  return *this;
}

Func& Func::memoize(const EvictionKey& key, CallSite site) {
  Expr number(key.key, site);
  if (number.defined()) {
    if (number.type().is_handle()) number = Expr(reinterpret<uint64_t>(number), site);
    require_integer(number, "EvictionKey");
    require_uniform(Access::term(number), "an eviction key", site);
    number = cast<uint64_t>(number);
  }
  TermPtr& kept = edit(*this).eviction_key;
  if (kept && number.defined() && !pipeline::same_structure(kept, Access::term(number))) {
    refuse(site, format("`{}` already has the eviction key {}", name(), quote(Access::expr(kept))));
  }
  if (number.defined()) kept = Access::term(number);
  edit(*this).memoize = true;
  return *this;
}

Func& Func::bound(const Var& var, const Expr& min, const Expr& extent, CallSite site) {
  const TermPtr first = optional_coordinate(min, role("min", *this, var), site);
  const TermPtr count = uniform_coordinate(extent, role("extent", *this, var), site);
  pipeline::DimensionSchedule& dimension = edit(*this, var, "bound", site);
  if (first) dimension.min = first;
  dimension.extent = count;
  dimension.bound_location = site;
  return *this;
}

Func& Func::bound_extent(const Var& var, const Expr& extent, CallSite site) {
  return bound(var, Expr(), extent, site);
}

Func& Func::align_bounds(const Var& var, const Expr& modulus, const Expr& remainder,
                         CallSite site) {
  const TermPtr phase = uniform_coordinate(remainder, role("remainder", *this, var), site);
  align_extent(var, modulus, site);
  edit(*this, var, "align_bounds", site).remainder = phase;
  return *this;
}

Func& Func::align_extent(const Var& var, const Expr& modulus, CallSite site) {
  const TermPtr multiple = positive_coordinate(modulus, role("modulus", *this, var), site);
  pipeline::DimensionSchedule& dimension = edit(*this, var, "align_extent", site);
  dimension.modulus = multiple;
  dimension.remainder = nullptr;
  dimension.bound_location = site;
  return *this;
}

Func& Func::set_estimate(const Var& var, const Expr& min, const Expr& extent, CallSite site) {
  const int position = position_of(*this, var, "set_estimate", site);
  for (const OutputImageParam& buffer : output_buffers(site)) {
    buffer.dim(position).set_estimate(min, extent, site);
  }
  return *this;
}

Func& Func::set_estimates(const Region& estimates, CallSite site) {
  for (OutputImageParam& buffer : output_buffers(site)) buffer.set_estimates(estimates, site);
  return *this;
}

Func& Func::store_root(CallSite site) {
  return store_at(LoopLevel::root(), site);
}

Func& Func::store_at(const Func& consumer, const VarOrRVar& loop) {
  return store_at(LoopLevel(consumer, loop), loop.site);
}

Func& Func::store_at(const LoopLevel& level, CallSite site) {
  edit(*this).store = {Access::level(level), site};
  return *this;
}

Func& Func::hoist_storage_root(CallSite site) {
  return hoist_storage(LoopLevel::root(), site);
}

Func& Func::hoist_storage(const Func& consumer, const VarOrRVar& loop) {
  return hoist_storage(LoopLevel(consumer, loop), loop.site);
}

Func& Func::hoist_storage(const LoopLevel& level, CallSite site) {
  edit(*this).hoist = {Access::level(level), site};
  return *this;
}

Func& Func::store_in(MemoryType memory, CallSite site) {
  if (memory > MemoryType::Register) unsupported("store_in", site);
  edit(*this).memory = memory;
  return *this;
}

Func& Func::ring_buffer(const Expr& count, CallSite site) {
  edit(*this).ring_buffer =
      positive_coordinate(count, format("the size of the ring buffer of `{}`", name()), site);
  return *this;
}

Func& Func::fold_storage(const Var& var, const Expr& extent, bool forward, CallSite site) {
  const TermPtr fold = positive_coordinate(extent, role("fold", *this, var), site);
  pipeline::DimensionSchedule& dimension = edit(*this, var, "fold_storage", site);
  dimension.fold = fold;
  dimension.fold_forward = forward;
  dimension.storage_location = site;
  return *this;
}

Func& Func::align_storage(const Var& var, const Expr& alignment, CallSite site) {
  const TermPtr multiple = positive_coordinate(alignment, role("alignment", *this, var), site);
  pipeline::DimensionSchedule& dimension = edit(*this, var, "align_storage", site);
  dimension.storage_alignment = multiple;
  dimension.storage_location = site;
  return *this;
}

Func& Func::bound_storage(const Var& var, const Expr& extent, CallSite site) {
  const TermPtr count = positive_coordinate(extent, role("stored extent", *this, var), site);
  pipeline::DimensionSchedule& dimension = edit(*this, var, "bound_storage", site);
  dimension.storage_extent = count;
  dimension.storage_location = site;
  return *this;
}

Func& Func::reorder_storage(const std::vector<Var>& order, CallSite site) {
  std::vector<int> positions;
  const auto is_named = [&](int position) {
    return std::find(positions.begin(), positions.end(), position) != positions.end();
  };
  for (const Var& var : order) {
    const int position = position_of(*this, var, "reorder_storage", site);
    if (is_named(position)) {
      refuse(site, format("`reorder_storage` of `{}` names `{}` twice", name(), var.name()));
    }
    positions.push_back(position);
  }
  auto next = positions.begin();
  for (int& slot : edit(*this).storage_order) {
    if (is_named(slot)) slot = *next++;
  }
  return *this;
}

Func& Func::trace_loads() {
  edit(*this).trace_loads = true;
  return *this;
}

Func& Func::trace_stores() {
  edit(*this).trace_stores = true;
  return *this;
}

Func& Func::trace_realizations() {
  edit(*this).trace_realizations = true;
  return *this;
}

Func& Func::add_trace_tag(const std::string& tag) {
  edit(*this).trace_tags.push_back(tag);
  return *this;
}

void Func::debug_to_file(const std::string& path, CallSite site) {
  if (outputs(site) != 1) {
    refuse(site, format("cannot save `{}`, which has several values", name()),
           "save a Func that takes one of them");
  }
  if (!is_debug_format(path)) {
    refuse(site, format("cannot save `{}` as `{}`", name(), path),
           "end the name in .npy, .mat, .tmp or .tiff");
  }
  edit(*this).debug_file = path;
}

Func& Func::no_profiling() {
  edit(*this).no_profiling = true;
  return *this;
}

} // namespace sylvite
