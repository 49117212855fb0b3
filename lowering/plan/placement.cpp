#include "lowering/plan/placement.h"

#include "lowering/statements.h"

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::lowering {
namespace {

using pipeline::Level;

bool matches(const Site& site, const Level& level) {
  if (level.kind == Level::Kind::Root) return !site.parent;
  return std::any_of(site.owners.begin(), site.owners.end(), [&](const Nest* owner) {
    const auto& loops = owner->variant.schedule->loops;
    return owner->stage.has_level(level, loops[loops.size() - 1 - owner->level_of(site)].name);
  });
}

Site* find_enclosing(Site& from, const Level& level) {
  Site* site = &from;
  while (site && !matches(*site, level)) site = site->parent;
  return site;
}

std::string describe(const Level& level) {
  if (level.kind == Level::Kind::Root) return "the root";
  return fmt::format("`{}` of `{}`", level.loop, level.function_name);
}

std::string describe(const Site& site) {
  return fmt::format("`{}` of `{}`", site.loop->name, site.owners.front()->stage.name());
}

/// The directives that would place a Func where all of its consumers can see it.
std::string legal_placements(const Func& func, std::span<Nest* const> consumers) {
  std::string text;
  for (const Site* site = consumers.front()->sites.back(); site->parent; site = site->parent) {
    const bool serves_all = std::all_of(consumers.begin(), consumers.end(), [&](const Nest* nest) {
      return site->encloses(*nest->sites.back());
    });
    if (!serves_all || site->loop->name == pipeline::outermost_loop) continue;
    text += fmt::format("`{}.compute_at({}, {})`, ", func.name,
                        site->owners.front()->stage.func->name, site->loop->name);
  }
  return fmt::format("use {}{}`{}.compute_root()`", text, text.empty() ? "" : "or ", func.name);
}

std::string why_not_inside(const StageGraph& graph, const Level& level, const Nest& consumer) {
  const pipeline::Function* const owner = level.function.lock().get();
  if (std::count(graph.functions.begin(), graph.functions.end(), owner) == 0) {
    return fmt::format("the pipeline does not use `{}`", level.function_name);
  }
  if (!graph.by_function.contains(owner)) {
    return fmt::format("`{}` is inlined, so it has no loops", level.function_name);
  }
  for (const pipeline::LoopTransform& transform : consumer.variant.schedule->transforms) {
    const auto* fuse = std::get_if<pipeline::Fuse>(&transform);
    if (!fuse || consumer.stage.func->function != owner || fuse->fused == level.loop) continue;
    if (fuse->inner == level.loop || fuse->outer == level.loop) {
      return fmt::format("that loop is part of `{}` now", fuse->fused);
    }
  }
  const auto has_loop = [&](const pipeline::Definition& definition) {
    const pipeline::ScheduleTree& tree = definition.tree;
    return !tree.specializations.empty() ||
           std::ranges::count(tree.schedule.loops, level.loop, &pipeline::Loop::name) > 0;
  };
  if (std::ranges::none_of(owner->definitions, has_loop)) return "there is no such loop";
  return fmt::format("`{}` uses it outside any such loop{}", consumer.stage.name(),
                     consumer.stage.variants.size() > 1 ? ", in one of its specializations" : "");
}

Site& compute_site(const StageGraph& graph, const Func& func, Nest& consumer,
                   std::span<Nest* const> consumers) {
  if (func.compute.kind == Level::Kind::Inlined) return *consumer.sites.back();
  if (Site* site = find_enclosing(*consumer.sites.back(), func.compute)) return *site;
  ir::fail(
      {.location = func.schedule().compute.location,
       .message = fmt::format("cannot compute `{}` at {}: {}", func.name, describe(func.compute),
                              why_not_inside(graph, func.compute, consumer)),
       .notes = {fmt::format("`{}` is defined at {}", consumer.stage.name(),
                             lowering::describe(consumer.stage.definition->location))},
       .help = legal_placements(func, consumers)});
}

/// The site of a `store_at` or a `hoist_storage`, which must enclose the one inside it.
Site& outer_site(const Func& func, Site& inner, const Level& level, SourceLocation location,
                 std::string_view verb) {
  if (level.kind == Level::Kind::Inlined) return inner;
  const std::string what = fmt::format("cannot {} `{}` at {}", verb, func.name, describe(level));
  Site* const outer = find_enclosing(inner, level);
  if (!outer) {
    ir::fail({.location = location,
              .message = what + ": no such loop encloses the place where it is computed",
              .help = "storage must be at the loop where the Func is computed, or outside it"});
  }
  for (const Site* site = &inner; site != outer; site = site->parent) {
    const ir::LoopKind kind = site->loop->kind;
    if (kind != ir::LoopKind::Parallel && kind != ir::LoopKind::Vectorized) continue;
    ir::fail(
        {.location = location,
         .message = fmt::format("{}: the iterations of the {} loop {} would race for it", what,
                                kind == ir::LoopKind::Parallel ? "parallel" : "vectorized",
                                describe(*site)),
         .help = fmt::format("store it inside that loop, as in `{}.store_at({}, {})`", func.name,
                             site->owners.front()->stage.func->name, site->loop->name)});
  }
  return *outer;
}

class Placer {
public:
  Placer(Context& context, const Func& func)
      : context_(context), plan_(*context.plan), func_(func) {}

  Instance& instance_at(Site& site) {
    // Funcs are placed one at a time, so this one's instance is the newest at its site.
    if (!site.instances.empty() && &site.instances.back()->func == &func_) {
      return *site.instances.back();
    }
    Instance& instance = plan_.instances.emplace_back(func_, site);
    site.instances.push_back(&instance);
    instance.storage =
        &storage_at(outer_site(func_, site, func_.store, func_.schedule().store.location, "store"));
    instance.storage->instances.push_back(&instance);
    return instance;
  }

  std::vector<Storage*> take_storages() { return std::move(storages_); }

private:
  Storage& storage_at(Site& site) {
    for (Storage* storage : storages_) {
      if (&storage->site == &site) return *storage;
    }
    Storage& storage = plan_.storages.emplace_back(func_, site);
    for (const Symbol* buffer : func_.buffers) {
      storage.buffers.push_back(storages_.empty() ? buffer
                                                  : context_.builder.arena().declare(*buffer));
    }
    storage.allocated_at =
        &outer_site(func_, site, func_.hoist, func_.schedule().hoist.location, "allocate");
    site.storages.push_back(&storage);
    if (!func_.is_output()) storage.allocated_at->allocations.push_back(&storage);
    storages_.push_back(&storage);
    return storage;
  }

  Context& context_;
  Plan& plan_;
  const Func& func_;
  std::vector<Storage*> storages_;
};

} // namespace

std::vector<Storage*> place(Context& context, const Func& func, std::span<Nest* const> consumers) {
  Placer placer(context, func);
  if (func.is_output()) placer.instance_at(context.plan->root());
  for (Nest* consumer : consumers) {
    Instance& instance =
        placer.instance_at(compute_site(*context.graph, func, *consumer, consumers));
    instance.consumers.push_back(consumer);
    consumer->inputs[&func] = instance.storage;
  }
  return placer.take_storages();
}

} // namespace sylvite::lowering
