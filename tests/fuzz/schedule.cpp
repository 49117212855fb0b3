// Where each Func is computed and how it is stored. generate.h declares the function.
#include "fuzz/loop_nest.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

namespace sylvite::fuzz {
namespace {

/// One loop of the whole pipeline.
struct Level {
  std::string func;
  int stage = 0;
  Loop loop;

  bool operator==(const Level& other) const {
    return func == other.func && stage == other.stage && loop.name == other.loop.name;
  }
};

/// The loops that enclose a place, outermost first.
using Site = std::vector<Level>;

struct Use {
  std::string consumer;
  Site site;
};

Site common_site(const std::vector<Use>& uses) {
  Site site = uses.front().site;
  for (const Use& use : uses) {
    site.erase(std::mismatch(site.begin(), site.end(), use.site.begin(), use.site.end()).first,
               site.end());
  }
  return site;
}

bool encloses(const Site& outer, const Site& inner) {
  return outer.size() <= inner.size() && std::equal(outer.begin(), outer.end(), inner.begin());
}

std::string spell(const Site& site) {
  if (site.empty()) return "LoopLevel::root()";
  return fmt::format("LoopLevel({}, {}, {})", site.back().func, site.back().loop.name,
                     site.back().stage);
}

LoopLevel level_of(const Site& site, Objects& objects) {
  if (site.empty()) return LoopLevel::root();
  return {objects.func(site.back().func), objects.loop(site.back().loop.name), site.back().stage};
}

/// A stage, or one of its specializations.
struct Subject {
  std::string text;
  std::function<Stage(Objects&)> find;
};

Subject subject_of(const std::string& func, int stage) {
  if (stage == 0) return {func, [=](Objects& o) -> Stage { return o.func(func); }};
  return {fmt::format("{}.update({})", func, stage - 1),
          [=](Objects& o) { return o.func(func).update(stage - 1); }};
}

/// A pure definition whose loops another Func may share.
struct Partner {
  FuncShape func;
  Site site;
  LoopNest nest;
  std::vector<Step> steps;
};

/// Goes from consumers to producers, so that every use of a Func is placed before the Func is.
class Scheduler {
public:
  Scheduler(Case& trial, Style style, Dice& dice)
      : trial_(trial), dice_(dice), slides_(style == Style::StencilChain) {}

  void schedule(const FuncShape& func) {
    if (is_output(func)) return place(func, {});
    if (uses_[func.name].empty()) return;
    if (dice_.chance(12) && !func.is_extern) wrap(func);
    const std::vector<Use> uses = uses_[func.name];
    if (uses.empty()) return;
    const bool must_be_stored = func.is_extern || std::ranges::any_of(uses, [&](const Use& use) {
                                  return externs_.contains(use.consumer);
                                });
    if (!must_be_stored && dice_.chance(func.stages.size() == 1 ? 25 : 10)) {
      return leave_inline(func, uses);
    }

    Site site = common_site(uses);
    if (partner_ && encloses(partner_->site, site) && can_join(func)) {
      site = partner_->site;
    } else if (slides_ && last_site_ && encloses(*last_site_, site) && dice_.chance(60)) {
      site = *last_site_;
    } else if (slides_ && !site.empty()) {
      site.resize(1 + dice_.below(site.size()));
    } else {
      site.resize(dice_.chance(20) ? 0 : dice_.below(site.size() + 1));
    }
    add(func, "compute_at(" + spell(site) + ")",
        [=](Func& f, Objects& o) { f.compute_at(level_of(site, o)); });
    last_site_ = site;
    choose_storage(func, site);
    choose_layout(func);
    place(func, site);
  }

private:
  bool is_output(const FuncShape& func) const {
    return std::count(trial_.outputs.begin(), trial_.outputs.end(), func.name) != 0;
  }

  void add(const FuncShape& func, const std::string& text,
           const std::function<void(Func&, Objects&)>& apply, bool may_fail = false) {
    trial_.directives.push_back({func.name + "." + text,
                                 [=, name = func.name](Objects& o) { apply(o.func(name), o); },
                                 may_fail});
  }

  void add(const Subject& subject, const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      trial_.directives.push_back({subject.text + "." + step.text,
                                   [=](Objects& o) { step.apply(subject.find(o), o); },
                                   step.may_fail});
    }
  }

  void note_uses(const FuncShape& func, const StageShape& stage, const Site& site) {
    for (const std::string& callee : stage.callees) uses_[callee].push_back({func.name, site});
  }

  void leave_inline(const FuncShape& func, const std::vector<Use>& uses) {
    for (const StageShape& stage : func.stages) {
      for (const Use& use : uses) note_uses(func, stage, use.site);
    }
  }

  /// Gives one consumer, or all, a wrapper or a clone of the Func, and schedules that.
  void wrap(const FuncShape& func) {
    std::vector<Use>& uses = uses_[func.name];
    const bool clones = dice_.chance(35);
    const std::string consumer = clones || dice_.chance(60) ? dice_.pick(uses).consumer : "";
    if (func.name.size() > 2 || consumer.size() > 2) return;

    FuncShape wrapper = func;
    wrapper.name += clones ? "_clone" : "_in";
    if (!clones) {
      wrapper.stages = {{.pure_loops = func.args, .callees = {func.name}}};
      wrapper.sources.insert(func.name);
    }
    const auto moves = [&](const Use& use) { return consumer.empty() || use.consumer == consumer; };
    std::copy_if(uses.begin(), uses.end(), std::back_inserter(uses_[wrapper.name]), moves);
    std::erase_if(uses, moves);

    trial_.directives.push_back({fmt::format("Func {} = {}.{}({})", wrapper.name, func.name,
                                             clones ? "clone_in" : "in", consumer),
                                 [=, name = wrapper.name, original = func.name](Objects& o) {
                                   Func& f = o.func(original);
                                   o.func(name) = consumer.empty() ? f.in()
                                                  : clones         ? f.clone_in(o.func(consumer))
                                                                   : f.in(o.func(consumer));
                                 }});
    schedule(wrapper);
    partner_.reset();
  }

  /// The site, or one further out that no parallel or vectorized loop separates from it.
  Site further_out(Site site) {
    while (!site.empty() && !site.back().loop.is_concurrent() && dice_.chance(70)) site.pop_back();
    return site;
  }

  void choose_storage(const FuncShape& func, const Site& compute) {
    const Site store = dice_.chance(slides_ ? 90 : 50) ? further_out(compute) : compute;
    if (store != compute) {
      add(func, "store_at(" + spell(store) + ")",
          [=](Func& f, Objects& o) { f.store_at(level_of(store, o)); });
      if (dice_.chance(slides_ ? 35 : 10)) fold(func);
    }
    const Site hoist = dice_.chance(20) ? further_out(store) : store;
    if (hoist != store) {
      add(func, "hoist_storage(" + spell(hoist) + ")",
          [=](Func& f, Objects& o) { f.hoist_storage(level_of(hoist, o)); });
    }
    const bool in_vector = std::any_of(compute.begin(), compute.end(), [](const Level& level) {
      return level.loop.kind == Loop::Kind::Vectorized;
    });
    const bool reads_images =
        std::any_of(func.sources.begin(), func.sources.end(),
                    [](const std::string& source) { return !source.starts_with('f'); });
    if (in_vector) return;
    if (dice_.chance(hoist == store && !slides_ ? 7 : 25)) {
      add(func, "async()", [](Func& f, Objects&) { f.async(); });
      if (hoist != store && dice_.chance(70)) {
        add(func, "ring_buffer(2)", [](Func& f, Objects&) { f.ring_buffer(2); });
      }
    } else if (hoist == compute && !reads_images && dice_.chance(30)) {
      add(func, "memoize()", [](Func& f, Objects&) { f.memoize(); });
    }
  }

  void fold(const FuncShape& func) {
    const std::string arg = dice_.chance(70) ? func.args.back() : dice_.pick(func.args);
    const int factor = dice_.pick({3, 4, 5, 8, 8, 12, 16});
    add(
        func, fmt::format("fold_storage({}, {})", arg, factor),
        [=](Func& f, Objects&) { f.fold_storage(Var(arg), factor); }, true);
  }

  void choose_layout(const FuncShape& func) {
    if (dice_.chance(35)) {
      const bool on_heap = dice_.chance(80);
      add(func, fmt::format("store_in(MemoryType::{})", on_heap ? "Heap" : "Stack"),
          [=](Func& f, Objects&) { f.store_in(on_heap ? MemoryType::Heap : MemoryType::Stack); });
    }
    if (func.args.size() > 1 && dice_.chance(15)) {
      add(func, "reorder_storage(y, x)",
          [](Func& f, Objects&) { f.reorder_storage(Var("y"), Var("x")); });
    }
    const std::string arg = dice_.pick(func.args);
    const int modulus = dice_.pick({2, 3, 4, 8});
    const int remainder = dice_.below(modulus);
    const int roll = dice_.below(100);
    if (roll < 6) {
      add(func, fmt::format("align_storage({}, {})", arg, modulus),
          [=](Func& f, Objects&) { f.align_storage(Var(arg), modulus); });
    } else if (roll < 12) {
      add(func, fmt::format("align_bounds({}, {}, {})", arg, modulus, remainder),
          [=](Func& f, Objects&) { f.align_bounds(Var(arg), modulus, remainder); });
    } else if (roll < 17) {
      add(func, fmt::format("align_extent({}, {})", arg, modulus),
          [=](Func& f, Objects&) { f.align_extent(Var(arg), modulus); });
    } else if (roll < 19) {
      add(
          func, fmt::format("bound({}, -20, 64)", arg),
          [=](Func& f, Objects&) { f.bound(Var(arg), -20, 64); }, true);
    } else if (roll < 21) {
      add(
          func, fmt::format("bound_extent({}, {})", arg, 4 * modulus),
          [=](Func& f, Objects&) { f.bound_extent(Var(arg), 4 * modulus); }, true);
    } else if (roll < 23) {
      add(
          func, fmt::format("bound_storage({}, 40)", arg),
          [=](Func& f, Objects&) { f.bound_storage(Var(arg), 40); }, true);
    }
  }

  bool can_join(const FuncShape& func) const {
    const FuncShape& other = partner_->func;
    return func.stages.size() == 1 && other.args == func.args && func.name.size() == 2 &&
           !other.sources.contains(func.name) && is_output(func) == is_output(other);
  }

  /// Schedules the loops of each definition, which run at this site.
  void place(const FuncShape& func, const Site& site) {
    if (func.is_extern) {
      externs_.insert(func.name);
      return note_uses(func, func.stages[0], site);
    }
    if (partner_ && partner_->site == site && can_join(func) && dice_.chance(80)) return join(func);
    for (int index = 0; const StageShape& stage : func.stages) {
      const Subject subject = subject_of(func.name, index);
      LoopNest nest(stage, {.is_update = index > 0,
                            .is_output = is_output(func),
                            .is_commutative = stage.is_commutative,
                            .can_be_atomic = stage.is_commutative && func.types.size() == 1});
      const std::vector<Step> steps = nest.transform(dice_);
      add(subject, steps);
      if (dice_.chance(10)) prefetch(subject, stage, nest);
      if (dice_.chance(12)) {
        specialize(subject, nest);
      } else if (func.stages.size() == 1) {
        partner_ = {func, site, nest, steps};
      }
      note_uses(func, stage, inside(site, func.name, index++, nest.loops()));
    }
  }

  static Site inside(Site site, const std::string& func, int stage, std::span<const Loop> loops) {
    for (size_t at = loops.size(); at-- > 0;) site.push_back({func, stage, loops[at]});
    return site;
  }

  /// Gives the Func the loops of the partner, and merges the outer ones.
  void join(const FuncShape& func) {
    const Partner partner = *std::exchange(partner_, std::nullopt);
    const std::span<const Loop> loops = partner.nest.loops();
    const size_t at = dice_.below(loops.size());
    const int alignment = dice_.below(4);
    constexpr std::array names{"AlignStart", "AlignEnd", "NoAlign", "Auto"};
    add(subject_of(func.name, 0), partner.steps);
    add(func,
        fmt::format("compute_with({}, {}, LoopAlignStrategy::{})", partner.func.name,
                    loops[at].name, names.at(alignment)),
        [=, other = partner.func.name, loop = loops[at].name](Func& f, Objects& o) {
          f.compute_with(o.func(other), o.loop(loop), static_cast<LoopAlignStrategy>(alignment));
        });
    const Site shared = inside(partner.site, partner.func.name, 0, loops.subspan(at));
    note_uses(func, func.stages[0], inside(shared, func.name, 0, loops.first(at)));
  }

  void specialize(const Subject& stage, const LoopNest& nest) {
    const int limit = dice_.between(2, 3);
    const bool pins = dice_.chance(40);
    const Subject special{
        fmt::format("{}.specialize(p {} {})", stage.text, pins ? "==" : ">", limit),
        [=](Objects& o) {
          return stage.find(o).specialize(pins ? o.variable("p") == limit
                                               : o.variable("p") > limit);
        }};
    trial_.directives.push_back({special.text, special.find});
    add(special, nest.refine(dice_));
  }

  void prefetch(const Subject& subject, const StageShape& stage, const LoopNest& nest) {
    if (!stage.callees.contains("input") || nest.loops().empty()) return;
    const Loop& loop = nest.loops().back();
    if (loop.kind == Loop::Kind::Vectorized) return;
    add(subject, {{fmt::format("prefetch(input, {0}, {0}, 2)", loop.name),
                   [name = loop.name](Stage s, Objects& o) {
                     s.prefetch(o.input, o.loop(name), o.loop(name), 2);
                   }}});
  }

  Case& trial_;
  Dice& dice_;
  bool slides_;
  std::map<std::string, std::vector<Use>> uses_;
  std::set<std::string> externs_;
  std::optional<Partner> partner_;
  std::optional<Site> last_site_;
};

} // namespace

void add_random_schedule(Case& trial, const std::vector<FuncShape>& funcs, Style style,
                         Dice& dice) {
  Scheduler scheduler(trial, style, dice);
  for (size_t at = funcs.size(); at-- > 0;) scheduler.schedule(funcs[at]);
}

} // namespace sylvite::fuzz
