#include "fuzz/loop_nest.h"

#include <fmt/format.h>
#include <fmt/ostream.h>

#include <array>
#include <span>
#include <utility>

namespace sylvite::fuzz {
namespace {

using Kind = Loop::Kind;

/// Vectorizing and unrolling copy the body at most this many times together.
constexpr int most_copies = 32;

/// A number, or a parameter.
struct Amount {
  int value = 0;
  std::string parameter;

  std::string text() const { return parameter.empty() ? std::to_string(value) : parameter; }
  Expr in(const Objects& objects) const {
    return parameter.empty() ? Expr(value) : objects.variable(parameter);
  }
};

} // namespace

LoopNest::LoopNest(const StageShape& stage, Traits traits) : traits_(traits) {
  for (const std::string& name : stage.reduction_loops) loops_.push_back({name});
  for (const std::string& name : stage.pure_loops) loops_.push_back({name});
}

std::vector<Step> LoopNest::transform(Dice& dice) {
  if (loops_.empty()) return {};
  for (int count = dice.pick({0, 1, 1, 2, 2, 3, 4, 5}); count > 0; --count) {
    const size_t at = dice.below(loops_.size());
    const int roll = dice.below(100);
    if (roll < 55) {
      split(at, dice.chance(50), dice);
    } else if (roll < 76) {
      swap(at, dice.below(loops_.size()));
    } else if (roll < 83) {
      fuse(at);
    } else if (roll < 91) {
      const size_t first = dice.chance(60) ? 0 : at;
      merge(first, dice.between(2, 4));
    } else if (roll < 95) {
      rename(at);
    } else {
      partition(at, dice);
    }
  }
  choose_kinds(dice);
  return std::exchange(steps_, {});
}

std::vector<Step> LoopNest::refine(Dice& dice) const {
  if (loops_.empty()) return {};
  LoopNest copy = *this;
  const size_t at = dice.below(loops_.size());
  copy.split(at, true, dice);
  const bool has_split = copy.loops_.size() > loops_.size();
  if (has_split && dice.chance(60)) copy.set_kind(at, at == 0 ? Kind::Vectorized : Kind::Unrolled);
  return copy.steps_;
}

std::string LoopNest::fresh_name(const Loop& like) {
  return fmt::format("{}{}", like.is_reduction() ? "rv" : "v", names_++);
}

TailStrategy LoopNest::any_tail(const Loop& loop, Dice& dice) const {
  using enum TailStrategy;
  if (loop.is_reduction()) return dice.pick({Auto, GuardWithIf, Predicate});
  if (dice.chance(traits_.is_output ? 70 : 25))
    return dice.pick({GuardWithIf, GuardWithIf, Predicate});
  if (traits_.is_output && !traits_.is_update) {
    return dice.pick({Auto, ShiftInwards, ShiftInwards, ShiftInwardsAndBlend, PredicateStores});
  }
  if (traits_.is_output) return ShiftInwardsAndBlend;
  if (loop.is_inner && traits_.is_update) {
    return dice.pick({Auto, GuardWithIf, RoundUpAndBlend, ShiftInwardsAndBlend});
  }
  if (loop.is_inner) return dice.pick({Auto, RoundUp, ShiftInwards, RoundUpAndBlend});
  if (!traits_.is_update && dice.chance(30)) return ShiftInwards;
  return dice.pick({Auto, RoundUp, RoundUp, PredicateLoads, PredicateStores, ShiftInwardsAndBlend,
                    RoundUpAndBlend});
}

void LoopNest::split(size_t at, bool keeps_name, Dice& dice) {
  Loop outer = loops_[at];
  if (outer.kind != Kind::Serial || outer.is_final) return;
  const std::string old = outer.name;
  const Amount factor =
      dice.chance(7) ? Amount{0, "p"} : Amount{dice.pick({1, 2, 2, 3, 4, 4, 5, 8})};
  const TailStrategy tail = any_tail(outer, dice);
  std::optional<Amount> align;
  if (dice.chance(20)) align = dice.chance(40) ? Amount{0, "q"} : Amount{dice.between(-3, 9)};

  using enum TailStrategy;
  recomputes_ = recomputes_ || tail == ShiftInwardsAndBlend || tail == RoundUpAndBlend;
  outer.is_final = tail == PredicateLoads || tail == PredicateStores;
  outer.extent = factor.value == 0 || align ? 0 : (outer.extent + factor.value - 1) / factor.value;
  if (!keeps_name) outer.name = fresh_name(outer);
  const Loop inner{fresh_name(outer), Kind::Serial, factor.value, true, outer.is_final};
  loops_[at] = outer;
  loops_.insert(loops_.begin() + static_cast<ptrdiff_t>(at), inner);

  const bool stays_inside =
      outer.is_reduction() || tail == GuardWithIf || tail == Predicate || tail == PredicateStores;
  steps_.push_back({fmt::format("split{}({}, {}, {}, {}{}, TailStrategy::{})",
                                align ? "_aligned" : "", old, outer.name, inner.name, factor.text(),
                                align ? ", " + align->text() : "", fmt::streamed(tail)),
                    [=](Stage stage, Objects& o) {
                      if (align) {
                        stage.split_aligned(o.loop(old), o.loop(outer.name), o.loop(inner.name),
                                            factor.in(o), align->in(o), tail);
                      } else {
                        stage.split(o.loop(old), o.loop(outer.name), o.loop(inner.name),
                                    factor.in(o), tail);
                      }
                    },
                    traits_.is_output && !stays_inside});
}

void LoopNest::fuse(size_t at) {
  if (at + 1 == loops_.size()) return;
  const Loop inner = loops_[at];
  const Loop outer = loops_[at + 1];
  if (inner.is_reduction() != outer.is_reduction() || inner.is_final || outer.is_final) return;
  const Loop fused{fresh_name(inner), Kind::Serial, inner.extent * outer.extent, true};
  loops_.erase(loops_.begin() + static_cast<ptrdiff_t>(at));
  loops_[at] = fused;
  steps_.push_back({fmt::format("fuse({}, {}, {})", inner.name, outer.name, fused.name),
                    [=](Stage stage, Objects& o) {
                      stage.fuse(o.loop(inner.name), o.loop(outer.name), o.loop(fused.name));
                    }});
}

/// Merges as many of the loops from `at` outwards as it may, up to `most`.
void LoopNest::merge(size_t at, int most) {
  Loop merged{fresh_name(loops_[at]), Kind::Serial, 1, true};
  std::vector<std::string> chain;
  for (const Loop& loop : std::span(loops_).subspan(at)) {
    if (std::ssize(chain) == most || loop.is_final) break;
    if (loop.is_reduction() != merged.is_reduction()) break;
    chain.push_back(loop.name);
    merged.extent *= loop.extent;
  }
  if (chain.size() < 2 || is_partitioned_) return;
  const auto first = loops_.begin() + static_cast<ptrdiff_t>(at);
  *loops_.erase(first, first + std::ssize(chain) - 1) = merged;
  steps_.push_back({fmt::format("merge_loops({{{}}}, {})", fmt::join(chain, ", "), merged.name),
                    [=](Stage stage, Objects& o) {
                      std::vector<VarOrRVar> loops;
                      for (const std::string& name : chain) loops.push_back(o.loop(name));
                      stage.merge_loops(loops, o.loop(merged.name));
                    }});
}

void LoopNest::rename(size_t at) {
  const std::string name = fresh_name(loops_[at]);
  const std::string old = std::exchange(loops_[at].name, name);
  steps_.push_back({fmt::format("rename({}, {})", old, name),
                    [=](Stage stage, Objects& o) { stage.rename(o.loop(old), o.loop(name)); }});
}

void LoopNest::swap(size_t a, size_t b) {
  if (a > b) std::swap(a, b);
  int reductions = 0;
  for (size_t at = a; at <= b; ++at) reductions += loops_[at].is_reduction() ? 1 : 0;
  const bool reorders_steps =
      reductions > 1 && (loops_[a].is_reduction() || loops_[b].is_reduction());
  if (a == b || (reorders_steps && !traits_.is_commutative)) return;
  std::swap(loops_[a], loops_[b]);
  steps_.push_back({fmt::format("reorder({}, {})", loops_[a].name, loops_[b].name),
                    [inner = loops_[a].name, outer = loops_[b].name](Stage stage, Objects& o) {
                      stage.reorder(o.loop(inner), o.loop(outer));
                    }});
}

void LoopNest::partition(size_t at, Dice& dice) {
  const bool always = dice.chance(30);
  is_partitioned_ = true;
  steps_.push_back(
      {fmt::format("partition({}, Partition::{})", loops_[at].name, always ? "Always" : "Never"),
       [name = loops_[at].name, always](Stage stage, Objects& o) {
         stage.partition(o.loop(name), always ? Partition::Always : Partition::Never);
       }});
}

/// Does nothing if the loop cannot be of that kind.
void LoopNest::set_kind(size_t at, Kind kind) {
  Loop& loop = loops_[at];
  int copies = loop.extent;
  for (const Loop& other : loops_) {
    if (other.kind == Kind::Vectorized || other.kind == Kind::Unrolled) copies *= other.extent;
  }
  if (loop.kind != Kind::Serial) return;
  if (kind == Kind::Parallel ? recomputes_ : copies < 2 || copies > most_copies) return;
  if (loop.is_reduction() && kind != Kind::Unrolled) {
    if (!traits_.can_be_atomic) return;
    if (!std::exchange(is_atomic_, true)) {
      steps_.push_back({"atomic()", [](Stage stage, Objects&) { stage.atomic(); }});
    }
  }
  loop.kind = kind;
  constexpr std::array names{"serial", "parallel", "vectorize", "unroll"};
  steps_.push_back({fmt::format("{}({})", names.at(static_cast<size_t>(kind)), loop.name),
                    [name = loop.name, kind](Stage stage, Objects& o) {
                      if (kind == Kind::Parallel) stage.parallel(o.loop(name));
                      if (kind == Kind::Vectorized) stage.vectorize(o.loop(name));
                      if (kind == Kind::Unrolled) stage.unroll(o.loop(name));
                    }});
}

void LoopNest::choose_kinds(Dice& dice) {
  if (dice.chance(40)) {
    if (loops_[0].extent == 0) split(0, true, dice);
    set_kind(0, Kind::Vectorized);
  }
  if (dice.chance(15)) set_kind(dice.below(loops_.size()), Kind::Vectorized);
  if (dice.chance(30)) set_kind(dice.below(loops_.size()), Kind::Unrolled);
  if (dice.chance(20)) {
    set_kind(dice.chance(70) ? loops_.size() - 1 : dice.below(loops_.size()), Kind::Parallel);
  }
}

} // namespace sylvite::fuzz
