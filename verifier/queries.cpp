#include "verifier/queries.h"

#include "ir/core/spelling.h"
#include "ir/core/text.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace sylvite::verifier {

using namespace ir;

namespace {

constexpr int named_lane_counts = 10;

Type answer_type(Query query, Type operand) {
  if (query == Query::Lower || query == Query::Upper) return operand.element();
  const bool is_number =
      query == Query::Modulus || query == Query::Remainder || query == Query::Lanes;
  return is_number ? types::exact : types::boolean;
}

/// The wildcard that gives a symbolic lane count, or a name for one that has none.
std::string lane_count_name(int lanes) {
  const int number = lanes - Type::first_symbolic_lanes;
  if (number < named_lane_counts) return fmt::format("c{}", number);
  return number == named_lane_counts ? "lanes" : fmt::format("lanes{}", number - named_lane_counts);
}

} // namespace

Expr QueryResolver::input(const std::string& name, Type type) {
  Expr& variable = inputs_[name];
  if (!variable) {
    variable = logic_.fresh(name, type, Symbol::Role::Constant);
    obligation_.inputs.push_back({name, variable});
  }
  return variable;
}

Expr QueryResolver::lane_count(Type type) {
  if (!type.has_symbolic_lanes()) return logic_.number(type.lanes);
  Expr& count = obligation_.lane_counts[type.lanes];
  if (!count) {
    count = input(lane_count_name(type.lanes), types::exact);
    obligation_.assumptions.push_back(logic_.le(logic_.number(1), count));
  }
  return count;
}

Type QueryResolver::import(Type type) {
  if (!type.has_symbolic_lanes()) return type;
  if (!counts_.contains(type.lanes)) {
    lane_count(type);
    return type;
  }
  const std::string name = lane_count_name(type.lanes);
  const int count = counts_.at(type.lanes);
  if (inputs_.try_emplace(name, logic_.number(count)).second) {
    obligation_.inputs.push_back({name, inputs_[name]});
  }
  return type.with_lanes(count);
}

Expr QueryResolver::import(const Symbol* wildcard, Bindings& bindings) {
  Expr& bound = bindings[wildcard];
  if (bound) return bound;
  for (const auto& [lanes, count] : counts_) import(types::exact.with_lanes(lanes));
  if (wildcard->role == Symbol::Role::Constant && wildcard->type == types::exact) {
    return bound = input(wildcard->name, types::exact); // It may be a lane count.
  }
  bound = logic_.fresh(wildcard->name, import(wildcard->type), wildcard->role);
  obligation_.inputs.push_back({wildcard->name, bound});
  return bound;
}

Expr QueryResolver::import(const RuleFile& file, Expr e, Bindings& bindings) {
  if (e.is(Op::Variable)) return import(e.symbol(), bindings);
  std::vector<Expr> operands;
  for (const Expr operand : e.operands()) operands.push_back(import(file, operand, bindings));
  if (e.is(Op::Call)) {
    const auto called = std::ranges::find(file.instructions, &e.callee(), &Instruction::callee);
    if (called == file.instructions.end()) throw Unsupported{};
    Bindings arguments;
    for (size_t i = 0; i < operands.size(); ++i) arguments[called->parameters[i]] = operands[i];
    return import(file, called->meaning, arguments);
  }
  if (info(e.op()).category == Category::Effect && !e.is(Op::If)) throw Unsupported{};
  // A rule for `exact` matches both widths, and the count depends on the width.
  if (counts_bits(e) && e.type().is_exact()) throw Unsupported{};
  Arena& arena = logic_.arena();
  const Type type = import(e.type());
  if (e.is(Op::If)) {
    operands[0] = logic_.convert(types::boolean.with_lanes(type.lanes), operands[0]);
    return arena.intern(Op::Select, type, operands);
  }
  return arena.intern(e.op(), type, operands,
                      e.is(Op::Shuffle) ? arena.lanes_payload(e.shuffled_lanes())
                                        : e.node().payload);
}

Expr QueryResolver::resolve(Expr e) {
  if (const Expr* known = resolved_.find(e)) return *known;
  const Expr inner = map_operands(logic_.arena(), e, [&](Expr x) { return resolve(x); });
  const Expr result = e.is(Op::Query) ? logic_.convert(e.type(), resolve_query(inner)) : inner;
  resolved_.set(e, result);
  return result;
}

Expr QueryResolver::resolve_query(Expr e) {
  switch (e.query()) {
  case Query::Fold: assume_finite(e[0]); return fitted(e.type(), e[0]);
  case Query::Gcd: return common_divisor(as_exact(e[0]), as_exact(e[1]));
  case Query::TypeMin:
  case Query::TypeMax: return type_limit(e.query(), e[0].type().element());
  case Query::Lanes:
    // A rule with no vector operator has scalar types, yet it matches vectors too.
    return e[0].type().is_vector() ? lane_count(e[0].type()) : ask(e.query(), e[0]);
  default: return ask(e.query(), e[0]);
  }
}

Expr QueryResolver::fitted(Type type, Expr e) {
  if (e.type().is_exact() && (type.is_wrapping() || type.is_bool())) {
    obligation_.assumptions.push_back(logic_.le(logic_.like(e, type.min()), e));
    obligation_.assumptions.push_back(logic_.le(e, logic_.like(e, type.max())));
  }
  return logic_.convert(type, e);
}

void QueryResolver::assume_finite(Expr e) {
  std::vector<Expr>& assumptions = obligation_.assumptions;
  walk(e, [&](Expr node) {
    if (is_real(node.type())) {
      const Expr zero = logic_.like(node, 0);
      if (node.is(Op::Div)) assumptions.push_back(logic_.ne(node[1], zero));
      if (node.is(Op::Sqrt)) assumptions.push_back(logic_.le(zero, node[0]));
    }
    return !node.is(Op::Select);
  });
}

Expr QueryResolver::type_limit(Query query, Type type) {
  const bool is_min = query == Query::TypeMin;
  if (is_real(type)) throw Unsupported{};
  if (type.is_floating()) return logic_.arena().float_literal(type, is_min ? -INFINITY : INFINITY);
  const auto limit = [&](Type of) {
    return logic_.arena().literal(type, is_min ? of.min() : of.max());
  };
  if (type != types::exact) return limit(type);
  return logic_.select(input("exact64", types::boolean), limit(types::exact64), limit(type));
}

/// Rules may not rely on its being the greatest.
Expr QueryResolver::common_divisor(Expr a, Expr b) {
  Expr& divisor = answers_[{Query::Gcd, logic_.arena().make(Op::Add, {a, b}).id()}];
  if (divisor) return divisor;
  const std::string name = fmt::format("gcd({}, {})", summary(a), summary(b));
  divisor = logic_.fresh(name, types::exact, Symbol::Role::Constant);
  obligation_.inputs.push_back({name, divisor});
  obligation_.axioms.push_back(logic_.le(logic_.number(0), divisor));
  for (const Expr multiple : {a, b}) {
    const Expr factor = logic_.fresh("factor", types::exact, Symbol::Role::Constant);
    obligation_.axioms.push_back(combine(Op::Eq, multiple, logic_.mul(divisor, factor)));
  }
  return divisor;
}

Expr QueryResolver::ask(Query query, Expr operand) {
  const auto [place, is_new] = answers_.try_emplace({query, operand.id()});
  if (!is_new) return place->second;
  const std::string name = fmt::format("{}({})", name_of(query), summary(operand));
  place->second = logic_.fresh(name, answer_type(query, operand.type()), Symbol::Role::Constant);
  obligation_.inputs.push_back({name, place->second});
  add_axioms(query, place->second, operand);
  return place->second;
}

void QueryResolver::add_axioms(Query query, Expr answer, Expr operand) {
  const auto add = [&](Expr axiom) { obligation_.axioms.push_back(axiom); };
  const auto add_if = [&](Expr premise, Expr axiom) {
    add(combine(Op::Or, logic_.negate(premise), axiom));
  };
  switch (query) {
  case Query::Lower: return add(ordered(answer, operand, operand));
  case Query::Upper: return add(ordered(operand, answer, operand));
  case Query::Lanes: return add(logic_.le(logic_.number(1), answer));
  case Query::Known: return add_if(answer, operand);
  case Query::Rising: return add_if(answer, ordered(operand, elsewhere(operand), {}));
  case Query::Falling: return add_if(answer, ordered(elsewhere(operand), operand, {}));
  case Query::Varies: return add_if(logic_.negate(answer), identical(operand, elsewhere(operand)));
  case Query::Modulus:
    ask(Query::Remainder, operand);
    return add(logic_.le(logic_.number(0), answer));
  case Query::Remainder: {
    const Expr value = as_exact(operand);
    const Expr laps = logic_.fresh("laps", value.type());
    const Expr multiple = combine(Op::Mul, ask(Query::Modulus, operand), laps);
    return add(combine(Op::Eq, value, combine(Op::Add, answer, multiple)));
  }
  default: return;
  }
}

Expr QueryResolver::elsewhere(Expr e) {
  if (const Expr* known = elsewhere_.find(e)) return *known;
  Expr result = map_operands(logic_.arena(), e, [&](Expr x) { return elsewhere(x); });
  if (e.is(Op::Variable) && e.symbol()->role == Symbol::Role::Value) {
    result = logic_.fresh(e.symbol()->name + "'", e.type());
    elsewhere_.set(result, result);
  }
  elsewhere_.set(e, result);
  return result;
}

Expr QueryResolver::as_exact(Expr e) {
  if (e.type().is_floating()) throw Unsupported{};
  return logic_.convert(types::exact.with_lanes(e.type().lanes), e);
}

Expr QueryResolver::combine(Op op, Expr a, Expr b) {
  const Type type = a.type().is_vector() ? a.type() : a.type().with_lanes(b.type().lanes);
  return logic_.arena().make(op, {logic_.convert(type, a), logic_.convert(type, b)});
}

Expr QueryResolver::ordered(Expr a, Expr b, Expr value) {
  const Expr in_order = combine(Op::Le, a, b);
  if (!value || !is_ieee(value.type())) return in_order;
  return combine(Op::Or, in_order, combine(Op::Ne, value, value));
}

Expr QueryResolver::identical(Expr a, Expr b) {
  if (!is_ieee(a.type())) return combine(Op::Eq, a, b);
  const auto bits = [&](Expr x) {
    return logic_.arena().make(Op::Reinterpret, x.type().with_kind(Kind::UInt), {x});
  };
  return combine(Op::Or, combine(Op::Eq, bits(a), bits(b)),
                 combine(Op::And, combine(Op::Ne, a, a), combine(Op::Ne, b, b)));
}

} // namespace sylvite::verifier
