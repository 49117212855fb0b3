#include "lowering/loops/memoize.h"
#include "lowering/loops/steps.h"
#include "lowering/loops/stores.h"
#include "lowering/loops/tracing.h"
#include "lowering/passes.h"
#include "lowering/plan/extern_stage.h"
#include "lowering/statements.h"

#include <sylvite/abi.h>

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::lowering {
namespace {

using Nests = std::vector<const Nest*>;

/// Wraps a block in the guards of a nest from level `first` to level `last`.
Block apply_guards(const Nest& nest, int first, int last, Block block) {
  for (auto guard = nest.guards.rbegin(); guard != nest.guards.rend(); ++guard) {
    if (guard->level < first || guard->level > last) continue;
    block = guarded(guard->condition, std::move(block), guard->prefers_masks);
  }
  return block;
}

class LoopBuilder {
public:
  explicit LoopBuilder(Context& context)
      : context_(context), builder_(context.builder), tracer_(context) {}

  Block build() { return within(tracer_.pipeline(), fill(context_.plan->root(), {})); }

private:
  static Block within(Tracer::Span span, Block block) {
    append(span.begin, std::move(block));
    append(span.begin, std::move(span.end));
    return std::move(span.begin);
  }

  /// What is allocated and computed at a site, around the rest of its loop.
  Block fill(const Site& site, Block body) {
    if (site.instances.empty() && site.storages.empty() && site.allocations.empty()) return body;
    const Steps steps(site);
    std::vector<Block> before(steps.body() + 1);
    std::vector<Block> after(steps.body() + 1);
    for (auto instance = site.instances.rbegin(); instance != site.instances.rend(); ++instance) {
      Tracer::Span span = tracer_.consumption(**instance);
      if (span.begin.empty()) continue;
      const auto [first, last] = steps.lifetime(**instance);
      append(before[first + 1], std::move(span.begin));
      append(after[last], std::move(span.end));
    }
    for (auto storage = site.storages.rbegin(); storage != site.storages.rend(); ++storage) {
      Tracer::Span span = tracer_.realization(**storage);
      if (span.begin.empty()) continue;
      const auto [first, last] = steps.lifetime(**storage);
      append(before[first], std::move(span.begin));
      append(after[last], std::move(span.end));
    }
    for (auto storage = site.allocations.rbegin(); storage != site.allocations.rend(); ++storage) {
      const auto [first, last] = steps.lifetime(**storage);
      for (const Symbol* buffer : (*storage)->buffers) {
        before[first].emplace_back(ir::Allocate{buffer, (*storage)->allocated_extents,
                                                (*storage)->memory,
                                                (*storage)->func.function->location});
        after[last].emplace_back(ir::Free{buffer});
      }
    }

    Block block;
    for (size_t step = 0; step <= steps.body(); ++step) {
      append(block, std::move(before[step]));
      append(block, step < steps.body() ? produce(steps.group(step)) : std::exchange(body, {}));
      append(block, std::move(after[step]));
    }
    return block;
  }

  Block produce(const std::vector<const Instance*>& group) {
    Block block = stages_in_order(group);
    for (auto member = group.rbegin(); member != group.rend(); ++member) {
      const Instance& instance = **member;
      block = within(tracer_.production(instance), std::move(block));
      if (instance.func.schedule().memoize) block = memoize(context_, instance, std::move(block));
      append(block, save_for_debugging(context_, instance));
      Block checked = instance.storage->checks;
      append(checked, instance.checks);
      append(checked, guarded(instance.is_needed_here, std::move(block)));
      block = block_of(ir::Produce{instance.func.name, std::move(checked),
                                   instance.func.stages.front().definition->location});
    }
    return block;
  }

  /// Each Func's stages run in order, and a stage waits until all that share its loops are next.
  Block stages_in_order(const std::vector<const Instance*>& group) {
    std::map<const Instance*, size_t> done;
    const auto is_next = [&](const Nest* nest) {
      return done[&nest->instance] == static_cast<size_t>(nest->stage.index);
    };
    const auto is_unfinished = [&](const Instance* one) { return done[one] < one->nests.size(); };
    const auto is_ready = [&](const Instance* one) {
      if (!is_unfinished(one)) return false;
      const Nests together = companions(*one->nests[done[one]].front());
      return std::all_of(together.begin(), together.end(), is_next);
    };

    Block block;
    for (auto ready = group.begin();
         (ready = std::find_if(group.begin(), group.end(), is_ready)) != group.end();) {
      const std::vector<Nest*>& variants = (*ready)->nests[done[*ready]];
      append(block, choose_variant(variants));
      for (const Nest* nest : companions(*variants.front())) ++done[&nest->instance];
    }
    if (const auto stuck = std::find_if(group.begin(), group.end(), is_unfinished);
        stuck != group.end()) {
      const Stage& stage = (*stuck)->func.stages[done[*stuck]];
      ir::fail({.location = stage.definition->location,
                .message = fmt::format(
                    "`compute_with` leaves no order in which `{}` follows the stages before "
                    "it",
                    stage.name()),
                .help = "pair the stages of the two Funcs in the order of their definitions"});
    }
    return block;
  }

  Block choose_variant(const std::vector<Nest*>& variants) {
    const Stage* head = &variants.front()->stage;
    while (head->parent) head = head->parent;
    Block block;
    for (size_t v = variants.size(); v-- > 0;) {
      const Variant& variant = head->variants[v];
      Block chosen;
      if (variant.failure) {
        check(builder_, chosen, builder_.boolean(false), halide_error_code_specialize_fail,
              variant.failure->location, {variant.failure->failure.value_or("")});
      } else {
        const Nests together = companions(*variants[v]);
        for (const Nest* nest : together) append(chosen, nest->loops.checks());
        for (const Nest* nest : together) {
          if (needs_lock(*nest))
            locks_[nest] = add_semaphore(builder_, chosen, nest->stage.func->name + ".lock",
                                         builder_.coordinate(1));
        }
        append(chosen, loops_from(together, 0));
      }
      block = variant.condition.is_true()
                  ? std::move(chosen)
                  : block_of(ir::If{variant.condition, std::move(chosen), std::move(block)});
    }
    return block;
  }

  /// The loops from `level` inwards of nests that share all the loops outside it.
  Block loops_from(const Nests& nests, int level) {
    const auto site_of = [&](const Nest* nest) {
      return level < std::ssize(nest->sites) ? nest->sites[level] : nullptr;
    };
    Block block;
    for (auto nest = nests.begin(); nest != nests.end(); ++nest) {
      const Site* const site = site_of(*nest);
      Nests owners;
      std::copy_if(nests.begin(), nests.end(), std::back_inserter(owners),
                   [&](const Nest* other) { return site && site_of(other) == site; });
      if (site && owners.front() != *nest) continue;

      Block part = site ? loop(*site, owners, level) : innermost(**nest);
      // The guards of shared loops wait until the nest is alone.
      if (nests.size() > 1 && owners.size() <= 1) {
        part = apply_guards(**nest, 0, level - 1, std::move(part));
      }
      append(block, std::move(part));
    }
    return block;
  }

  Block loop(const Site& site, const Nests& owners, int level) {
    Block body = site.bindings;
    Block inner = loops_from(owners, level + 1);
    if (site.warm_from)
      inner =
          guarded(builder_.le(site.warm_from, builder_.variable(site.variable)), std::move(inner));
    append(body, fill(site, std::move(inner)));
    if (!site.is_shared()) body = apply_guards(*owners.front(), level, level, std::move(body));
    if (!site.variable) return body;
    const pipeline::Loop& scheduled = *site.loop;
    return block_of(ir::For{site.variable, site.range.min, site.range.max, scheduled.kind,
                            scheduled.partitioning, site.origin(), std::move(body)});
  }

  Block innermost(const Nest& nest) {
    if (nest.stage.func->is_extern()) return call_extern(context_, nest);
    Block block = build_stores(context_, nest);
    tracer_.trace_accesses(nest, block);
    const auto lock = locks_.find(&nest);
    if (lock == locks_.end()) return block;
    Block locked = signal(builder_, context_.module.context, Signal::Acquire, lock->second);
    append(locked, std::move(block));
    append(locked, signal(builder_, context_.module.context, Signal::Release, lock->second));
    return locked;
  }

  Context& context_;
  Builder& builder_;
  Tracer tracer_;
  std::map<const Nest*, const Symbol*> locks_;
};

} // namespace

void build_loops(Context& context) {
  context.module.body = LoopBuilder(context).build();
}

} // namespace sylvite::lowering
