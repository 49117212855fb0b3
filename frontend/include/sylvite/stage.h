// The directives that arrange the loops of one definition, and the names of places among them.
#pragma once

#include <sylvite/schedule_options.h>
#include <sylvite/target.h>
#include <sylvite/var.h>

#include <iosfwd>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace sylvite {

class Func;
class Stage;

/// A place in the loop nest. Copies share it, so it can be set after a schedule has used it.
class LoopLevel {
public:
  /// Undefined until it is set.
  LoopLevel();
  /// Stage 0 is the pure definition. By default the stage is whichever has the loop.
  LoopLevel(const Func& func, const VarOrRVar& loop, int stage_index = -1);
  static LoopLevel inlined();
  static LoopLevel root();

  void set(const LoopLevel& other);

  /// Halide needs this before a level is inspected. Here a level is never locked.
  LoopLevel& lock() { return *this; }

  bool defined() const;
  bool is_inlined() const;
  bool is_root() const;
  std::string func() const;
  VarOrRVar var() const;
  int stage_index() const;
  std::string to_string() const;
  std::string func_name() const { return func(); }
  std::string var_name() const { return var().name(); }
  bool is_rvar() const { return var().is_rvar; }
  int get_stage_index() const { return stage_index(); }
  /// Whether they are equal, if a level that names no stage stands for any.
  bool match(const LoopLevel& other) const;
  bool operator==(const LoopLevel& other) const;

private:
  friend struct Internal::Access;
  std::shared_ptr<void> level_;
};

std::ostream& operator<<(std::ostream& stream, const LoopLevel& level);
std::ostream& operator<<(std::ostream& stream, TailStrategy tail);
std::ostream& operator<<(std::ostream& stream, Partition policy);
std::ostream& operator<<(std::ostream& stream, MemoryType memory);
std::ostream& operator<<(std::ostream& stream, DeviceAPI device);

namespace Internal {

template <typename T>
concept LoopName = std::is_convertible_v<const T&, VarOrRVar>;

/// A Func that a directive names, and the line of that directive.
struct NamedFunc {
  NamedFunc(const Func& func, CallSite site = {}) : func(func), site(site) {}
  const Func& func;
  SourceLocation site;
};

/// The directives that a Stage has, and that a Func has for its pure definition.
template <typename Self>
class LoopDirectives {
  using Loop = const VarOrRVar&;
  using Loops = const std::vector<VarOrRVar>&;
  using Alignments = const std::vector<std::pair<VarOrRVar, LoopAlignStrategy>>&;

public:
  /// Replaces a loop by one over tiles of `factor` and one within a tile.
  Self& split(Loop old, Loop outer, Loop inner, const Expr& factor,
              TailStrategy tail = TailStrategy::Auto);
  /// A split whose tiles start at `align` plus a multiple of `factor`, not at the loop's min.
  Self& split_aligned(Loop old, Loop outer, Loop inner, const Expr& factor, const Expr& align,
                      TailStrategy tail = TailStrategy::Auto);
  /// Replaces two loops by one over the product of their extents.
  Self& fuse(Loop inner, Loop outer, Loop fused);
  Self& rename(Loop old, Loop name);

  /// Makes one loop of perfectly nested ones, listed innermost first. It refuses if anything stands
  /// between them, or if state crosses from one to the next.
  Self& merge_loops(Loops chain, Loop merged);
  /// The longest chains that `merge_loops` accepts now. It accepts any part of one, too.
  std::vector<std::vector<VarOrRVar>> mergeable_loops(CallSite site = {}) const;

  /// Puts these loops in this order, innermost first, in the places that they hold.
  Self& reorder(Loops loops, CallSite site = {});
  template <LoopName... More>
  Self& reorder(Loop first, Loop second, const More&... more) {
    return reorder({first, second, more...}, first.site);
  }

  /// Splits several loops, and puts the inner parts inside the outer ones.
  Self& tile(Loop x, Loop y, Loop xo, Loop yo, Loop xi, Loop yi, const Expr& x_factor,
             const Expr& y_factor, TailStrategy tail = TailStrategy::Auto);
  Self& tile(Loop x, Loop y, Loop xi, Loop yi, const Expr& x_factor, const Expr& y_factor,
             TailStrategy tail = TailStrategy::Auto);
  Self& tile(Loops loops, Loops outers, Loops inners, const std::vector<Expr>& factors,
             const std::vector<TailStrategy>& tails, CallSite site = {});
  Self& tile(Loops loops, Loops outers, Loops inners, const std::vector<Expr>& factors,
             TailStrategy tail = TailStrategy::Auto, CallSite site = {});
  Self& tile(Loops loops, Loops inners, const std::vector<Expr>& factors,
             TailStrategy tail = TailStrategy::Auto, CallSite site = {});
  Self& tile_aligned(Loop x, Loop y, Loop xo, Loop yo, Loop xi, Loop yi, const Expr& x_factor,
                     const Expr& y_factor, const Expr& x_align, const Expr& y_align,
                     TailStrategy tail = TailStrategy::Auto);
  Self& tile_aligned(Loop x, Loop y, Loop xi, Loop yi, const Expr& x_factor, const Expr& y_factor,
                     const Expr& x_align, const Expr& y_align,
                     TailStrategy tail = TailStrategy::Auto);

  Self& serial(Loop loop);
  Self& parallel(Loop loop);
  /// The loop's extent must be a constant.
  Self& vectorize(Loop loop);
  Self& unroll(Loop loop);

  /// These split first. The outer loop keeps the name.
  Self& parallel(Loop loop, const Expr& task_size, TailStrategy tail = TailStrategy::Auto);
  Self& vectorize(Loop loop, const Expr& factor, TailStrategy tail = TailStrategy::Auto);
  Self& unroll(Loop loop, const Expr& factor, TailStrategy tail = TailStrategy::Auto);

  /// Makes each update of a point one step, so that RVars may be parallel or vectorized.
  Self& atomic(bool assume_associative = false, CallSite site = {});
  /// Lets RVars be parallel or vectorized with no proof that this is safe.
  Self& allow_race_conditions(CallSite site = {});

  /// Whether a loop is cut into a steady state and its edges.
  Self& partition(Loop loop, Partition policy);
  Self& never_partition(Loops loops);
  Self& always_partition(Loops loops);
  Self& never_partition_all(CallSite site = {});
  Self& always_partition_all(CallSite site = {});
  template <LoopName... More>
  Self& never_partition(Loop first, const More&... more) {
    return never_partition(std::vector<VarOrRVar>{first, more...});
  }
  template <LoopName... More>
  Self& always_partition(Loop first, const More&... more) {
    return always_partition(std::vector<VarOrRVar>{first, more...});
  }

  /// Substitutes the bodies of these Funcs into this definition now, for later directives to see.
  Self& eager_inline(const std::vector<Func>& funcs, CallSite site = {});
  template <typename... More>
    requires(std::is_convertible_v<const More&, Func> && ...)
  Self& eager_inline(NamedFunc first, const More&... more) {
    return eager_inline({first.func, more...}, CallSite(first.site));
  }

  /// A copy of the schedule so far, to use where a condition on parameters holds.
  Stage specialize(Expr condition);
  /// Makes it an error for no specialization to hold.
  void specialize_fail(const std::string& message, CallSite site = {});

  /// Merges the loops from the outermost to this one with those of an independent stage.
  Self& compute_with(const Stage& other, Loop loop, Alignments alignments);
  Self& compute_with(const Stage& other, Loop loop,
                     LoopAlignStrategy alignment = LoopAlignStrategy::Auto);
  Self& compute_with(const LoopLevel& level, Alignments alignments, CallSite site = {});
  Self& compute_with(const LoopLevel& level, LoopAlignStrategy alignment = LoopAlignStrategy::Auto,
                     CallSite site = {});

  /// In each iteration of `at`, fetches what `from` will read `offset` iterations later.
  Self& prefetch(const Func& source, Loop at, Loop from, const Expr& offset = 1,
                 PrefetchBoundStrategy strategy = PrefetchBoundStrategy::GuardWithIf);
  Self& prefetch(const OutputImageParam& source, Loop at, Loop from, const Expr& offset = 1,
                 PrefetchBoundStrategy strategy = PrefetchBoundStrategy::GuardWithIf);

  // Portable programs mention these under a test of the target. Each raises "not supported".
  template <typename... More>
  Self& gpu(Loop loop, const More&...) {
    unsupported("gpu", loop.site);
  }
  template <typename... More>
  Self& gpu_blocks(Loop loop, const More&...) {
    unsupported("gpu_blocks", loop.site);
  }
  template <typename... More>
  Self& gpu_threads(Loop loop, const More&...) {
    unsupported("gpu_threads", loop.site);
  }
  template <typename... More>
  Self& gpu_tile(Loop loop, const More&...) {
    unsupported("gpu_tile", loop.site);
  }
  Self& gpu_lanes(Loop loop, DeviceAPI = DeviceAPI::Default_GPU) {
    unsupported("gpu_lanes", loop.site);
  }
  Self& gpu_single_thread(DeviceAPI = DeviceAPI::Default_GPU, CallSite site = {}) {
    unsupported("gpu_single_thread", site);
  }
  Self& hexagon(Loop loop = Var::outermost()) { unsupported("hexagon", loop.site); }

protected:
  [[noreturn]] static void unsupported(const char* directive, SourceLocation site);

private:
  Self& self() { return static_cast<Self&>(*this); }
};

} // namespace Internal

/// One definition of a Func, or one specialization of that definition.
class Stage : public Internal::LoopDirectives<Stage> {
public:
  /// As in `f` or `f.update(0)`.
  std::string name() const;
  /// The names of the loops, innermost first.
  std::string dump_argument_list() const;
  /// States that the default loops are intended.
  void unscheduled(Internal::CallSite site = {});

  /// Returns a Func of partial results, with a new Var for each RVar in `preserved`. It reduces
  /// over the other RVars, and this update is left to merge its values.
  Func rfactor(const std::vector<std::pair<RVar, Var>>& preserved, Internal::CallSite site = {});
  Func rfactor(const RVar& preserved, const Var& var, Internal::CallSite site = {});

  /// Takes the factors that depend on no RVar out of the reduction, and returns a Func of the rest.
  Func hoist_invariants(Internal::CallSite site = {});
  /// Also appends to `shared` each further sum that depends on fewer Vars, such as on no row.
  Func hoist_invariants(std::vector<Func>& shared, Internal::CallSite site = {});

private:
  friend struct Internal::Access;
  Stage(std::shared_ptr<void> function, int index, void* tree)
      : function_(std::move(function)), index_(index), tree_(tree) {}

  std::shared_ptr<void> function_;
  int index_;
  void* tree_;
};

using ScheduleHandle = Stage;

extern template class Internal::LoopDirectives<Stage>;

} // namespace sylvite
