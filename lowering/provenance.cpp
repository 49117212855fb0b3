#include "lowering/provenance.h"

#include "lowering/plan/plan.h"

#include <algorithm>

namespace sylvite::lowering {
namespace {

Provenance::Nest account_of(const Nest& nest) {
  const Stage& stage = nest.stage;
  Provenance::Nest account{stage.func->name, stage.name(), stage.definition->location};
  for (const Site* site : nest.sites) {
    if (site->loop->kind == ir::LoopKind::Vectorized) account.vectorized = site->origin();
    if (site->loop->is_reduction) account.reduction = site->origin();
    account.forbids_partitions |= site->loop->partitioning == ir::Partitioning::Never;
  }
  account.has_fused_loops =
      std::ranges::any_of(nest.variant.schedule->transforms, [](const auto& transform) {
        return std::holds_alternative<pipeline::Fuse>(transform);
      });
  return account;
}

int first_nest(const Instance& instance) {
  return instance.nests.front().front()->number;
}

void record_window(Provenance& provenance, const Instance& instance) {
  const pipeline::FuncSchedule& schedule = instance.func.schedule();
  const Site& site = instance.site;
  if (const auto [loop, obstacle] = instance.unslid; obstacle && instance.slides.empty()) {
    provenance.unslid.push_back({first_nest(instance), loop->origin().func, loop->loop->name,
                                 schedule.store.location, obstacle});
  } else if (&site == &instance.storage->site && site.variable &&
             instance.func.compute.kind == pipeline::Level::Kind::Loop) {
    provenance.visits.push_back({first_nest(instance), site.origin(), site.loop->kind,
                                 site.variable, instance.region, schedule.compute.location});
  }
}

SourceLocation allocating_directive(const Func& func) {
  const pipeline::FuncSchedule& schedule = func.schedule();
  for (const auto* placement : {&schedule.hoist, &schedule.store, &schedule.compute}) {
    if (placement->level) return placement->location;
  }
  return func.stages.front().definition->location;
}

void record_storage(Provenance& provenance, const Storage& storage) {
  const Func& func = storage.func;
  const bool is_folded =
      std::ranges::any_of(storage.layout.folds, [](Expr fold) { return static_cast<bool>(fold); });
  for (const Symbol* buffer : storage.buffers) {
    if (is_folded) provenance.folded.insert(buffer->name);
    if (storage.memory == ir::Memory::Stack || !storage.allocated_at->parent) continue;
    provenance.heap_buffers[{buffer->name, func.function->location.line}] = {
        allocating_directive(func), func.schedule().memory == MemoryType::Heap};
  }
  // What fits on the stack has little to gain from a fold.
  const auto [dimension, obstacle] = storage.unfolded;
  if (!obstacle || is_folded || storage.memory == ir::Memory::Stack) return;
  provenance.unfolded.push_back({first_nest(*storage.instances.front()), func.name,
                                 func.function->args[dimension], func.schedule().store.location,
                                 obstacle});
}

} // namespace

void Provenance::record(const Plan& plan) {
  for (const lowering::Nest& nest : plan.nests) nests.push_back(account_of(nest));
  for (const Instance& instance : plan.instances) record_window(*this, instance);
  for (const Storage& storage : plan.storages) record_storage(*this, storage);
}

void Provenance::leave_unvectorized(const ir::LoopOrigin& loop, const Obstacle& obstacle) {
  if (!loop.is_edge)
    unvectorized.push_back({loop.nest, loop.func, loop.var, loop.location, &obstacle});
}

void mark_as_edge(Block& block) {
  ir::for_each_stmt(block, [](Stmt& stmt) {
    if (auto* store = stmt.as<ir::Store>()) store->origin.is_edge = true;
    if (auto* loop = stmt.as<ir::For>()) loop->origin.is_edge = true;
  });
}

} // namespace sylvite::lowering
