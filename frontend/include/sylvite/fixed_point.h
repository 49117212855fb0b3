// Integer arithmetic that widens, saturates, halves or rounds, and operations on bits.
#pragma once

#include <sylvite/expr.h>

#include <vector>

namespace sylvite {

// The exact result, at twice the width.
Expr widening_add(Expr a, Expr b);
/// The result is signed.
Expr widening_sub(Expr a, Expr b);
/// The operands may differ in sign, and then the result is signed.
Expr widening_mul(Expr a, Expr b);
Expr widening_shift_left(Expr a, Expr amount);
Expr widening_shift_left(Expr a, int amount);
Expr widening_shift_right(Expr a, Expr amount);
Expr widening_shift_right(Expr a, int amount);

// `a` has twice the width of `b`.
Expr widen_right_add(Expr a, Expr b);
Expr widen_right_sub(Expr a, Expr b);
Expr widen_right_mul(Expr a, Expr b);

// The nearest value to the exact result.
Expr saturating_add(Expr a, Expr b);
Expr saturating_sub(Expr a, Expr b);

// Half of the exact result, rounded down unless the name says otherwise.
Expr halving_add(Expr a, Expr b);
Expr halving_sub(Expr a, Expr b);
Expr rounding_halving_add(Expr a, Expr b);

// A shift to the right rounds to the nearest, and ties up.
Expr rounding_shift_left(Expr a, Expr amount);
Expr rounding_shift_left(Expr a, int amount);
Expr rounding_shift_right(Expr a, Expr amount);
Expr rounding_shift_right(Expr a, int amount);

// The exact product, shifted right and then saturated. An Expr amount is unsigned.
Expr mul_shift_right(Expr a, Expr b, Expr amount);
Expr mul_shift_right(Expr a, Expr b, int amount);
Expr rounding_mul_shift_right(Expr a, Expr b, Expr amount);
Expr rounding_mul_shift_right(Expr a, Expr b, int amount);

/// Goes from `from` to `to` as the weight goes from 0 to 1, or to the greatest value of its
/// unsigned type. An integer result is rounded to the nearest.
Expr lerp(Expr from, Expr to, Expr weight);

// Division by a UInt(8), in which 0 stands for 256.
Expr fast_integer_divide(Expr numerator, Expr denominator);
Expr fast_integer_divide_round_to_zero(Expr numerator, Expr denominator);
Expr fast_integer_modulo(Expr numerator, Expr denominator);

Expr popcount(Expr x);
Expr count_leading_zeros(Expr x);
Expr count_trailing_zeros(Expr x);

/// The bits of `x` from position `lowest` up, as a value of the type. Those beyond its ends are 0.
Expr extract_bits(Type type, Expr x, const Expr& lowest);
template <typename T>
Expr extract_bits(Expr x, const Expr& lowest) {
  return extract_bits(type_of<T>(), Internal::relayed(x), lowest);
}

/// One wider value, whose least significant part is the first.
Expr concat_bits(const std::vector<Expr>& parts, Internal::CallSite site = {});

} // namespace sylvite
