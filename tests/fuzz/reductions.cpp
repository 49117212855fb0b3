#include "fuzz/reductions.h"

#include "fuzz/folds.h"

#include <fmt/core.h>

namespace sylvite::fuzz {
namespace {

using fmt::format;

class ReductionMaker {
public:
  explicit ReductionMaker(Dice& dice) : dice_(dice) {}

  Case make() {
    add("f.compute_root()", [](Objects& objects) { objects.func("f").compute_root(); });
    if (dice_.chance(20)) {
      aim_at_limit();
    } else {
      commutes_ = add_random_fold(trial_, dice_);
      rewrite();
      if (dice_.chance(50)) change_type(any_type());
    }
    if (commutes_ && !loops_.empty() && dice_.chance(40)) vectorize();
    return trial_;
  }

private:
  Type any_type() {
    return dice_.pick({Int(8), UInt(8), Int(16), UInt(16), Int(32), Float(16), Float(32)});
  }

  /// Runs with fewer terms come first, since one that may not fit ends the case.
  void add_runs(std::initializer_list<int> values_of_p) {
    for (const int p : values_of_p) trial_.runs.push_back({{-2}, {9}, p, dice_.between(-6, 6)});
  }

  void aim_at_limit() {
    const Type type = any_type();
    add_sum_at_limit(trial_, type, dice_);
    if (dice_.chance(50)) inline_terms();
    change_type(type);
    add_runs({1, 3});
  }

  void rewrite() {
    bool has_hoisted = false;
    for (int steps = dice_.between(1, 5); steps > 0 && !loops_.empty(); --steps) {
      switch (dice_.below(6)) {
      case 0: merge(); break;
      case 1: split(); break;
      case 2: split(); [[fallthrough]];
      case 3: rfactor(); break;
      case 4: change_type(dice_.chance(20) ? Int(64) : any_type()); break;
      default:
        if (!std::exchange(has_hoisted, true)) hoist();
      }
    }
    add_runs({1, 3, 5});
  }

  void add(std::string text, std::function<void(Objects&)> apply) {
    trial_.directives.push_back({std::move(text), std::move(apply)});
  }

  std::string new_name(std::string_view prefix) { return format("{}{}", prefix, ++names_); }

  /// Goes on with the Func that a directive returns. A proof may fail, and then nothing has
  /// changed.
  void derive(const std::string& text, bool may_be_refused,
              std::function<Func(Func, Objects&)> directive) {
    const std::string from = std::exchange(current_, new_name("h"));
    const bool is_root = dice_.chance(70);
    add(format("Func {} = {}.{}{}{}", current_, from, text, is_root ? ".compute_root()" : "",
               may_be_refused ? " /* unless refused */" : ""),
        [=, to = current_](Objects& objects) {
          try {
            objects.func(to) = directive(objects.func(from), objects);
            if (is_root) objects.func(to).compute_root();
          } catch (const CompileError&) {
            if (!may_be_refused) throw;
            objects.func(to) = objects.func(from);
          }
        });
  }

  void split() {
    const auto loop = loops_.begin() + dice_.below(loops_.size());
    const std::string outer = new_name("ro");
    const std::string inner = new_name("ri");
    const std::string old = std::exchange(*loop, outer);
    loops_.insert(loop, inner);
    const int factor = dice_.between(1, 8);
    const bool is_aligned = dice_.chance(30);
    add(format("{}.update().split{}({}, {}, {}, {}{})", current_, is_aligned ? "_aligned" : "", old,
               outer, inner, factor, is_aligned ? ", q" : ""),
        [=, func = current_](Objects& o) {
          Stage update = o.func(func).update();
          if (is_aligned) {
            update.split_aligned(o.loop(old), o.loop(outer), o.loop(inner), factor, o.q);
          } else {
            update.split(o.loop(old), o.loop(outer), o.loop(inner), factor);
          }
        });
  }

  void merge() {
    if (loops_.size() < 2) return;
    const std::string inner = loops_[0];
    const std::string fused = new_name("rf");
    const std::string outer = std::exchange(loops_[1], fused);
    loops_.erase(loops_.begin());
    add(format("{}.update().merge_loops({{{}, {}}}, {})", current_, inner, outer, fused),
        [=, func = current_](Objects& o) {
          o.func(func).update().merge_loops({o.loop(inner), o.loop(outer)}, o.loop(fused));
        });
  }

  void rfactor() {
    const auto loop = loops_.begin() + dice_.below(loops_.size());
    const std::string rvar = std::move(*loop);
    const std::string var = new_name("u");
    loops_.erase(loop);
    const bool specializes = dice_.chance(20);
    derive(format("update(){}.rfactor({}, {})", specializes ? ".specialize(p > 2)" : "", rvar, var),
           false, [=](Func func, Objects& o) {
             Stage update = specializes ? func.update().specialize(o.p > 2) : func.update();
             return update.rfactor(RVar(rvar), Var(var));
           });
  }

  void inline_terms() {
    add(format("{}.update().eager_inline(g)", current_),
        [func = current_](Objects& o) { o.func(func).update().eager_inline(o.func("g")); });
  }

  void hoist() {
    inline_terms();
    derive("update().hoist_invariants()", true,
           [](Func func, Objects&) { return func.update().hoist_invariants(); });
  }

  void change_type(Type type) {
    derive(format("change_type(type_of<{}>())", c_name(type)), true,
           [=](Func func, Objects&) { return func.change_type(type); });
    trial_.directives.back().may_fail = true;
  }

  void vectorize() {
    const std::string loop = dice_.pick(loops_);
    const int lanes = dice_.pick({2, 3, 4, 8});
    add(format("{}.update().atomic().vectorize({}, {})", current_, loop, lanes),
        [=, func = current_](Objects& o) {
          o.func(func).update().atomic().vectorize(o.loop(loop), lanes);
        });
    if (trial_.definitions[2].args[0].pattern != "x" || dice_.chance(50)) return;
    add(format("{}.update().vectorize(x, 4, TailStrategy::GuardWithIf)", current_),
        [func = current_](Objects& o) {
          o.func(func).update().vectorize(o.loop("x"), 4, TailStrategy::GuardWithIf);
        });
  }

  Dice& dice_;
  bool commutes_ = true;
  Case trial_;
  std::string current_ = "f";
  std::vector<std::string> loops_{"r1.x", "r1.y"}; ///< Those of its RVars, innermost first.
  int names_ = 0;
};

} // namespace

Case random_reduction(Dice& dice) {
  return ReductionMaker(dice).make();
}

} // namespace sylvite::fuzz
