#include "verifier/order.h"

#include "ir/core/text.h"
#include "verifier/weight.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <functional>

namespace sylvite::verifier {
namespace {

using namespace ir;
using Violation = std::optional<std::string>;
using enum Descent::Kind;

/// Every choice for the wildcards is checked, so there may be only so many.
constexpr size_t most_wildcards = 12;

/// Rules are small, so they are walked as trees.
Expr find_node(Expr e, const std::function<bool(Expr)>& test) {
  if (!e || test(e)) return e;
  for (const Expr operand : e.operands()) {
    if (const Expr found = find_node(operand, test)) return found;
  }
  return {};
}

bool is_strictly_inside(Expr part, Expr whole) {
  return part != whole && find_node(whole, [&](Expr e) { return e == part; });
}

std::vector<Choice> possible_choices(const Instance& rule, bool with_varying) {
  std::vector<Choice> choices{{&rule}};
  for (size_t i = 0; i < rule.wildcards.size(); ++i) {
    if (rule.wildcards[i]->role == Symbol::Role::Constant) continue;
    for (const Choice& choice : std::vector(choices)) {
      choices.push_back({&rule, choice.literals | 1U << i, choice.varying});
      if (with_varying) choices.push_back({&rule, choice.literals, choice.varying | 1U << i});
    }
  }
  std::erase_if(choices, [](const Choice& choice) { return !choice.is_possible(); });
  return choices;
}

std::string explain(const Descent& descent, const Choice& choice) {
  std::vector<std::string> cases;
  for (size_t i = 0; i < choice.rule->wildcards.size(); ++i) {
    const std::string& name = choice.rule->wildcards[i]->name;
    if ((choice.literals >> i & 1) != 0) cases.push_back(fmt::format("`{}` is a literal", name));
    if ((choice.varying >> i & 1) != 0) cases.push_back(fmt::format("`{}` varies", name));
  }
  if (cases.empty()) return descent.reason;
  return fmt::format("{} when {}", descent.reason, fmt::join(cases, " and "));
}

bool builds_vector(Expr e) {
  return e.type().is_vector() && (e.is(Op::Ramp) || e.is(Op::Broadcast));
}

/// A scalar may hold reductions of other vectors. It may be copied only from inside the vectors
/// that shrink, and those may not sink inside a ramp or a broadcast themselves.
bool keeps_vectors_nested(const Weight& before, const Weight& after, const Instance& rule) {
  const auto is_inside_vector = [&](Expr side, const std::function<bool(Expr)>& test) {
    return find_node(side, [&](Expr e) {
      const auto has = [&](Expr operand) { return static_cast<bool>(find_node(operand, test)); };
      return builds_vector(e) && std::ranges::any_of(e.operands(), has);
    });
  };
  for (const auto& entry : after.wildcards) {
    const Weight::Part& part = entry.second;
    const auto old = before.wildcards.find(entry.first);
    if (old != before.wildcards.end() && old->second.count >= part.count) continue;
    if (!is_inside_vector(rule.pattern, [&](Expr e) { return e == part.e; })) return false;
  }
  return !is_inside_vector(rule.result, [](Expr e) { return e.type().is_vector(); });
}

Descent descent_for(const Instance& rule, const Choice& choice) {
  const Weight before = weigh(rule.pattern, choice, View::Whole);
  const Weight after = weigh(rule.result, choice, View::Whole);
  const auto is_vector = [](Expr e) { return e.type().is_vector(); };
  if (find_node(rule.pattern, is_vector) || find_node(rule.result, is_vector)) {
    Descent vectors = compare(weigh(rule.pattern, choice, View::Vectors),
                              weigh(rule.result, choice, View::Vectors), rule);
    if (vectors.kind == Grows) return {Grows, "among the vector nodes, " + vectors.reason};
    if (!keeps_vectors_nested(before, after, rule)) return {Grows, "the nesting of vectors grows"};
    if (vectors.kind != Level) return vectors;
  }
  return compare(before, after, rule);
}

Violation check_reduction(const Instance& rule) {
  for (const Choice& choice : possible_choices(rule, false)) {
    const Descent descent = descent_for(rule, choice);
    if (descent.kind == Grows || descent.kind == Level) return explain(descent, choice);
  }
  return std::nullopt;
}

/// The solver goes on with each condition that a result joins, so each must be lighter.
Violation check_lighter(Expr condition, const Choice& choice) {
  if (!choice.varies(condition)) return std::nullopt;
  if (condition.is(Op::And) || condition.is(Op::Or)) {
    const Violation first = check_lighter(condition[0], choice);
    return first ? first : check_lighter(condition[1], choice);
  }
  const Descent descent = compare(weigh(choice.rule->pattern, choice, View::Condition),
                                  weigh(condition, choice, View::Condition), *choice.rule);
  if (descent.kind == Falls) return std::nullopt;
  if (descent.kind == Rearranges) return explain({Level, "no measure falls"}, choice);
  return "on the sides that vary, " + explain(descent, choice);
}

Violation check_solving(const Instance& rule) {
  if (!rule.pattern.type().is_bool()) return "a solve rule must rewrite a whole condition";
  for (const Choice& choice : possible_choices(rule, true)) {
    if (!choice.varies(rule.pattern)) continue;
    if (Violation violation = check_lighter(rule.result, choice)) return violation;
  }
  return std::nullopt;
}

/// An integer changes its width in steps that double or halve it, and its sign for nothing.
int steps_of(Expr e) {
  if (!e.is(Op::Cast) || !e.type().is_wrapping() || !e[0].type().is_wrapping()) return 1;
  return std::abs(std::countr_zero(e.type().bits) - std::countr_zero(e[0].type().bits));
}

/// A result's work, and then its width.
std::pair<int, int> cost_of(Expr e, const Choice& choice) {
  if (e.operands().empty() || choice.is_literal(e)) return {};
  const int work = e.is(Op::Div) || e.is(Op::Mod) ? 8 : e.is(Op::Mul) ? 3 : 2;
  std::pair cost{work * steps_of(e), e.type().bits * steps_of(e)};
  for (const Expr operand : e.operands()) {
    const auto [more_work, more_bits] = cost_of(operand, choice);
    cost = {cost.first + more_work, cost.second + more_bits};
  }
  return cost;
}

Violation check_cost(const Instance& rule) {
  const Choice choice{&rule};
  Weight before = weigh(rule.pattern, choice, View::Whole);
  for (const auto& [id, part] : weigh(rule.result, choice, View::Whole).wildcards) {
    if (part.count <= before.wildcards[id].count) continue;
    return fmt::format("the cost grows, since `{}` occurs more often", summary(part.e));
  }
  const std::pair old_cost = cost_of(rule.pattern, choice);
  const std::pair new_cost = cost_of(rule.result, choice);
  if (new_cost < old_cost) return std::nullopt;
  return fmt::format("the cost does not fall: {} for {} bits becomes {} for {}", old_cost.first,
                     old_cost.second, new_cost.first, new_cost.second);
}

bool is_recursive(Expr e) {
  constexpr std::array queries{Query::Lower,  Query::Upper,   Query::Modulus, Query::Remainder,
                               Query::Rising, Query::Falling, Query::Known};
  return e.is(Op::Query) && std::ranges::count(queries, e.query()) != 0;
}

/// Whether it is linear in parts that lie strictly inside `term`, and in wildcards.
bool uses_only_parts(Expr e, Expr term) {
  if (e.operands().empty() || e.is(Op::Query) || is_strictly_inside(e, term)) return true;
  const bool scales = e.is(Op::Mul) && (e[1].operands().empty() || e[1].is(Op::Query)) &&
                      (!e[1].is(Op::Variable) || e[1].symbol()->role == Symbol::Role::Constant);
  return (scales || e.is(Op::Add) || e.is(Op::Sub) || e.is(Op::Le) || e.is(Op::Lt)) &&
         uses_only_parts(e[0], term) && uses_only_parts(e[1], term);
}

Violation check_recursion(RuleSet set, const Instance& rule) {
  if (!is_recursive(rule.pattern)) return "the pattern must be a query about an operator";
  Expr subject = rule.pattern[0];
  const bool is_inequality = set == RuleSet::Inequalities;
  for (const Op op : {Op::Le, Op::Add, Op::Mul}) {
    if (is_inequality && subject.is(op)) subject = subject[0];
  }
  if (subject.operands().empty()) return "the pattern must be a query about an operator";
  const auto goes_no_deeper = [&](Expr e) {
    if (!is_recursive(e)) return false;
    if (e.query() == Query::Known) return is_inequality && !uses_only_parts(e[0], subject);
    return !is_strictly_inside(e[0], subject);
  };
  for (const Expr side : {rule.result, rule.guard}) {
    if (const Expr query = find_node(side, goes_no_deeper)) {
      return fmt::format("the depth does not fall: `{}` is not about a part of `{}`",
                         summary(query), summary(subject));
    }
  }
  return std::nullopt;
}

} // namespace

Violation find_order_violation(RuleSet set, const Instance& rule) {
  if (set == RuleSet::Laws || set == RuleSet::Select) return std::nullopt;
  if (rule.wildcards.size() > most_wildcards) {
    return fmt::format("the order is checked for at most {} wildcards", most_wildcards);
  }
  if (set == RuleSet::Simplify || set == RuleSet::Cancel) return check_reduction(rule);
  if (set == RuleSet::Solve) return check_solving(rule);
  return set == RuleSet::Lift ? check_cost(rule) : check_recursion(set, rule);
}

bool only_rearranges_chains(RuleSet set, const Instance& rule) {
  const auto is_chain = [](Expr e) {
    const bool joins = e.is(Op::Add) || e.is(Op::Sub) || e.is(Op::Min) || e.is(Op::Max);
    return e.is(Op::And) || e.is(Op::Or) || (joins && e.type().is_exact());
  };
  if ((set != RuleSet::Simplify && set != RuleSet::Cancel) ||
      rule.wildcards.size() > most_wildcards ||
      (!find_node(rule.pattern, is_chain) && !find_node(rule.result, is_chain))) {
    return false;
  }
  return std::ranges::any_of(possible_choices(rule, false), [&](const Choice& choice) {
    return descent_for(rule, choice).kind == Rearranges;
  });
}

} // namespace sylvite::verifier
