#include "verifier/problem.h"

#include "ir/core/definitions.h"
#include "ir/core/diagnostic.h"
#include "ir/core/traverse.h"

#include <algorithm>

namespace sylvite::verifier {

using namespace ir;

bool Problem::is_trivial() const {
  return goal.is_true() ||
         std::ranges::any_of(assumptions, [&](Expr e) { return e.is_false() || e == goal; });
}

std::vector<Expr> Problem::find(const std::function<bool(Expr)>& test) const {
  std::vector<Expr> found;
  Visited visited;
  const auto enter = [&](Expr e) {
    if (test(e)) found.push_back(e);
    return true;
  };
  walk(goal, visited, enter);
  for (const Expr assumption : assumptions) walk(assumption, visited, enter);
  return found;
}

Expr ProblemMaker::numbered_variable(size_t number, const Symbol& original) {
  const std::string name = (original.role == Symbol::Role::Constant ? "c" : "x") +
                           std::to_string(number) + to_string(original.type);
  Expr& variable = variables_[name];
  if (!variable) variable = logic_.fresh(name, original.type, original.role);
  return variable;
}

Problem ProblemMaker::make(const Claim& claim, std::vector<const Symbol*>& originals) {
  Problem problem;
  ExprMap<Expr> copies;
  const std::function<Expr(Expr)> copy = [&](Expr e) {
    if (const Expr* known = copies.find(e)) return *known;
    ensure(!e.type().is_vector() && info(e.op()).category <= Category::Derived,
           "a claim is scalar and pure");
    Expr result;
    if (e.is(Op::Variable)) {
      result = numbered_variable(problem.variables.size(), *e.symbol());
      problem.variables.push_back(result.symbol());
      originals.push_back(e.symbol());
    } else {
      std::vector<Expr> operands;
      for (const Expr operand : e.operands()) operands.push_back(copy(operand));
      result = arena_.with_operands(e, operands);
    }
    copies.set(e, result);
    return result;
  };
  const auto holds = [&](Expr original) {
    const Expr e = copy(original);
    return logic_.both(logic_.specified(e), e);
  };
  problem.goal = holds(claim.goal);
  for (const Expr assumption : claim.assumptions) problem.assumptions.push_back(holds(assumption));
  return replacing(problem, {}, {});
}

Problem ProblemMaker::with_value(const Problem& problem, const Symbol* variable, Integer value) {
  Problem result =
      replacing(problem, arena_.variable(variable), arena_.literal(variable->type, value));
  std::erase(result.variables, variable);
  return result;
}

/// It also expands derived operators, and folds.
Problem ProblemMaker::replacing(const Problem& problem, Expr from, Expr to) {
  ExprMap<Expr> done;
  if (from) done.set(from, to);
  const std::function<Expr(Expr)> primitive = [&](Expr e) {
    if (const Expr* known = done.find(e)) return *known;
    if (e.operands().empty()) return e;
    Expr result;
    if (info(e.op()).category == Category::Derived) {
      result = primitive(definition_of(arena_, e));
    } else {
      std::vector<Expr> operands;
      for (const Expr operand : e.operands()) operands.push_back(primitive(operand));
      result = logic_.with_operands(e, operands);
    }
    done.set(e, result);
    return result;
  };
  Expr assumed = logic_.truth(true);
  for (const Expr e : problem.assumptions) assumed = logic_.both(assumed, primitive(e));
  return {problem.variables, conjuncts_of(assumed), primitive(problem.goal)};
}

} // namespace sylvite::verifier
