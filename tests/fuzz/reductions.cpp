#include "fuzz/reductions.h"

#include "fuzz/formulas.h"

#include <fmt/core.h>

namespace sylvite::fuzz {
namespace {

using fmt::format;
using Sort = Formula::Sort;

Formula index(int value) {
  return constant(Sort::Index, Int(32), value);
}

Formula joined(std::string pattern, Expr (*join)(Expr, Expr), const Formula& a, const Formula& b) {
  const auto make = [=](Objects&, const std::vector<Expr>& both) { return join(both[0], both[1]); };
  return {a.sort, a.type, std::move(pattern), make, {a, b}};
}

Formula read(const std::string& func, Type type, std::vector<Formula> args) {
  const auto make = [=](Objects& objects, const std::vector<Expr>& at) -> Expr {
    return objects.func(func)(at);
  };
  return {Sort::Value, type, func + (args.size() == 1 ? "({0})" : "({0}, {1})"), make,
          std::move(args)};
}

/// Nearly every sample is at one end of its range, so that sums come close to their bounds.
Formula sample(Type type, Formula x, Formula y, Dice& dice) {
  const int top = dice.pick({1, 3, 7, 15, 63});
  const int shift = dice.pick({0, 0, top, top / 2, 2 * top});
  const auto make = [=](Objects& objects, const std::vector<Expr>& at) {
    return cast(type, cast<int>(min(objects.input(at[0], at[1]), top)) - shift);
  };
  return {
      Sort::Value,
      type,
      format("cast<{}>(cast<int>(min(input({{0}}, {{1}}), {})) - {})", c_name(type), top, shift),
      make,
      {std::move(x), std::move(y)}};
}

class ReductionMaker {
public:
  explicit ReductionMaker(Dice& dice)
      : dice_(dice), type_(dice.pick({Int(32), Int(32), Float(32), Int(16), UInt(8)})),
        combiner_(dice.pick({Combiner::Sum, Combiner::Sum, Combiner::Min, Combiner::Max})) {}

  Case make() {
    define();
    bool has_hoisted = false;
    for (int steps = dice_.between(1, 5); steps > 0 && !loops_.empty(); --steps) {
      switch (dice_.below(6)) {
      case 0: fuse(); break;
      case 1: split(); break;
      case 2: split(); [[fallthrough]];
      case 3: rfactor(); break;
      case 4: change_type(); break;
      default:
        if (!std::exchange(has_hoisted, true)) hoist();
      }
    }
    if (dice_.chance(50)) change_type();
    for (const int p : {1, 3, 5}) trial_.runs.push_back({{-2}, {9}, p, dice_.between(-6, 6)});
    return trial_;
  }

private:
  void define() {
    const Formula x = variable("x");
    const Formula y = variable("y");
    const Formula scale = sample(type_, y, index(-40), dice_);
    const Formula varying = sample(type_, x, y, dice_);
    const Formula scaled = combiner_ == Combiner::Sum
                               ? joined("({0} * {1})", operator*, scale, varying)
                               : joined("({0} + {1})", operator+, scale, varying);
    trial_.definitions.push_back({"g", {x, y}, {scaled}});
    trial_.definitions.push_back(
        {"f", {x}, {constant(Sort::Value, type_, dice_.pick({0, 0, 100, -100}))}});

    const Formula point = joined("({0} + {1})", operator+, variable("r1.x"), variable("r1.y"));
    Domain domain{"r1", {index(dice_.between(-4, 4)), index(dice_.between(1, 19))}};
    domain.bounds.push_back(variable("q"));
    domain.bounds.push_back(dice_.chance(50) ? offset(variable("p"), -1)
                                             : index(dice_.between(1, 4)));
    const bool scatters = dice_.chance(20);
    const Formula row = scatters ? variable("p") : x;
    if (dice_.chance(30)) {
      domain.where = joined("({0} < {1})", operator<, point, row);
      domain.where->sort = Sort::Condition;
    }
    const Formula at = scatters ? joined("({0} % {1})", operator%, point, index(5)) : x;
    const Formula value =
        combined(combiner_, read("f", type_, {at}), read("g", type_, {point, row}));
    trial_.definitions.push_back({"f", {at}, {value}, domain});
    trial_.definitions.push_back({"out", {x}, {read("f", type_, {x})}});
    trial_.outputs = {"out"};
    add("f.compute_root()", [](Objects& objects) { objects.func("f").compute_root(); });
  }

  void add(std::string text, std::function<void(Objects&)> apply) {
    trial_.directives.push_back({std::move(text), std::move(apply)});
  }

  std::string new_name(std::string_view prefix) { return format("{}{}", prefix, ++names_); }

  /// Goes on with the Func that a directive returns. A proof may fail, and then nothing has
  /// changed.
  void derive(const std::string& text, bool may_be_refused, std::function<Func(Func)> directive) {
    const std::string from = std::exchange(current_, new_name("h"));
    add(format("Func {} = {}.{}.compute_root(){}", current_, from, text,
               may_be_refused ? " /* unless refused */" : ""),
        [=, to = current_](Objects& objects) {
          try {
            objects.func(to) = directive(objects.func(from)).compute_root();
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

  void fuse() {
    if (loops_.size() < 2) return;
    const std::string inner = loops_[0];
    const std::string fused = new_name("rf");
    const std::string outer = std::exchange(loops_[1], fused);
    loops_.erase(loops_.begin());
    add(format("{}.update().fuse({}, {}, {})", current_, inner, outer, fused),
        [=, func = current_](Objects& o) {
          o.func(func).update().fuse(o.loop(inner), o.loop(outer), o.loop(fused));
        });
  }

  void rfactor() {
    const auto loop = loops_.begin() + dice_.below(loops_.size());
    const std::string rvar = std::move(*loop);
    const std::string var = new_name("u");
    loops_.erase(loop);
    derive(format("update().rfactor({}, {})", rvar, var), false,
           [=](Func func) { return func.update().rfactor(RVar(rvar), Var(var)); });
  }

  void hoist() {
    add(format("{}.update().eager_inline(g)", current_),
        [func = current_](Objects& o) { o.func(func).update().eager_inline(o.func("g")); });
    derive("update().hoist_invariants()", true,
           [](Func func) { return func.update().hoist_invariants(); });
  }

  void change_type() {
    const Type type = dice_.pick({Int(8), UInt(8), Int(16), UInt(16), Int(32), Int(64), Float(32)});
    derive(format("change_type(type_of<{}>())", c_name(type)), true,
           [=](Func func) { return func.change_type(type); });
    trial_.directives.back().may_fail = true;
  }

  Dice& dice_;
  Type type_;
  Combiner combiner_;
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
