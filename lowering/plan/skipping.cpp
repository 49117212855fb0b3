#include "lowering/plan/skipping.h"

#include "ir/algebra/substitute.h"
#include "lowering/stages/reads.h"

#include <algorithm>

namespace sylvite::lowering {
namespace {

/// Funcs that share loops run together, and so none of them is skipped.
bool can_skip(const Func& func) {
  return !func.is_output() &&
         std::none_of(func.stages.begin(), func.stages.end(),
                      [](const Stage& stage) { return stage.shared_loops > 0; });
}

/// A sliding window relies on every visit before it, and lanes of a vector cannot part ways.
bool can_skip_single_visits(const Instance& instance) {
  for (const Site* site = &instance.site; site->parent; site = site->parent) {
    if (site->loop->kind == ir::LoopKind::Vectorized) return false;
  }
  return instance.site.parent && &instance.site == &instance.storage->site &&
         !instance.func.schedule().async;
}

/// Says nothing of the variants if one of them always runs, and all read the Func.
Expr is_read(Builder& builder, const Nest& consumer, const Func& func) {
  const std::vector<Variant>& variants = consumer.stage.variants;
  const bool all_read = std::all_of(variants.begin(), variants.end(),
                                    [&](const Variant& one) { return read_of(one.reads, func); });
  const bool always_reads = all_read && variants.back().condition.is_true();
  return always_reads ? builder.boolean(true) : consumer.variant.is_chosen;
}

/// Whether a consumer uses the Func during one visit to the site where that is computed.
Expr is_used_here(Builder& builder, Regions& regions, Nest& consumer, Instance& instance) {
  const Box& ranges = regions.variables(consumer, instance.site);
  std::vector<const Symbol*> fixed;
  ir::Substitution at_point(builder);
  for (size_t i = 0; i < ranges.size(); ++i) {
    if (!ranges[i].is_point()) continue;
    fixed.push_back(consumer.stage.variables[i].symbol);
    at_point.bind(fixed.back(), regions.without_promises()(ranges[i].min));
  }
  return at_point(is_used(builder, consumer.stage, consumer.variant, instance.func, fixed));
}

} // namespace

void find_when_needed(Context& context, Regions& regions, Instance& instance) {
  Builder& builder = context.builder;
  const Func& func = instance.func;
  Expr ever = builder.boolean(!can_skip(func));
  Expr here = ever;
  for (Nest* consumer : instance.consumers) {
    if (ever.is_true() && here.is_true()) break;
    const Instance& user = consumer->instance;
    const Expr reads = is_read(builder, *consumer, func);
    const Expr uses = builder.both(builder.both(reads, user.is_needed),
                                   is_used(builder, consumer->stage, consumer->variant, func, {}));
    ever = builder.either(ever, uses);
    if (!can_skip_single_visits(instance)) {
      here = ever;
      continue;
    }
    const Expr runs = &user.site == &instance.site ? user.is_needed_here : user.is_needed;
    here = builder.either(here, builder.both(builder.both(reads, runs),
                                             is_used_here(builder, regions, *consumer, instance)));
  }
  const auto name = [&] { return func.name + ".is_needed"; };
  instance.is_needed = name_if_large(builder, context.plan->root(), ever, name);
  instance.is_needed_here =
      here == ever ? instance.is_needed : name_if_large(builder, instance.site, here, name);
}

Expr is_accessed(Builder& builder, const Storage& storage) {
  Expr any = builder.boolean(false);
  for (const Instance* instance : storage.instances) {
    any = builder.either(any, instance->is_needed);
    for (const Nest* consumer : instance->consumers) {
      any = builder.either(any, builder.both(consumer->instance.is_needed,
                                             is_read(builder, *consumer, storage.func)));
    }
  }
  return any;
}

} // namespace sylvite::lowering
