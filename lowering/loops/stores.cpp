#include "lowering/loops/stores.h"

#include "ir/algebra/substitute.h"
#include "lowering/statements.h"

#include <algorithm>

namespace sylvite::lowering {
namespace {

/// Maps a stage's variables to the nest's loops, and its buffers to the nest's storage.
ir::Substitution at_point(Builder& builder, const Nest& nest) {
  // A producer inside the nest is placed by the unmarked tile, and its indices should cancel.
  auto level = static_cast<int>(nest.sites.size());
  while (level > 0 && nest.sites[level - 1]->instances.empty()) --level;
  const std::vector<Expr> values = nest.loops.values(level);
  ir::Substitution substitution(builder);
  for (size_t i = 0; i < values.size(); ++i) {
    substitution.bind(nest.stage.variables[i].symbol, values[i]);
  }
  const auto use = [&](const Storage& storage) {
    for (size_t i = 0; i < storage.buffers.size(); ++i) {
      if (storage.buffers[i] == storage.func.buffers[i]) continue;
      substitution.rename(storage.func.buffers[i], storage.buffers[i]);
    }
  };
  use(*nest.instance.storage);
  for (const auto& [source, storage] : nest.inputs) use(*storage);
  return substitution;
}

bool needs_atomic_stores(const pipeline::StageSchedule& schedule) {
  return schedule.atomic &&
         std::any_of(schedule.loops.begin(), schedule.loops.end(), [](const pipeline::Loop& loop) {
           return loop.is_reduction && loop.kind == ir::LoopKind::Parallel;
         });
}

Expr fuzzed(Builder& builder, Expr value) {
  if (!value.type().is_floating()) return value;
  const ir::Type strict = value.type().storage();
  const ir::Type word = types::i32.with_bits(strict.bits);
  const Expr bits = builder.make(Op::Reinterpret, word, {builder.cast(strict, value)});
  const Expr even = builder.make(Op::BitAnd, {bits, builder.literal(word, -2)});
  return builder.cast(value.type(), builder.make(Op::Reinterpret, strict, {even}));
}

void apply_tail(Builder& builder, ir::Store& store, const TailCondition& tail) {
  const ir::Type type = store.value.type();
  switch (tail.tail) {
  case TailStrategy::PredicateLoads:
    store.value = builder.make(Op::If, {tail.condition, store.value, builder.literal(type, 0)});
    break;
  case TailStrategy::PredicateStores:
    store.mask = store.mask ? builder.both(store.mask, tail.condition) : tail.condition;
    break;
  case TailStrategy::ShiftInwardsAndBlend:
  case TailStrategy::RoundUpAndBlend:
    store.value =
        builder.select(tail.condition, store.value,
                       builder.build(Op::Load, type, store.indices, ir::payload_of(store.buffer)));
    break;
  default: break;
  }
}

} // namespace

bool needs_lock(const Nest& nest) {
  const pipeline::StageSchedule& schedule = *nest.variant.schedule;
  return schedule.atomic && !nest.stage.has_independent_components() &&
         std::any_of(schedule.loops.begin(), schedule.loops.end(), is_unordered_reduction);
}

Block build_stores(Context& context, const Nest& nest) {
  Builder& builder = context.builder;
  const Stage& stage = nest.stage;
  ir::Substitution substitute = at_point(builder, nest);
  const std::vector<TailCondition> tails = nest.loops.tail_conditions();

  // An update evaluates every component at every point before it stores one.
  Block block;
  const bool is_independent = stage.has_independent_components();
  const auto settle = [&](Expr e) {
    if (is_independent || !e.has(ir::ReadsMutableMemory)) return e;
    return add_let(builder, block, stage.func->name + ".value", e, nest.sites.back()->depth);
  };

  Block stores;
  for (const Assignment& one : nest.variant.assignments) {
    std::vector<Expr> indices;
    for (const Expr arg : one.args) indices.push_back(settle(substitute(arg)));
    for (size_t i = 0; i < one.values.size(); ++i) {
      if (one.defined[i].is_false()) continue;
      ir::Store store{.buffer = nest.instance.storage->buffers[i],
                      .indices = indices,
                      .value = substitute(one.values[i]),
                      .atomic = is_independent && needs_atomic_stores(*nest.variant.schedule),
                      .origin = {nest.number}};
      if (context.options.fuzz_float_stores) store.value = fuzzed(builder, store.value);
      for (const TailCondition& tail : tails) apply_tail(builder, store, tail);
      store.value = settle(store.value);
      append(stores, guarded(settle(substitute(one.defined[i])), block_of(std::move(store)), true));
    }
  }
  append(block, std::move(stores));

  for (auto predicate = stage.predicates.rbegin(); predicate != stage.predicates.rend();
       ++predicate) {
    if (is_about_coordinates(*predicate)) continue;
    block = guarded(substitute(*predicate), std::move(block), true);
  }
  return block;
}

} // namespace sylvite::lowering
