// The arithmetic of guards and folds: unbounded integers, or unknown.
#pragma once

#include "ir/core/evaluate.h"

#include <initializer_list>
#include <optional>

namespace sylvite::ir {

/// Overflow makes a number unknown, and so does any operation on an unknown one. Every comparison
/// with an unknown number is false, so that a guard that needs it fails.
class Number {
public:
  Number() = default;
  Number(Integer value) : value_(value) {} // NOLINT(google-explicit-constructor)

  bool is_known() const { return value_ != unknown; }
  Integer value() const { return value_; }
  bool is_small() const { return value_ == static_cast<int64_t>(value_); }

  friend Number operator+(Number a, Number b) {
    Integer sum = 0;
    return both(a, b) && !__builtin_add_overflow(a.value_, b.value_, &sum) ? sum : Number();
  }
  friend Number operator-(Number a, Number b) { return b.is_known() ? a + -b.value_ : Number(); }
  friend Number operator*(Number a, Number b) {
    if (!both(a, b)) return {};
    if (!a.is_small() || !b.is_small()) return in_full(Op::Mul, a, b);
    return Integer{a.small()} * b.small();
  }
  friend Number operator/(Number a, Number b) {
    if (!both(a, b)) return {};
    if (!a.is_small() || !b.is_small() || b.small() <= 0) return in_full(Op::Div, a, b);
    return a.small() / b.small() - (a.small() % b.small() < 0 ? 1 : 0);
  }
  friend Number operator%(Number a, Number b) {
    if (!both(a, b)) return {};
    if (!a.is_small() || !b.is_small() || b.small() <= 0) return in_full(Op::Mod, a, b);
    const int64_t remainder = a.small() % b.small();
    return remainder < 0 ? remainder + b.small() : remainder;
  }
  friend Number min(Number a, Number b) { return both(a, b) ? (a < b ? a : b) : Number(); }
  friend Number max(Number a, Number b) { return both(a, b) ? (a < b ? b : a) : Number(); }

  friend bool operator==(Number a, Number b) { return a.is_known() && a.value_ == b.value_; }
  friend bool operator!=(Number a, Number b) { return both(a, b) && a.value_ != b.value_; }
  friend bool operator<(Number a, Number b) { return a.is_known() && a.value_ < b.value_; }
  friend bool operator<=(Number a, Number b) { return a.is_known() && a.value_ <= b.value_; }

  /// 1 or 0 for a comparison of `a` with `b`, or unknown if either is.
  static Number truth(Number a, Number b, bool holds) {
    return both(a, b) ? Number(holds ? 1 : 0) : Number();
  }

private:
  /// It is less than every known value, which the comparisons rely on.
  static constexpr Integer unknown = Integer{1} << 127;

  static bool both(Number a, Number b) { return a.is_known() && b.is_known(); }
  static Number in_full(Op op, Number a, Number b);
  int64_t small() const { return static_cast<int64_t>(value_); }

  Integer value_ = unknown;
};

Number euclid(Number a, Number b);
inline Number gcd(Number a, Number b) {
  return a == 1 || b == 1 ? 1 : euclid(a, b);
}

/// The value that a wrapping type holds for `n`.
inline Number wrap(Type type, Number n) {
  return !n.is_known() || type.can_store(n.value()) ? n : Scalar::of(type, n.value()).integer;
}

inline Number fitting(Type type, Number n) {
  return type.can_store(n.value()) ? n : Number();
}

/// Unknown unless `e` is a literal.
inline Number value_of(Expr e) {
  return e && e.is(Op::Literal) ? e.integer() : Number();
}

/// The facts of an integer or bool node. A 64-bit type's own limits do not fit in Facts.
inline Number lower(Expr e) {
  if (e.facts().has_min()) return e.facts().min;
  return e.type().is_exact() ? Number() : e.type().min();
}
inline Number upper(Expr e) {
  if (e.facts().has_max()) return e.facts().max;
  return e.type().is_exact() ? Number() : e.type().max();
}
inline Number modulus(Expr e) {
  return e.facts().modulus;
}
inline Number remainder(Expr e) {
  return e.facts().remainder;
}

/// A value of any type, for the operators and the floats that Number lacks. Empty if unknown.
using Constant = std::optional<Scalar>;

Constant constant(Type type, Number value);
Constant constant(Expr literal);
Number value_of(const Constant& value);

/// Empty if an operand is, if the result is unspecified, or if it is real and not finite.
Constant compute(Op op, Type type, std::initializer_list<Constant> operands);

} // namespace sylvite::ir
