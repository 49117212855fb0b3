// The derived operators in terms of simpler ones, written once for numbers and for expressions.
#pragma once

#include "ir/core/diagnostic.h"
#include "ir/core/op.h"

#include <algorithm>
#include <span>

namespace sylvite::ir {

/// A Domain says what an operator does to its `Element`s: computes a number, or makes a node. It
/// has `type_of(x)`, `constant(type, integer)` and `apply(op, type, {operands})`.
template <typename Domain>
class DerivedOperators {
public:
  using Element = Domain::Element;

  static Element define(Domain& domain, Op op, Type result, std::span<const Element> operands) {
    const auto operand = [&](size_t index) {
      return Term{&domain, operands[std::min(index, operands.size() - 1)]};
    };
    return define(op, result, operand(0), operand(1), operand(2)).element;
  }

private:
  /// An element with the operators of C++, so that the definitions read as algebra.
  struct Term {
    Domain* domain;
    Element element;

    Type type() const { return Domain::type_of(element); }
    Term constant(Integer value) const { return {domain, domain->constant(type(), value)}; }

    template <typename... Terms>
    Term apply(Op op, Type result, const Terms&... rest) const {
      return {domain, domain->apply(op, result, {element, rest.element...})};
    }
    Term combine(Op op, const Term& y) const { return apply(op, type(), y); }
    Term compare(Op op, const Term& y) const {
      return apply(op, types::boolean.with_lanes(type().lanes), y);
    }
    Term to(Type other) const { return other == type() ? *this : apply(Op::Cast, other); }

    Term operator+(const Term& y) const { return combine(Op::Add, y); }
    Term operator-(const Term& y) const { return combine(Op::Sub, y); }
    Term operator*(const Term& y) const { return combine(Op::Mul, y); }
    Term operator/(const Term& y) const { return combine(Op::Div, y); }
    Term operator&(const Term& y) const { return combine(Op::BitAnd, y); }
    Term operator|(const Term& y) const { return combine(Op::BitOr, y); }
    Term operator^(const Term& y) const { return combine(Op::BitXor, y); }
    Term operator>>(const Term& y) const { return combine(Op::Shr, y); }
    Term operator<(const Term& y) const { return compare(Op::Lt, y); }
    Term operator<=(const Term& y) const { return compare(Op::Le, y); }
    Term operator~() const { return apply(Op::BitNot, type()); }
  };

  static Term min(const Term& x, const Term& y) { return x.combine(Op::Min, y); }
  static Term max(const Term& x, const Term& y) { return x.combine(Op::Max, y); }
  static Term clamp(const Term& x, const Term& low, const Term& high) {
    return max(min(x, high), low);
  }
  static Term select(const Term& condition, const Term& x, const Term& y) {
    return condition.apply(Op::Select, x.type(), x, y);
  }

  static Term define(Op op, Type result, const Term& x, const Term& y, const Term& z) {
    switch (op) {
    case Op::Abs: return abs(x).to(result);
    case Op::Absd: return absd(x, y).to(result);
    case Op::WideningAdd: return x.to(result) + y.to(result);
    case Op::WideningSub: return x.to(result) - y.to(result);
    case Op::WideningMul: return x.to(result) * y.to(result);
    case Op::SaturatingAdd: return saturating_add(x, y);
    case Op::SaturatingSub: return saturating_sub(x, y);
    case Op::SaturatingCast: return saturating_cast(result, x);
    case Op::HalvingAdd: return halving_add(x, y);
    case Op::HalvingSub: return halving_sub(x, y);
    case Op::RoundingHalvingAdd: return rounding_halving_add(x, y);
    case Op::RoundingShiftRight: return rounding_shift_right(x, y);
    case Op::MulShiftRight: return shifted_product(Op::Shr, x, y, z);
    case Op::RoundingMulShiftRight: return shifted_product(Op::RoundingShiftRight, x, y, z);
    case Op::Likely:
    case Op::PromiseClamped: return x;
    default: internal_error("only a derived operator has a definition");
    }
  }

  /// `0 - x` is positive for either zero of a float.
  static Term abs(const Term& x) {
    if (x.type().kind == Kind::UInt) return x;
    const Term zero = x.constant(0);
    return select(x <= zero, zero - x, x);
  }

  static Term absd(const Term& x, const Term& y) {
    return x.type().is_floating() ? abs(x - y) : select(x < y, y - x, x - y);
  }

  /// Limits `y` to the room that `x` leaves, so that nothing overflows.
  static Term saturating_add(const Term& x, const Term& y) {
    if (!x.type().is_signed_integer()) return x + min(y, ~x);
    const Term zero = x.constant(0);
    return x + clamp(y, x.constant(x.type().min()) - min(x, zero),
                     x.constant(x.type().max()) - max(x, zero));
  }

  static Term saturating_sub(const Term& x, const Term& y) {
    if (!x.type().is_signed_integer()) return max(x, y) - y;
    const Term minus_one = x.constant(-1);
    return x - clamp(y, max(x, minus_one) - x.constant(x.type().max()),
                     min(x, minus_one) - x.constant(x.type().min()));
  }

  static Term saturating_cast(Type result, Term x) {
    if (result.is_floating()) {
      // As in Halide, only half precision stops short of infinity.
      constexpr Integer greatest_half = 65504;
      if (result.storage().element() != types::f16 || x.type().bits <= 8) return x.to(result);
      x = x.to(types::f64.with_lanes(result.lanes));
      return clamp(x, x.constant(-greatest_half), x.constant(greatest_half)).to(result);
    }
    if (x.type().is_floating()) return x.to(result);

    // An exact value may lie outside its width, so it meets each limit that can be written.
    const bool exact = x.type().is_exact();
    if (exact && !x.type().can_store(result.max())) x = x.to(x.type().with_bits(64));
    if (result.max() < x.type().max() + exact) x = min(x, x.constant(result.max()));
    if (x.type().min() - exact < result.min()) x = max(x, x.constant(result.min()));
    return x.to(result);
  }

  static Term halving_add(const Term& x, const Term& y) {
    if (x.type().is_exact()) return (x + y) / x.constant(2);
    return (x & y) + ((x ^ y) >> x.constant(1));
  }

  static Term halving_sub(const Term& x, const Term& y) {
    if (x.type().is_exact()) return (x - y) / x.constant(2);
    return ((x ^ y) >> x.constant(1)) - (~x & y);
  }

  static Term rounding_halving_add(const Term& x, const Term& y) {
    if (x.type().is_exact()) return (x + y + x.constant(1)) / x.constant(2);
    return (x | y) - ((x ^ y) >> x.constant(1));
  }

  /// Adds the last bit that was shifted out, if there is one.
  static Term rounding_shift_right(const Term& x, const Term& amount) {
    const Term one = amount.constant(1);
    const Term loses_bits = (amount.constant(0) < amount).to(x.type());
    return (x >> amount) + ((x >> (max(amount, one) - one)) & loses_bits);
  }

  static Term shifted_product(Op shift, const Term& x, const Term& y, const Term& amount) {
    const int bits = 2 * x.type().bits;
    const Term product = x.apply(Op::WideningMul, x.type().with_bits(bits), y);
    return product.combine(shift, amount.to(amount.type().with_bits(bits)))
        .apply(Op::SaturatingCast, x.type());
  }
};

} // namespace sylvite::ir
