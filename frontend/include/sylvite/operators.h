// Arithmetic, comparisons, logic, casts and choices between expressions.
//
// Operands of different types are first given one: a float beats an integer, a signed integer
// beats an unsigned one, and the greater width is kept. A C++ integer takes the type of the other
// operand, and must fit it. Integer division rounds so that the remainder is never negative, and
// both are zero for a zero divisor.
#pragma once

#include <sylvite/expr.h>

#include <initializer_list>
#include <vector>

namespace sylvite {
namespace Internal {

// clang-format off
enum class Operator {
  Add, Sub, Mul, Div, Mod, Min, Max,
  Eq, Ne, Lt, Le, Gt, Ge, And, Or,
  BitAnd, BitOr, BitXor,
};
// clang-format on

Expr apply_operator(Operator op, const Expr& a, const Expr& b);

/// The literal that a C++ number stands for beside `other`.
Expr literal_beside(Operator op, const Expr& other, int value);
Expr literal_beside(Operator op, const Expr& other, float value);

} // namespace Internal

// Defines `name` for an Expr with a C++ number on either side.
#define SYLVITE_MIXED(name, op, Number)                                                            \
  inline Expr name(Expr a, Number b) {                                                             \
    constexpr auto which = Internal::Operator::op;                                                 \
    return Internal::apply_operator(which, a, Internal::literal_beside(which, a, b));              \
  }                                                                                                \
  inline Expr name(Number a, Expr b) {                                                             \
    constexpr auto which = Internal::Operator::op;                                                 \
    return Internal::apply_operator(which, Internal::literal_beside(which, b, a), b);              \
  }

// Defines it for two Exprs as well.
#define SYLVITE_BINARY(name, op, Number)                                                           \
  SYLVITE_MIXED(name, op, Number)                                                                  \
  inline Expr name(Expr a, Expr b) {                                                               \
    return Internal::apply_operator(Internal::Operator::op, a, b);                                 \
  }

// A double is ambiguous, since it would either lose precision or widen a whole expression.
#define SYLVITE_NUMERIC(name, op) SYLVITE_BINARY(name, op, int) SYLVITE_MIXED(name, op, float)

SYLVITE_NUMERIC(operator+, Add)
SYLVITE_NUMERIC(operator-, Sub)
SYLVITE_NUMERIC(operator*, Mul)
SYLVITE_NUMERIC(operator/, Div)
SYLVITE_NUMERIC(operator%, Mod)
SYLVITE_NUMERIC(min, Min)
SYLVITE_NUMERIC(max, Max)
SYLVITE_NUMERIC(operator==, Eq)
SYLVITE_NUMERIC(operator!=, Ne)
SYLVITE_NUMERIC(operator<, Lt)
SYLVITE_NUMERIC(operator<=, Le)
SYLVITE_NUMERIC(operator>, Gt)
SYLVITE_NUMERIC(operator>=, Ge)
SYLVITE_BINARY(operator&&, And, bool)
SYLVITE_BINARY(operator||, Or, bool)
SYLVITE_BINARY(operator&, BitAnd, int)
SYLVITE_BINARY(operator|, BitOr, int)
SYLVITE_BINARY(operator^, BitXor, int)

#undef SYLVITE_NUMERIC
#undef SYLVITE_BINARY
#undef SYLVITE_MIXED

/// A negative amount shifts the other way.
Expr operator<<(Expr value, Expr amount);
Expr operator<<(Expr value, int amount);
Expr operator>>(Expr value, Expr amount);
Expr operator>>(Expr value, int amount);

Expr operator-(Expr a);
Expr operator!(Expr a);
Expr operator~(Expr a);

/// These keep the type of `a`.
Expr& operator+=(Expr& a, Expr b);
Expr& operator-=(Expr& a, Expr b);
Expr& operator*=(Expr& a, Expr b);
Expr& operator/=(Expr& a, Expr b);

/// Without these, `std::min` and `std::max` would be the better match.
Expr min(const FuncRef& a, const FuncRef& b);
Expr max(const FuncRef& a, const FuncRef& b);

template <Internal::ExprLike A, Internal::ExprLike B, Internal::ExprLike C,
          Internal::ExprLike... More>
Expr min(const A& a, const B& b, const C& c, const More&... more) {
  return sylvite::min(a, sylvite::min(b, c, more...));
}

template <Internal::ExprLike A, Internal::ExprLike B, Internal::ExprLike C,
          Internal::ExprLike... More>
Expr max(const A& a, const B& b, const C& c, const More&... more) {
  return sylvite::max(a, sylvite::max(b, c, more...));
}

/// The bounds must fit the type of the value, which the result keeps.
Expr clamp(Expr value, const Expr& low, const Expr& high);

/// The magnitude of an integer is unsigned, so it never overflows.
Expr abs(Expr a);
Expr absd(Expr a, Expr b);

/// Division as C does it.
Expr div_round_to_zero(Expr a, Expr b);
Expr mod_round_to_zero(Expr a, Expr b);

/// Integers wrap. A float is truncated, and saturates.
Expr cast(Type type, Expr e);
/// The nearest value that the type can hold.
Expr saturating_cast(Type type, Expr e);
/// The same bits as another type of the same width.
Expr reinterpret(Type type, Expr e);

namespace Internal {
Expr cast_to(Type type, const Expr& e);
Expr saturate_to(Type type, const Expr& e);
Expr reinterpret_as(Type type, const Expr& e);
} // namespace Internal

template <typename T>
Expr cast(Expr e) {
  return Internal::cast_to(type_of<T>(), e);
}
template <typename T>
Expr saturating_cast(Expr e) {
  return Internal::saturate_to(type_of<T>(), e);
}
template <typename T>
Expr reinterpret(Expr e) {
  return Internal::reinterpret_as(type_of<T>(), e);
}

/// Both values may be evaluated. They have one type, which a signed integer literal adopts.
Expr select(Expr condition, Expr if_true, Expr if_false);
Expr select(Expr condition, const FuncRef& if_true, const FuncRef& if_false);
Tuple select(Expr condition, const Tuple& if_true, const Tuple& if_false);
Tuple select(const Tuple& conditions, const Tuple& if_true, const Tuple& if_false);

/// The value after the first condition that holds, or else the last value.
template <Internal::ExprLike... More>
Expr select(Expr c0, const Expr& v0, const Expr& c1, const Expr& v1, const More&... more) {
  return select(Internal::relayed(c0), v0, select(Expr(c1, Internal::site_of(c0)), v1, more...));
}
template <typename... More>
Expr select(Expr c0, const FuncRef& v0, const Expr& c1, const FuncRef& v1, const More&... more) {
  return select(Internal::relayed(c0), v0, select(Expr(c1, Internal::site_of(c0)), v1, more...));
}
template <typename... More>
Tuple select(Expr c0, const Tuple& v0, const Expr& c1, const Tuple& v1, const More&... more) {
  return select(Internal::relayed(c0), v0, select(Expr(c1, Internal::site_of(c0)), v1, more...));
}
template <typename... More>
Tuple select(const Tuple& c0, const Tuple& v0, const Tuple& c1, const Tuple& v1,
             const More&... more) {
  return select(c0, v0, select(c1, v1, more...));
}

/// The value at that index, or the last one if the index is out of range.
Expr mux(Expr index, const std::vector<Expr>& values);
Expr mux(Expr index, const std::initializer_list<Expr>& values);
Expr mux(Expr index, const std::initializer_list<FuncRef>& values);
Expr mux(Expr index, const Tuple& values);
Tuple mux(Expr index, const std::vector<Tuple>& values);
Tuple mux(Expr index, const std::initializer_list<Tuple>& values);

} // namespace sylvite
