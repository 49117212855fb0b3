#include "rulegen/expression_writer.h"

#include "ir/core/text.h"
#include "ir/core/traverse.h"
#include "rulegen/spelling.h"

#include <fmt/format.h>

#include <algorithm>

namespace sylvite::rulegen {
namespace {

using namespace ir;
using Form = Place::Form;

bool is_query(Expr e, Query query) {
  return e.is(Op::Query) && e.query() == query;
}

bool is_end(Expr e) {
  return is_query(e, Query::Lower) || is_query(e, Query::Upper);
}

bool is_predicate(Expr e) {
  return is_query(e, Query::IsLiteral) || is_query(e, Query::Varies) ||
         is_query(e, Query::Rising) || is_query(e, Query::Falling) || is_query(e, Query::Known);
}

bool uses_ends(Expr e) {
  return is_end(e) || std::ranges::any_of(e.operands(), uses_ends);
}

/// Whether the compiler can work it out while it matches.
bool is_constant(Expr e) {
  if (e.is(Op::Variable)) return is_constant_wildcard(e);
  return e.is(Op::Query) || std::ranges::all_of(e.operands(), is_constant);
}

bool compares_integers(Expr e) {
  return info(e.op()).typing == Typing::Comparison && !e[0].type().is_floating();
}

std::string times(const std::string& a, const std::string& b) {
  return a == "1" ? b : fmt::format("Number({}) * {}", a, b);
}

} // namespace

std::string ExpressionWriter::condition(Expr e, bool negated) {
  if (e.is(Op::Not)) return condition(e[0], !negated);
  if (e.is(Op::Literal)) return e.is_true() != negated ? "true" : "false";
  if (e.is(Op::And) || e.is(Op::Or)) {
    const std::string first = condition(e[0], negated);
    const char* const token = e.is(Op::And) != negated ? "&&" : "||";
    return fmt::format("({} {} {})", first, token, condition(e[1], negated));
  }
  if (is_predicate(e)) return (negated ? "!" : "") + predicate(e);
  if (ends_ == Ends::Symbolic && uses_ends(e)) {
    is_in_guard_ = true;
    std::string code = node(e);
    is_in_guard_ = false;
    if (negated) code = fmt::format("m.make(Op::Not, types::boolean, {{{}}})", code);
    return fmt::format("m.holds({})", code);
  }
  if (compares_integers(e)) return comparison(e, negated);
  return fmt::format("{} == {}", number(e), negated ? 0 : 1);
}

std::string ExpressionWriter::comparison(Expr e, bool negated) {
  const std::string a = number(e[0]);
  const std::string b = number(e[1]);
  if (!negated) return fmt::format("{} {} {}", a, info(e.op()).token, b);
  const Op opposite = e.is(Op::Eq)   ? Op::Ne
                      : e.is(Op::Ne) ? Op::Eq
                      : e.is(Op::Lt) ? Op::Le
                                     : Op::Lt;
  return fmt::format("{} {} {}", b, info(opposite).token, a);
}

std::string ExpressionWriter::predicate(Expr e) {
  switch (e.query()) {
  case Query::IsLiteral: return matched(e[0]) + ".is(Op::Literal)";
  case Query::Varies: return fmt::format("m.varies({})", matched(e[0]));
  case Query::Rising: return fmt::format("m.rising({})", matched(e[0]));
  case Query::Falling: return fmt::format("m.falling({})", matched(e[0]));
  default: return known(e[0]);
  }
}

std::string ExpressionWriter::known(Expr claim) {
  if ((!claim.is(Op::Le) && !claim.is(Op::Lt)) || !claim[0].type().is_exact()) {
    throw Unsupported{"`known` takes a `<` or `<=` of coordinates"};
  }
  return fmt::format("m.known(Conjecture(){}{}{})", linear_terms(claim[0], "1"),
                     linear_terms(claim[1], "-1"), claim.is(Op::Lt) ? ".plus(1)" : "");
}

/// Calls that add `e*factor` to a Conjecture.
std::string ExpressionWriter::linear_terms(Expr e, const std::string& factor) {
  if (e.is_integer(0)) return {};
  if (is_constant(e)) return fmt::format(".plus({})", times(factor, number(e)));
  const Place* const place = match_.find(e);
  if (place && place->code != "e") return fmt::format(".plus({}, {})", place->code, factor);
  if (e.is(Op::Add) || e.is(Op::Sub)) {
    return linear_terms(e[0], factor) +
           linear_terms(e[1], e.is(Op::Sub) ? times(factor, "-1") : factor);
  }
  if (e.is(Op::Mul) && is_constant(e[1])) return linear_terms(e[0], times(factor, number(e[1])));
  return fmt::format(".plus({}, {})", matched(e), factor);
}

std::string ExpressionWriter::number(Expr e) {
  if (e.is(Op::Literal)) return fmt::format("Number({})", integer_code(e.integer()));
  if (e.is(Op::Query)) return query_number(e);
  if (!e.is(Op::Variable)) return arithmetic(e);
  const Place* const place = match_.find(e);
  if (!is_constant_wildcard(e)) {
    throw Unsupported{fmt::format("`{}` is not a constant", e.symbol()->name)};
  }
  if (place) return place->form == Form::Number ? place->code : "value_of(" + place->code + ")";
  const int count = Type::first_symbolic_lanes + (e.symbol()->name.back() - '0');
  return fmt::format("Number({})", lanes(types::exact.with_lanes(count)));
}

std::string ExpressionWriter::ends_are_known(Expr e) const {
  std::string text;
  walk(e, [&](Expr node) {
    if (is_end(node) && node[0].type().is_exact()) {
      text += fmt::format("if ({}.facts().{}())\n", matched(node[0]),
                          node.query() == Query::Lower ? "has_min" : "has_max");
    }
    return true;
  });
  return text;
}

std::string ExpressionWriter::query_number(Expr e) {
  const auto call = [&](std::string_view name) {
    return fmt::format("{}({})", name, matched(e[0]));
  };
  const bool is_symbolic = ends_ == Ends::Symbolic;
  switch (e.query()) {
  case Query::Fold: return fmt::format("fitting({}, {})", type(e), number(e[0]));
  case Query::Lower: return is_symbolic ? "value_of(" + call("m.lower_end") + ")" : call("lower");
  case Query::Upper: return is_symbolic ? "value_of(" + call("m.upper_end") + ")" : call("upper");
  case Query::Modulus: return call("modulus");
  case Query::Remainder: return call("remainder");
  case Query::Gcd: return fmt::format("gcd({}, {})", number(e[0]), number(e[1]));
  case Query::Lanes: return fmt::format("Number({})", lanes(e[0].type()));
  case Query::TypeMin: return fmt::format("Number({}.min())", type(e[0]));
  case Query::TypeMax: return fmt::format("Number({}.max())", type(e[0]));
  default: return fmt::format("Number({} ? 1 : 0)", predicate(e));
  }
}

std::string ExpressionWriter::arithmetic(Expr e) {
  const auto wrapped = [&](const std::string& code) {
    return e.type().is_exact() ? code : fmt::format("wrap({}, {})", type(e), code);
  };
  const auto binary = [&](std::string_view form) {
    return fmt::format(fmt::runtime(form), number(e[0]), number(e[1]), info(e.op()).token);
  };
  if (compares_integers(e)) return binary("Number::truth({0}, {1}, {0} {2} {1})");
  switch (e.op()) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
  case Op::Div:
  case Op::Mod: return wrapped(binary("({0} {2} {1})"));
  case Op::Min:
  case Op::And: return binary("min({0}, {1})");
  case Op::Max:
  case Op::Or: return binary("max({0}, {1})");
  case Op::Not: return fmt::format("(1 - {})", number(e[0]));
  case Op::Broadcast: return number(e[0]);
  case Op::Data: return fmt::format("fitting({}, {})", type(e), number(e[0]));
  case Op::Cast:
    if (e.type().is_integer() && !e[0].type().is_floating()) return wrapped(number(e[0]));
    break;
  default: break;
  }
  std::vector<std::string> operands;
  for (const Expr operand : e.operands()) operands.push_back(constant(operand));
  return fmt::format("value_of(compute({}, {}, {{{}}}))", op_code(e.op()), type(e),
                     fmt::join(operands, ", "));
}

/// A Constant.
std::string ExpressionWriter::constant(Expr e) {
  if (!e.type().is_floating()) return fmt::format("constant({}, {})", type(e), number(e));
  if (e.is(Op::Literal)) {
    return fmt::format("Constant(Scalar::of_float({}.element(), std::bit_cast<double>({}UL)))",
                       type(e), static_cast<uint64_t>(e.node().payload));
  }
  if (is_query(e, Query::Fold) || e.is(Op::Broadcast)) return constant(e[0]);
  if (is_constant_wildcard(e)) return fmt::format("constant({})", matched(e));
  if (e.is(Op::Query) || e.is(Op::Variable)) {
    throw Unsupported{fmt::format("`{}` is not known while matching", summary(e))};
  }
  std::vector<std::string> operands;
  for (const Expr operand : e.operands()) operands.push_back(constant(operand));
  return fmt::format("compute({}, {}, {{{}}})", op_code(e.op()), type(e),
                     fmt::join(operands, ", "));
}

std::string ExpressionWriter::node(Expr e) {
  const Place* const place = match_.find(e);
  if (place && place->code != "e" && !e.is(Op::Literal)) return place->code;
  if (ends_ == Ends::Symbolic && is_end(e)) {
    const char* const end = e.query() == Query::Lower ? "lower_end" : "upper_end";
    return require(fmt::format("m.{}({})", end, matched(e[0])));
  }
  if (e.operands().empty() || e.is(Op::Query)) return literal(e);
  const bool is_effect = info(e.op()).category == Category::Effect;
  if ((e.is(Op::Shuffle) && !match_.is_sliced) || (is_effect && !e.is(Op::If) && !e.is(Op::Call))) {
    throw Unsupported{fmt::format("a result cannot use `{}`", info(e.op()).name)};
  }
  std::vector<std::string> operands;
  for (const Expr operand : e.operands()) operands.push_back(node(operand));
  if (e.is(Op::Shuffle)) {
    return require(fmt::format("m.shuffle({}, {{{}}}, {{{}}})", type(e), fmt::join(operands, ", "),
                               fmt::join(e.shuffled_lanes(), ", ")));
  }
  if (e.is(Op::Call)) {
    return fmt::format("m.call({}, {}, {{{}}})", string_code(e.callee().name), type(e),
                       fmt::join(operands, ", "));
  }
  return fmt::format("m.make({}, {}, {{{}}})", op_code(e.op()), type(e), fmt::join(operands, ", "));
}

std::string ExpressionWriter::literal(Expr e) {
  const bool is_floating = e.type().is_floating();
  const Expr value = is_query(e, Query::Fold) ? e[0] : e;
  const std::string code = is_floating ? constant(value) : number(value);
  if (is_in_guard_ && e.type().is_exact()) return fmt::format("m.unbounded({}, {})", type(e), code);
  return require(fmt::format("m.literal({}, {})", type(e), code));
}

std::string ExpressionWriter::matched(Expr e) const {
  const Place* const place = match_.find(e);
  if (!place || place->form == Form::Number || place->form == Form::Rest) {
    throw Unsupported{fmt::format("`{}` is not a part of the pattern", summary(e))};
  }
  return place->code;
}

/// Where it can, it takes the type from a matched node, so that many types share the same code.
std::string ExpressionWriter::type(Expr e) const {
  const Type wanted = variant_.type_of(e);
  for (const Place& place : match_.places) {
    if (place.form == Form::Node && variant_.type_of(place.part) == wanted) {
      return place.code + ".type()";
    }
  }
  return fmt::format("{}.with_lanes({})", type_code(wanted), lanes(wanted));
}

std::string ExpressionWriter::lanes(Type type) const {
  if (const auto at = match_.lanes.find(type.lanes); at != match_.lanes.end()) return at->second;
  if (!type.has_symbolic_lanes()) return std::to_string(type.lanes);
  throw Unsupported{"the pattern does not give a lane count that the rule uses"};
}

std::string ExpressionWriter::require(const std::string& code) {
  if (is_in_guard_) return code;
  const auto index = std::ranges::find(requirements_, code) - requirements_.begin();
  if (index == std::ssize(requirements_)) requirements_.push_back(code);
  return fmt::format("k{}", index);
}

} // namespace sylvite::rulegen
