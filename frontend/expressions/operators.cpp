#include "frontend/expressions/coercion.h"

#include <sylvite/operators.h>

#include <array>

namespace sylvite {

using namespace frontend;
using Internal::apply_operator;
using Internal::cast_to;
using Internal::Operator;

namespace {

/// In the order of Operator.
constexpr std::array primitives{
    Op::Add, Op::Sub, Op::Mul, Op::Div, Op::Mod, Op::Min, Op::Max,    Op::Eq,    Op::Ne,
    Op::Lt,  Op::Le,  Op::Lt,  Op::Le,  Op::And, Op::Or,  Op::BitAnd, Op::BitOr, Op::BitXor,
};

Op primitive(Operator op) {
  return primitives.at(static_cast<size_t>(op));
}

std::string_view spelling(Operator op) {
  if (op == Operator::Gt) return ">";
  if (op == Operator::Ge) return ">=";
  const ir::OpInfo& info = ir::info(primitive(op));
  return info.token.empty() ? info.name : info.token;
}

/// The IR has no arithmetic on bools, so they take part as 0 and 1.
Expr as_number(const Expr& e) {
  return e.type().is_bool() ? cast_to(UInt(8), e) : relayed(e);
}

Expr arithmetic(Operator op, const Expr& x, const Expr& y) {
  const auto [a, b] = match_types(x, y, spelling(op));
  const Expr number = as_number(a);
  return cast_to(a.type(), operation(primitive(op), number.type(), number, as_number(b)));
}

Expr equality(Operator op, const Expr& x, const Expr& y) {
  const auto is_handle = [](const Expr& e) { return e.defined() && e.type().is_handle(); };
  if (is_handle(x) && is_handle(y)) {
    return operation(primitive(op), Bool(), Internal::reinterpret_as(UInt(64), x),
                     Internal::reinterpret_as(UInt(64), y));
  }
  const auto [a, b] = match_types(x, y, spelling(op));
  return operation(primitive(op), Bool(), a, b);
}

Expr ordering(Operator op, const Expr& x, const Expr& y) {
  auto [a, b] = match_types(x, y, spelling(op));
  const bool swapped = op == Operator::Gt || op == Operator::Ge;
  return {operation(primitive(op), Bool(), as_number(swapped ? b : a), as_number(swapped ? a : b)),
          first_site({x, y})};
}

Expr logic(Operator op, const Expr& a, const Expr& b) {
  require_bool(a, spelling(op));
  require_bool(b, spelling(op));
  return operation(primitive(op), Bool(), a, b);
}

Expr bitwise(Operator op, const Expr& x, const Expr& y) {
  const auto [a, b] = match_types(x, y, spelling(op));
  if (a.type().is_bool()) {
    const Op logical = op == Operator::BitAnd ? Op::And : op == Operator::BitOr ? Op::Or : Op::Ne;
    return operation(logical, Bool(), a, b);
  }
  require_integer(as_number(x), spelling(op));
  require_integer(as_number(y), spelling(op));
  if (x.type().is_int() != y.type().is_int()) {
    refuse(first_site({x, y}),
           format("the operands of `{}` differ in sign: {} and {}", spelling(op), quote_typed(x),
                  quote_typed(y)),
           "cast one of them");
  }
  return operation(primitive(op), a.type(), a, b);
}

Expr shift(Op op, const Expr& value, const Expr& amount) {
  const auto [a, b] = match_bits(value, amount, ir::info(op).token);
  return operation(op, a.type(), a, b);
}

Expr shift(Op op, const Expr& value, int amount) {
  require_integer(value, ir::info(op).token);
  const Type type = amount < 0 ? value.type().with_code(Type::Int) : value.type();
  return shift(op, value, exact_literal(type, amount, site_of(value)));
}

Expr& assign(Operator op, Expr& a, const Expr& b) {
  const Expr old(a, site_of(b));
  require_number(old, spelling(op));
  return a = apply_operator(op, old, cast_to(old.type(), b));
}

} // namespace

Expr Internal::apply_operator(Operator op, const Expr& a, const Expr& b) {
  using enum Operator;
  switch (op) {
  case Add:
  case Sub:
  case Mul:
  case Div:
  case Mod:
  case Min:
  case Max: return arithmetic(op, a, b);
  case Eq:
  case Ne: return equality(op, a, b);
  case Lt:
  case Le:
  case Gt:
  case Ge: return ordering(op, a, b);
  case And:
  case Or: return logic(op, a, b);
  case BitAnd:
  case BitOr:
  case BitXor: return bitwise(op, a, b);
  }
  ir::internal_error("an operator is missing");
}

Expr Internal::literal_beside(Operator op, const Expr& other, int value) {
  require_number(other, spelling(op));
  return exact_literal(other.type(), value, site_of(other));
}

Expr Internal::literal_beside(Operator, const Expr&, float value) {
  return float_literal(Float(32), value);
}

Expr operator<<(Expr value, Expr amount) {
  return shift(Op::Shl, value, amount);
}

Expr operator<<(Expr value, int amount) {
  return shift(Op::Shl, value, amount);
}

Expr operator>>(Expr value, Expr amount) {
  return shift(Op::Shr, value, amount);
}

Expr operator>>(Expr value, int amount) {
  return shift(Op::Shr, value, amount);
}

Expr operator-(Expr a) {
  require_number(a, "-");
  if (a.type().is_float()) return operation(Op::Neg, a.type(), a);
  return arithmetic(Operator::Sub, literal(a.type(), 0), a);
}

Expr operator!(Expr a) {
  require_bool(a, "!");
  return operation(Op::Not, Bool(), a);
}

Expr operator~(Expr a) {
  require_defined(a, "~");
  require_integer(as_number(a), "~");
  return operation(a.type().is_bool() ? Op::Not : Op::BitNot, a.type(), a);
}

Expr& operator+=(Expr& a, Expr b) {
  return assign(Operator::Add, a, b);
}

Expr& operator-=(Expr& a, Expr b) {
  return assign(Operator::Sub, a, b);
}

Expr& operator*=(Expr& a, Expr b) {
  return assign(Operator::Mul, a, b);
}

Expr& operator/=(Expr& a, Expr b) {
  return assign(Operator::Div, a, b);
}

Expr min(const FuncRef& a, const FuncRef& b) {
  return arithmetic(Operator::Min, a, b);
}

Expr max(const FuncRef& a, const FuncRef& b) {
  return arithmetic(Operator::Max, a, b);
}

Expr clamp(Expr value, const Expr& low, const Expr& high) {
  const Expr capped = arithmetic(Operator::Min, value, matching_bound(value, high, "clamp"));
  return arithmetic(Operator::Max, capped, matching_bound(value, low, "clamp"));
}

Expr abs(Expr a) {
  require_number(a, "abs");
  if (a.type().is_uint()) return relayed(a);
  return operation(Op::Abs, a.type().is_int() ? a.type().with_code(Type::UInt) : a.type(), a);
}

Expr absd(Expr a, Expr b) {
  const auto [x, y] = match_types(a, b, "absd");
  if (x.type().is_bool()) return operation(Op::Ne, Bool(), x, y);
  return operation(Op::Absd, x.type().is_int() ? x.type().with_code(Type::UInt) : x.type(), x, y);
}

Expr div_round_to_zero(Expr a, Expr b) {
  const auto [x, y] = match_types(a, b, "div_round_to_zero");
  require_integer(x, "div_round_to_zero");
  if (x.type().is_uint()) return at_line_of(a, x / y);
  const Expr magnitude = cast(x.type(), abs(x) / abs(y));
  return at_line_of(a, select((x < 0) == (y < 0), magnitude, -magnitude));
}

Expr mod_round_to_zero(Expr a, Expr b) {
  const auto [x, y] = match_types(a, b, "mod_round_to_zero");
  require_integer(x, "mod_round_to_zero");
  if (x.type().is_uint()) return at_line_of(a, x % y);
  const Expr magnitude = cast(x.type(), abs(x) % abs(y));
  return at_line_of(a, select(x < 0, -magnitude, magnitude));
}

} // namespace sylvite
