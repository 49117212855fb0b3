#include "verifier/obligation.h"

#include "ir/core/text.h"
#include "verifier/queries.h"

namespace sylvite::verifier {

using namespace ir;

namespace {

class Stater {
public:
  Stater(Logic& logic, const LaneCounts& counts)
      : logic_(logic), queries_(logic, obligation_, counts) {}

  Obligation state(const RuleFile& file, const Instance& rule) {
    Bindings bindings;
    for (const Symbol* wildcard : rule.wildcards) queries_.import(wildcard, bindings);
    const Expr pattern = queries_.import(file, rule.pattern, bindings);
    const Expr result = queries_.resolve(queries_.import(file, rule.result, bindings));
    if (rule.guard) assume(queries_.resolve(queries_.import(file, rule.guard, bindings)));

    // In some sets, the pattern is a question about an expression.
    const Expr subject = queries_.resolve(pattern.is(Op::Query) ? pattern[0] : pattern);
    assume_specified(subject);
    add_group_sizes(subject, obligation_.assumptions);
    add_group_sizes(result, obligation_.goals);
    if (pattern.is(Op::Query)) {
      state_answer(pattern.query(), subject, result);
    } else {
      obligation_.goals.push_back(queries_.identical(subject, result));
      obligation_.sides = {{"pattern", subject}, {"result", result}};
    }
    return obligation_;
  }

private:
  void assume(Expr condition) { obligation_.assumptions.push_back(condition); }

  /// It is true, but only if `e` is specified.
  void assume_specified(Expr e) {
    Arena& arena = logic_.arena();
    const Expr test = arena.make(Op::Eq, {e, e});
    const Expr truth = logic_.like(test, true);
    assume(arena.make(Op::Select, {test, truth, truth}));
  }

  /// A reduction must divide its lanes into equal groups.
  void add_group_sizes(Expr e, std::vector<Expr>& conditions) {
    walk(e, [&](Expr node) {
      if (reduced_op(node.op()) && node.type().is_vector()) {
        const Expr all = queries_.lane_count(node[0].type());
        const Expr left_over = logic_.mod(all, queries_.lane_count(node.type()));
        conditions.push_back(logic_.eq(left_over, logic_.number(0)));
      }
      return true;
    });
  }

  void require_if(Expr premise, Expr goal) {
    assume(premise);
    obligation_.goals.push_back(goal);
  }

  void state_answer(Query query, Expr subject, Expr answer) {
    obligation_.sides = {{summary(subject), subject}, {"result", answer}};
    std::vector<Expr>& goals = obligation_.goals;
    if (query == Query::Lower || query == Query::Upper) queries_.assume_finite(subject);
    switch (query) {
    case Query::Lower: return goals.push_back(queries_.ordered(answer, subject, subject));
    case Query::Upper: return goals.push_back(queries_.ordered(subject, answer, subject));
    case Query::Known: return require_if(answer, subject);
    case Query::Rising:
    case Query::Falling: return state_direction(query, subject, answer);
    case Query::Modulus: return state_modulus(subject, queries_.as_exact(answer));
    case Query::Remainder: {
      const Expr typical = queries_.as_exact(at_remainders(subject));
      obligation_.sides[0] = {"at the remainders", typical};
      return goals.push_back(queries_.combine(Op::Eq, typical, queries_.as_exact(answer)));
    }
    default: throw Unsupported{};
    }
  }

  /// Compares the subject with a second copy, for which everything assumed holds too.
  void state_direction(Query query, Expr before, Expr condition) {
    for (std::vector<Expr>* facts : {&obligation_.assumptions, &obligation_.axioms}) {
      for (const Expr fact : std::vector(*facts)) facts->push_back(queries_.elsewhere(fact));
    }
    for (const auto& [label, value] : std::vector(obligation_.inputs)) {
      const Expr later = queries_.elsewhere(value);
      if (later != value) obligation_.inputs.push_back({label + "'", later});
    }
    const Expr after = queries_.elsewhere(before);
    obligation_.sides = {{"before", before}, {"after", after}};
    require_if(condition, query == Query::Rising ? queries_.ordered(before, after, {})
                                                 : queries_.ordered(after, before, {}));
  }

  /// Every value of the subject differs from one that it does take by a multiple of the modulus.
  void state_modulus(Expr subject, Expr modulus) {
    const Expr typical = at_remainders(subject);
    assume_specified(typical);
    obligation_.sides.insert(obligation_.sides.begin() + 1, {"at the remainders", typical});
    const Expr distance =
        queries_.combine(Op::Sub, queries_.as_exact(subject), queries_.as_exact(typical));
    const Expr step = logic_.convert(distance.type(), modulus);
    const Expr zero = logic_.like(distance, 0);
    const Expr left_over =
        logic_.select(logic_.eq(step, zero), distance, logic_.mod(distance, step));
    obligation_.goals.push_back(logic_.eq(left_over, zero));
  }

  /// The same in every lane: each wildcard is its remainder, and a ramp is its first lane.
  Expr at_remainders(Expr e) {
    if (e.is(Op::Ramp)) return logic_.convert(e.type(), at_remainders(e[0]));
    if (!e.is(Op::Variable) || e.symbol()->role == Symbol::Role::Constant) {
      return map_operands(logic_.arena(), e, [&](Expr operand) { return at_remainders(operand); });
    }
    if (!e.type().is_integer()) return queries_.elsewhere(e);
    return queries_.fitted(e.type(), queries_.ask(Query::Remainder, e));
  }

  Logic& logic_;
  Obligation obligation_;
  QueryResolver queries_;
};

} // namespace

Obligation obligation_of(Logic& logic, const RuleFile& file, const Instance& rule,
                         const LaneCounts& counts) {
  return Stater(logic, counts).state(file, rule);
}

} // namespace sylvite::verifier
