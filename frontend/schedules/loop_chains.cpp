#include "frontend/schedules/loop_chains.h"

#include "frontend/definition.h"
#include "frontend/errors.h"
#include "frontend/uses.h"

#include <algorithm>

namespace sylvite::frontend {
namespace {

using pipeline::Level;
using pipeline::Loop;

struct Obstacle {
  std::string reason;
  std::string help;
};

/// A loop's position is its place in the schedule, so that the innermost is at 0.
class Nesting {
public:
  explicit Nesting(const StageParts& stage)
      : stage_(stage), schedule_(stage.tree->schedule), loops_(schedule_.loops),
        producers_(producers_of(*stage.function, {&stage.definition()})) {}

  /// Not counting the mark of the outside. That is also the position of every place outside.
  size_t count() const { return loops_.size() - 1; }

  size_t position_of(const std::string& name) const {
    return std::ranges::find(loops_.begin(), loops_.end() - 1, name, &Loop::name) - loops_.begin();
  }

  /// Why the loop at this position cannot be merged with the one around it.
  std::optional<Obstacle> obstacle_around(size_t inner) const {
    if (stage_.function->external) {
      return Obstacle{"a C function runs them", "merge the loops within that function"};
    }
    if (auto found = difference(loops_[inner], loops_[inner + 1])) return found;
    if (auto found = work_inside(inner + 1)) return found;
    return window_across(inner + 1);
  }

  /// Why a name that is none of the stage's loops cannot be merged, if it is a producer's loop.
  std::optional<Obstacle> foreign_reduction(const std::string& name) const {
    for (const auto& producer : producers_) {
      for (const pipeline::Definition& definition : producer->definitions) {
        const std::vector<Loop>& loops = definition.tree.schedule.loops;
        const auto loop = std::ranges::find(loops, name, &Loop::name);
        if (loop == loops.end() || !loop->is_reduction) continue;
        return Obstacle{format("`{}` is a loop of `{}`, whose accumulator is reset for each point",
                               name, producer->name),
                        "merge only the RVars of one reduction, or only Vars"};
      }
    }
    return std::nullopt;
  }

private:
  static std::optional<Obstacle> difference(const Loop& inner, const Loop& outer) {
    if (inner.is_reduction != outer.is_reduction) {
      const auto [rvar, var] = inner.is_reduction ? std::pair(inner.name, outer.name)
                                                  : std::pair(outer.name, inner.name);
      return Obstacle{
          format("`{}` carries an accumulator, and each iteration of `{}` starts another", rvar,
                 var),
          "merge only RVars, or only Vars"};
    }
    if (inner.kind == outer.kind && inner.partitioning == outer.partitioning) return std::nullopt;
    return Obstacle{format("`{}` and `{}` are {} in different ways", inner.name, outer.name,
                           inner.kind == outer.kind ? "partitioned" : "run"),
                    "merge them first, and then schedule the merged loop"};
  }

  /// What a loop does besides running the next loop.
  std::optional<Obstacle> work_inside(size_t position) const {
    const std::string& name = loops_[position].name;
    const auto between = [&](const std::string& what) {
      return Obstacle{format("{} between `{}` and `{}`", what, name, loops_[position - 1].name),
                      "move that to the merged loop, or outside it"};
    };
    for (const auto& producer : producers_) {
      const pipeline::FuncSchedule& schedule = producer->schedule;
      for (const auto& [placement, verb] :
           {std::pair(&schedule.compute, "computed"), std::pair(&schedule.store, "stored"),
            std::pair(&schedule.hoist, "allocated")}) {
        if (!is_own(placement->level.get()) || placement->level->loop != name) continue;
        return between(format("`{}` is {}", producer->name, verb));
      }
    }
    if (std::ranges::count(schedule_.prefetches, name, &pipeline::Prefetch::at) != 0) {
      return between("a prefetch stands");
    }
    const auto& shared = schedule_.compute_with.level;
    if (shared && shared->kind == Level::Kind::Loop && position_of(shared->loop) <= position) {
      return Obstacle{format("`{}` is shared with `{}`", name, shared->function_name),
                      "merge the loops of both stages first, and then call `compute_with`"};
    }
    return std::nullopt;
  }

  /// A Func that is computed inside a loop's body, and stored outside the loop, slides along it.
  std::optional<Obstacle> window_across(size_t position) const {
    for (const auto& producer : producers_) {
      const Level* const store = producer->schedule.store.level.get();
      if (!store || store->kind == Level::Kind::Inlined || position_around(store) <= position ||
          position_around(producer->schedule.compute.level.get()) >= position) {
        continue;
      }
      return Obstacle{format("`{}` keeps a sliding window from one iteration of `{}` to the next",
                             producer->name, loops_[position].name),
                      format("store `{}` where it is computed", producer->name)};
    }
    return std::nullopt;
  }

  bool is_own(const Level* level) const {
    return level && level->kind == Level::Kind::Loop && level->function.lock() == stage_.function &&
           (level->stage < 0 || level->stage == stage_.index);
  }

  /// Of the innermost loop that holds a place, which may be in the loops of another producer.
  size_t position_around(const Level* level) const {
    // Funcs that are wrongly placed within each other make a cycle.
    for (size_t step = 0; step <= producers_.size(); ++step) {
      if (is_own(level)) return position_of(level->loop);
      const auto owner = level ? level->function.lock() : nullptr;
      if (std::ranges::count(producers_, owner) == 0) break;
      level = owner->schedule.compute.level.get();
    }
    return count();
  }

  const StageParts& stage_;
  const pipeline::StageSchedule& schedule_;
  const std::vector<Loop>& loops_;
  std::vector<std::shared_ptr<Function>> producers_;
};

std::optional<Obstacle> obstacle_to(LoopEditor& editor, const std::vector<std::string>& chain) {
  const Nesting nesting(editor.stage());
  std::vector<size_t> positions;
  for (const std::string& name : chain) {
    if (positions.emplace_back(nesting.position_of(name)) < nesting.count()) continue;
    if (auto found = nesting.foreign_reduction(name)) return found;
    editor.loop_named(name, "merge");
    return Obstacle{format("`{}` only marks the outside of the loops", name), "leave it out"};
  }
  for (size_t i = 1; i < chain.size(); ++i) {
    if (positions[i] > positions[i - 1]) continue;
    return Obstacle{format("`{}` is not outside `{}`", chain[i], chain[i - 1]),
                    "name each loop once, innermost first, or `reorder` them"};
  }
  for (size_t i = 1; i < chain.size(); ++i) {
    const size_t inner = positions[i - 1];
    if (positions[i] > inner + 1) {
      return Obstacle{format("the loop `{}` stands between `{}` and `{}`",
                             editor.schedule().loops[inner + 1].name, chain[i], chain[i - 1]),
                      "merge that too, or `reorder` first"};
    }
    if (auto found = nesting.obstacle_around(inner)) return found;
  }
  return std::nullopt;
}

} // namespace

std::vector<std::vector<VarOrRVar>> find_chains(const StageParts& stage, SourceLocation site) {
  const Nesting nesting(stage);
  std::vector<std::vector<VarOrRVar>> chains;
  for (size_t position = 0; position < nesting.count(); ++position) {
    if (position == 0 || nesting.obstacle_around(position - 1)) chains.emplace_back();
    const Loop& loop = stage.tree->schedule.loops[position];
    chains.back().emplace_back(loop.name, loop.is_reduction, site);
  }
  std::erase_if(chains, [](const auto& chain) { return chain.size() < 2; });
  return chains;
}

void merge_chain(LoopEditor& editor, const std::vector<VarOrRVar>& chain, const VarOrRVar& merged) {
  const std::string stage = stage_name(*editor.stage().function, editor.stage().index);
  if (chain.size() < 2) {
    refuse(merged.site, format("cannot merge {} of `{}`", count_of(chain.size(), "loop"), stage),
           "name two or more, innermost first");
  }
  std::vector<std::string> names;
  for (const VarOrRVar& loop : chain) names.push_back(loop.name());
  if (const std::optional<Obstacle> obstacle = obstacle_to(editor, names)) {
    refuse(merged.site,
           format("cannot merge {} of `{}`: {}", quote_all(names), stage, obstacle->reason),
           obstacle->help);
  }
  // From the outside in, so that each old variable is one remainder of a quotient.
  for (size_t outer = chain.size() - 1; outer > 0; --outer) {
    const VarOrRVar& inner = chain[outer - 1];
    editor.fuse(inner, chain[outer], outer == 1 ? merged : inner);
  }
}

} // namespace sylvite::frontend
