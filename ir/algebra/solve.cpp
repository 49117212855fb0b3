#include "ir/algebra/solve.h"

#include "ir/algebra/auditor.h"
#include "ir/algebra/generated.h"

#include <algorithm>

namespace sylvite::ir {
namespace {

enum class Side : uint8_t { Inner, Outer };

class Solver final : public VariableContext {
public:
  Solver(Builder& builder, const Symbol* variable, Side side)
      : VariableContext(builder, variable), side_(side) {}

  /// The simplifier would put a condition back together, so it gets only those that are settled.
  Expr build(Op op, Type type, std::span<const Expr> operands) override {
    const bool is_open =
        type.is_bool() && std::ranges::any_of(operands, [&](Expr x) { return varies(x); });
    return is_open ? builder().arena().intern(op, type, operands)
                   : builder().build(op, type, operands);
  }

  Solution solve(Expr condition) {
    if (!varies(condition)) return {{}, without_marks(condition)};
    if (const Solution* known = memo_.find(condition)) return *known;
    const Solution solution = ++conditions_ > most_conditions ? give_up() : compute(condition);
    memo_.set(condition, solution);
    return solution;
  }

private:
  /// Each min or max in a sum doubles the cases.
  static constexpr int most_conditions = 4096;

  Solution compute(Expr e) {
    if (e.is(Op::And) || e.is(Op::Or)) {
      const Solution a = solve(e[0]);
      const Solution b = solve(e[1]);
      return e.is(Op::And) ? both(a, b) : either(a, b);
    }
    if (e.is(Op::Le) && varies(e[0]) != varies(e[1])) {
      const Expr x = builder().variable(variable());
      if (e[0] == x) return {{{}, without_marks(e[1])}, builder().boolean(true)};
      if (e[1] == x) return {{without_marks(e[0]), {}}, builder().boolean(true)};
    }
    const Expr next = generated::solve(*this, e);
    return next ? solve(next) : give_up();
  }

  Solution give_up() const { return {{}, builder().boolean(side_ == Side::Outer)}; }

  Solution both(const Solution& a, const Solution& b) const {
    return {intersection(builder(), a.interval, b.interval), builder().both(a.holds, b.holds)};
  }

  Solution either(const Solution& a, const Solution& b) const {
    if (a.holds.is_false()) return b;
    if (b.holds.is_false()) return a;
    const Solution joined{hull(builder(), a.interval, b.interval),
                          builder().either(a.holds, b.holds)};
    if (side_ == Side::Outer) return joined;
    if (a.holds == b.holds && leaves_no_gap(a.interval, b.interval)) return joined;

    // One of the two must do: best one that always applies, and then one with fewer ends.
    const auto drawbacks = [](const Solution& s) {
      return std::pair(!s.holds.is_true(), (s.interval.min ? 1 : 0) + (s.interval.max ? 1 : 0));
    };
    return drawbacks(b) < drawbacks(a) ? b : a;
  }

  /// Whether they reach equally far on one side, or one of them covers everything.
  static bool leaves_no_gap(const Interval& a, const Interval& b) {
    return a.min == b.min || a.max == b.max || (!a.min && !a.max) || (!b.min && !b.max);
  }

  Expr without_marks(Expr e) {
    if (!e.has(HasLikely)) return e;
    if (e.is(Op::Likely)) return without_marks(e[0]);
    if (const Expr* known = unmarked_.find(e)) return *known;
    const Expr result = map_operands(builder(), e, [&](Expr x) { return without_marks(x); });
    unmarked_.set(e, result);
    return result;
  }

  Side side_;
  int conditions_ = 0;
  ExprMap<Solution> memo_;
  ExprMap<Expr> unmarked_;
};

} // namespace

Solution solve_inner(Builder& builder, Expr condition, const Symbol* variable) {
  const Solution solution = Solver(builder, variable, Side::Inner).solve(condition);
  if (builder.auditor()) builder.auditor()->check_inner(condition, variable, solution);
  return solution;
}

Solution solve_outer(Builder& builder, Expr condition, const Symbol* variable) {
  const Solution solution = Solver(builder, variable, Side::Outer).solve(condition);
  if (builder.auditor()) builder.auditor()->check_outer(condition, variable, solution);
  return solution;
}

} // namespace sylvite::ir
