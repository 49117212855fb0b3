#include "verifier/cases.h"

#include "ir/core/traverse.h"

#include <algorithm>
#include <set>
#include <utility>

namespace sylvite::verifier {

using namespace ir;

namespace {

/// A case for each condition, unless the problem is one of those cases already.
Cases assuming_each(const Problem& problem, const std::vector<Expr>& conditions) {
  Cases cases;
  for (const Expr condition : conditions) {
    if (std::ranges::count(problem.assumptions, condition) != 0) return {};
    cases.push_back({problem});
    cases.back().problem.assumptions.push_back(condition);
  }
  return cases;
}

Cases with_each_value(ProblemMaker& maker, const Problem& problem, const Symbol* variable,
                      const std::vector<Integer>& values) {
  Cases cases;
  for (const Integer value : values) {
    cases.push_back({maker.with_value(problem, variable, value),
                     {{variable, Scalar::of(variable->type, value)}}});
  }
  return cases;
}

/// Small numbers and those next to a power of two: what a guard tends to allow, if it allows few.
std::set<Integer> notable_values(Type type) {
  constexpr int radius = 257;
  std::set<Integer> values;
  for (int small = -radius; small <= radius; ++small) values.insert(small);
  for (int place = 0; place <= 64; ++place) {
    const Integer power = Integer{1} << place;
    values.insert({power - 1, power, power + 1, -power});
  }
  std::erase_if(values, [&](Integer value) { return !type.is_exact() && !type.can_store(value); });
  return values;
}

/// The notable values that no assumption about this variable alone rules out.
std::vector<Integer> likely_values(ProblemMaker& maker, const Problem& problem,
                                   const Symbol* variable) {
  Problem own{{variable}, problem.assumptions, maker.logic().truth(false)};
  std::erase_if(own.assumptions, [&](Expr e) {
    return std::ranges::any_of(problem.variables, [&](const Symbol* other) {
      return other != variable && uses(e, other);
    });
  });
  std::vector<Integer> values;
  for (const Integer value : notable_values(variable->type)) {
    if (!maker.with_value(own, variable, value).is_trivial()) values.push_back(value);
  }
  return values;
}

} // namespace

bool is_integer_division(Expr e) {
  return (e.is(Op::Div) || e.is(Op::Mod)) && e.type().is_integer();
}

bool is_nonlinear(Expr e) {
  if (e.is(Op::Mul) && e[0].is(Op::Literal)) return false;
  return (e.is(Op::Mul) || is_integer_division(e) || is_shift(e)) && !e[1].is(Op::Literal);
}

Cases split_on_divisor(ProblemMaker& maker, const Problem& problem) {
  Logic& logic = maker.logic();
  for (const Expr division : problem.find(is_integer_division)) {
    const Expr divisor = division[1];
    if (divisor.is(Op::Literal)) continue;
    const Expr zero = logic.like(divisor, 0);
    Cases cases = assuming_each(problem, {logic.eq(divisor, zero), logic.ne(divisor, zero)});
    if (!cases.empty()) return cases;
  }
  return {};
}

Cases split_on_condition(ProblemMaker& maker, const Problem& problem) {
  const std::vector<Expr> selects =
      problem.find([](Expr e) { return e.is(Op::Select) && e[0].is(Op::Variable); });
  return selects.empty() ? Cases{}
                         : with_each_value(maker, problem, selects[0][0].symbol(), {0, 1});
}

Cases split_on_choice(ProblemMaker& maker, const Problem& problem) {
  constexpr size_t most_choices = 6;
  Logic& logic = maker.logic();
  const std::vector<Expr> choices = Problem{{}, problem.find(is_nonlinear), logic.truth(true)}.find(
      [](Expr e) { return e.is(Op::Min) || e.is(Op::Max) || e.is(Op::Select); });
  if (choices.empty() || choices.size() > most_choices) return {};
  const Expr choice = std::ranges::min(choices, {}, &Expr::size);
  const std::span<const Expr> arms = choice.operands().last(2);
  const Expr takes_first = choice.is(Op::Select) ? choice[0]
                           : choice.is(Op::Min)  ? logic.lt(arms[0], arms[1])
                                                 : logic.lt(arms[1], arms[0]);
  Cases cases{{maker.replacing(problem, choice, arms[0])},
              {maker.replacing(problem, choice, arms[1])}};
  std::ranges::copy(conjuncts_of(takes_first), std::back_inserter(cases[0].problem.assumptions));
  cases[1].problem.assumptions.push_back(logic.negate(takes_first));
  return cases;
}

Cases split_on_signs(ProblemMaker& maker, const Problem& problem) {
  constexpr size_t most_signs = 4;
  Logic& logic = maker.logic();
  const Problem products{{}, problem.find(is_nonlinear), logic.truth(true)};
  const auto is_signed = [](Expr e) {
    return e.is(Op::Variable) && e.type().is_wrapping() && e.type().is_signed_integer();
  };
  const std::vector<Expr> tests =
      products.find([&](Expr e) { return e.is(Op::Lt) && is_signed(e[0]) && e[1].is_integer(0); });
  if (tests.empty() || tests.size() > most_signs) return {};

  Cases wrapping;
  Problem rest = problem;
  for (const Expr negation : products.find([&](Expr e) {
         return e.is(Op::Sub) && e[0].is_integer(0) && is_signed(e[1]) &&
                std::ranges::count(tests, logic.lt(e[1], e[0])) == 0;
       })) {
    const Expr x = negation[1];
    wrapping.push_back(with_each_value(maker, rest, x.symbol(), {x.type().min()}).front());
    rest.assumptions.push_back(logic.lt(logic.like(x, x.type().min()), x));
  }

  // The solver can stall while any sign is open, so all are split at once.
  Cases cases{{rest}};
  for (const Expr test : tests) {
    const std::vector signs{test, logic.eq(test[0], test[1]), logic.lt(test[1], test[0])};
    for (const Case& open : std::exchange(cases, {})) {
      const Cases parts = assuming_each(open.problem, signs);
      if (parts.empty()) return {};
      cases.insert(cases.end(), parts.begin(), parts.end());
    }
  }
  cases.insert(cases.end(), wrapping.begin(), wrapping.end());
  return cases;
}

Cases split_on_remainder(ProblemMaker& maker, const Problem& problem) {
  constexpr int most_remainders = 16;
  Logic& logic = maker.logic();
  for (const Expr division : problem.find(is_integer_division)) {
    const Integer divisor = division[1].is(Op::Literal) ? division[1].integer() : 0;
    if (divisor < 2 || divisor > most_remainders) continue;
    const std::vector<Expr> products = Problem{.goal = division[0]}.find(is_nonlinear);
    for (const Symbol* variable : problem.variables) {
      const auto is_factor = [&](Expr product) { return uses(product, variable); };
      if (!variable->type.is_integer() || std::ranges::none_of(products, is_factor)) continue;
      const Expr x = logic.arena().variable(variable);
      std::vector<Expr> conditions;
      for (int remainder = 0; remainder < divisor; ++remainder) {
        conditions.push_back(
            logic.eq(logic.mod(x, logic.like(x, divisor)), logic.like(x, remainder)));
      }
      if (Cases cases = assuming_each(problem, conditions); !cases.empty()) return cases;
    }
  }
  return {};
}

Cases split_on_value(ProblemMaker& maker, const Problem& problem,
                     const std::function<bool(const Problem&)>& proves) {
  Logic& logic = maker.logic();
  std::vector<const Symbol*> scales;
  for (const Symbol* variable : problem.variables) {
    const auto is_scaled = [&](Expr e) { return is_nonlinear(e) && uses(e[1], variable); };
    if (variable->type.is_integer() && problem.has(is_scaled)) scales.push_back(variable);
  }
  // Each must be split in turn before the problem becomes linear.
  constexpr size_t most_scales = 3;
  if (scales.size() > most_scales) return {};

  size_t most_values = 256;
  Cases fewest;
  for (const Symbol* variable : scales) {
    const std::vector<Integer> values = likely_values(maker, problem, variable);
    if (values.empty() || values.size() > most_values) continue;
    const Expr x = logic.arena().variable(variable);
    Problem coverage{problem.variables, problem.assumptions, logic.truth(false)};
    for (const Integer value : values) {
      coverage.goal = logic.either(coverage.goal, logic.eq(x, logic.like(x, value)));
    }
    if (!proves(coverage)) continue;
    fewest = with_each_value(maker, problem, variable, values);
    most_values = values.size() - 1;
  }
  return fewest;
}

} // namespace sylvite::verifier
