#include "frontend/expressions/coercion.h"

#include <sylvite/fixed_point.h>
#include <sylvite/maths.h>
#include <sylvite/operators.h>

#include <bit>

namespace sylvite {

using namespace frontend;
using Internal::cast_to;

namespace {

Type widened(const Expr& e, std::string_view function) {
  require_number(e, function);
  if (e.type().bits() < 64) return e.type().is_bfloat() ? Float(32) : e.type().widen();
  refuse(site_of(e), format("`{}` cannot widen {}", function, quote_typed(e)),
         "no type has more than 64 bits; narrow the operands first");
}

Expr widening(Op op, const Expr& x, const Expr& y) {
  const std::string_view name = ir::info(op).name;
  const auto [a, b] = match_types(x, y, name);
  const Type wide = widened(a, name);
  if (wide.is_float() || a.type().is_bool()) {
    const Op plain = op == Op::WideningAdd ? Op::Add : op == Op::WideningSub ? Op::Sub : Op::Mul;
    const Type type = op == Op::WideningSub && wide.is_uint() ? Int(8) : wide;
    return operation(plain, type, cast_to(type, a), cast_to(type, b));
  }
  if (op != Op::WideningMul) {
    return operation(op, op == Op::WideningSub ? wide.with_code(Type::Int) : wide, a, b);
  }
  const auto [left, right] = match_bits(x, y, name);
  return operation(op, wide, left, right);
}

Expr same_type(Op op, const Expr& x, const Expr& y) {
  const auto [a, b] = match_types(x, y, ir::info(op).name);
  require_integer(a, ir::info(op).name);
  return operation(op, a.type(), a, b);
}

Expr widen_right(Internal::Operator op, const Expr& a, const Expr& b, std::string_view function) {
  require_number(a, function);
  if (widened(b, function) != a.type()) {
    refuse(first_site({a, b}),
           format("`{}` needs a first operand twice as wide as the second, not {} and {}", function,
                  quote_typed(a), quote_typed(b)));
  }
  return Internal::apply_operator(op, a, b);
}

/// The amount of a shift, with the width of the value.
Expr amount_for(const Expr& value, int amount, std::string_view function) {
  require_integer(value, function);
  const Type type = value.type().with_code(amount < 0 ? Type::Int : Type::UInt);
  return exact_literal(type, amount, site_of(value));
}

Expr shifted_product(Op op, const Expr& x, const Expr& y, const Expr& amount) {
  const std::string_view name = ir::info(op).name;
  require_integer(amount, name);
  auto [a, b] = match_bits(x, y, name);
  if (amount.type().is_uint()) {
    a = match_bits(a, amount, name).a;
    b = match_bits(b, amount, name).a;
  }
  const Type wide = widened(a, name);
  if (amount.type().is_int() && as_integer(amount).value_or(-1) < 0) {
    refuse(site_of(x), format("`{}` needs an unsigned shift, not {}", name, quote_typed(amount)));
  }
  const Expr shift = cast_to(UInt(a.type().bits()), amount);
  if (a.type() == b.type()) return operation(op, a.type(), a, b, shift);
  const Op scale = op == Op::MulShiftRight ? Op::Shr : Op::RoundingShiftRight;
  const Expr product = widening(Op::WideningMul, a, b);
  return Internal::saturate_to(Int(a.type().bits()), operation(scale, product.type(), product,
                                                               cast_to(UInt(wide.bits()), shift)));
}

/// `n` divided by the greatest number of `bits` bits, to the nearest. `n` is at most its square.
Expr divide_by_all_ones(const Expr& n, int bits) {
  const Expr biased = n + literal(n.type(), ir::Integer{1} << (bits - 1));
  return (biased + (biased >> bits)) >> bits;
}

Expr lerp_unsigned(const Expr& from, const Expr& to, const Expr& weight) {
  const Type type = from.type();
  // Repeating a narrow weight's bits scales it exactly. A wide one is truncated, as in Halide.
  const uint64_t one = (uint64_t{1} << type.bits()) - 1;
  const uint64_t whole = UINT64_MAX >> (64 - weight.type().bits());
  const Expr share = whole <= one ? cast(type, weight) * literal(type, one / whole)
                                  : cast(type, weight / literal(weight.type(), whole / one));
  const Expr total = widening_mul(from, ~share) + widening_mul(to, share);
  return cast(type, divide_by_all_ones(total, type.bits()));
}

Expr lerp_integers(const Expr& from, const Expr& to, const Expr& weight) {
  const Type type = from.type();
  const Type natural = UInt(type.bits());
  if (weight.type().is_float()) {
    // As in Halide, the weight is first truncated to the width of the values.
    const Type real = Float(type.bits() > 16 || weight.type().bits() == 64 ? 64 : 32);
    const Expr greatest = cast(real, natural.max());
    return lerp_integers(from, to, cast(natural, cast(real, weight) * greatest));
  }
  if (type.is_uint()) return lerp_unsigned(from, to, weight);
  const Expr sign = literal(natural, ir::Integer{1} << (type.bits() - 1));
  return cast(type,
              lerp_unsigned(cast(natural, from) ^ sign, cast(natural, to) ^ sign, weight) ^ sign);
}

Expr lerp_matched(const Expr& from, const Expr& to, const Expr& weight) {
  const Type type = from.type();
  if (weight.type().is_bool()) return select(weight, to, from);
  if (type.is_bool()) return lerp_matched(cast<float>(from), cast<float>(to), weight) > 0.5f;
  if (!type.is_float()) return lerp_integers(from, to, weight);
  const Type real = Float(std::max(type.bits(), 32));
  Expr share = cast(real, weight);
  if (weight.type().is_uint()) share /= cast(real, weight.type().max());
  share = cast(type, share);
  return from * (1 - share) + to * share;
}

Expr divisor_for(const Expr& numerator, const Expr& denominator, std::string_view function) {
  require_integer(numerator, function);
  require_number(denominator, function);
  // As in Halide, 0 stands for 256.
  if (const auto byte = lossless_cast(UInt(8), denominator)) return cast<int16_t>(*byte - 1) + 1;
  refuse(site_of(numerator),
         format("`{}` divides by a uint8, not {}", function, quote_typed(denominator)));
}

Expr divide_by_byte(Expr (*divide)(Expr, Expr), const Expr& numerator, const Expr& denominator,
                    std::string_view function) {
  const Expr divisor = divisor_for(numerator, denominator, function);
  const Type type = numerator.type();
  const Type working = type.with_bits(std::max(type.bits(), 16));
  return at_line_of(numerator,
                    cast(type, divide(cast(working, numerator), cast(working, divisor))));
}

Expr count_bits(Op op, const Expr& x) {
  require_integer(x, ir::info(op).name);
  return operation(op, x.type(), x);
}

} // namespace

Expr widening_add(Expr a, Expr b) {
  return widening(Op::WideningAdd, a, b);
}

Expr widening_sub(Expr a, Expr b) {
  return widening(Op::WideningSub, a, b);
}

Expr widening_mul(Expr a, Expr b) {
  return widening(Op::WideningMul, a, b);
}

Expr widening_shift_left(Expr a, Expr amount) {
  const auto [value, shift] = match_bits(a, amount, "widening_shift_left");
  return cast_to(widened(value, "widening_shift_left"), value) << shift;
}

Expr widening_shift_left(Expr a, int amount) {
  return widening_shift_left(relayed(a), amount_for(a, amount, "widening_shift_left"));
}

Expr widening_shift_right(Expr a, Expr amount) {
  const auto [value, shift] = match_bits(a, amount, "widening_shift_right");
  return cast_to(widened(value, "widening_shift_right"), value) >> shift;
}

Expr widening_shift_right(Expr a, int amount) {
  return widening_shift_right(relayed(a), amount_for(a, amount, "widening_shift_right"));
}

Expr widen_right_add(Expr a, Expr b) {
  return widen_right(Internal::Operator::Add, a, b, "widen_right_add");
}

Expr widen_right_sub(Expr a, Expr b) {
  return widen_right(Internal::Operator::Sub, a, b, "widen_right_sub");
}

Expr widen_right_mul(Expr a, Expr b) {
  return widen_right(Internal::Operator::Mul, a, b, "widen_right_mul");
}

Expr saturating_add(Expr a, Expr b) {
  return same_type(Op::SaturatingAdd, a, b);
}

Expr saturating_sub(Expr a, Expr b) {
  return same_type(Op::SaturatingSub, a, b);
}

Expr halving_add(Expr a, Expr b) {
  return same_type(Op::HalvingAdd, a, b);
}

Expr halving_sub(Expr a, Expr b) {
  return same_type(Op::HalvingSub, a, b);
}

Expr rounding_halving_add(Expr a, Expr b) {
  return same_type(Op::RoundingHalvingAdd, a, b);
}

Expr rounding_shift_left(Expr a, Expr amount) {
  const auto [value, shift] = match_bits(a, amount, "rounding_shift_left");
  if (shift.type().is_uint()) return operation(Op::Shl, value.type(), value, shift);
  return operation(Op::RoundingShiftRight, value.type(), value, -shift);
}

Expr rounding_shift_left(Expr a, int amount) {
  return rounding_shift_left(relayed(a), amount_for(a, amount, "rounding_shift_left"));
}

Expr rounding_shift_right(Expr a, Expr amount) {
  const auto [value, shift] = match_bits(a, amount, "rounding_shift_right");
  return operation(Op::RoundingShiftRight, value.type(), value, shift);
}

Expr rounding_shift_right(Expr a, int amount) {
  return rounding_shift_right(relayed(a), amount_for(a, amount, "rounding_shift_right"));
}

Expr mul_shift_right(Expr a, Expr b, Expr amount) {
  return shifted_product(Op::MulShiftRight, a, b, amount);
}

Expr mul_shift_right(Expr a, Expr b, int amount) {
  return shifted_product(Op::MulShiftRight, a, b, amount);
}

Expr rounding_mul_shift_right(Expr a, Expr b, Expr amount) {
  return shifted_product(Op::RoundingMulShiftRight, a, b, amount);
}

Expr rounding_mul_shift_right(Expr a, Expr b, int amount) {
  return shifted_product(Op::RoundingMulShiftRight, a, b, amount);
}

Expr lerp(Expr from, Expr to, Expr weight) {
  for (const Expr* operand : {&from, &to, &weight}) require_number(*operand, "lerp");
  const SourceLocation site = first_site({from, to, weight});
  if (from.type().is_int() && as_literal(from)) from = cast_to(to.type(), from);
  if (to.type().is_int() && as_literal(to)) to = cast_to(from.type(), to);
  if (from.type() != to.type()) {
    refuse(site, format("cannot lerp between {} and {}", quote_typed(from), quote_typed(to)),
           "cast one of them, so that they have one type");
  }
  if (weight.type().is_int()) {
    refuse(site, format("the weight of `lerp` is {}", quote_typed(weight)),
           "make it a float or an unsigned integer");
  }
  if (const ir::Scalar* share = as_literal(weight);
      share && weight.type().is_float() && !from.type().is_float() &&
      !(share->floating >= 0 && share->floating <= 1)) {
    refuse(site, format("the weight of `lerp` is {}", quote(weight)),
           "between integers, keep it from 0 to 1");
  }
  if (!from.type().is_float() && from.type().bits() == 64) {
    refuse(site, "`lerp` of 64-bit integers is not supported", "cast the operands to double");
  }
  return {lerp_matched(from, to, weight), site};
}

Expr fast_integer_divide(Expr numerator, Expr denominator) {
  return divide_by_byte(operator/, numerator, denominator, "fast_integer_divide");
}

Expr fast_integer_divide_round_to_zero(Expr numerator, Expr denominator) {
  return divide_by_byte(div_round_to_zero, numerator, denominator,
                        "fast_integer_divide_round_to_zero");
}

Expr fast_integer_modulo(Expr numerator, Expr denominator) {
  return divide_by_byte(operator%, numerator, denominator, "fast_integer_modulo");
}

Expr popcount(Expr x) {
  return count_bits(Op::Popcount, x);
}

Expr count_leading_zeros(Expr x) {
  return count_bits(Op::CountLeadingZeros, x);
}

Expr count_trailing_zeros(Expr x) {
  return count_bits(Op::CountTrailingZeros, x);
}

Expr extract_bits(Type type, Expr x, const Expr& lowest) {
  require_number(x, "extract_bits");
  require_integer(at_line_of(x, lowest), "extract_bits");
  const int bits = std::max(type.bits(), x.type().bits());
  const Expr source = cast(UInt(bits), reinterpret(UInt(x.type().bits()), x));
  const Expr amount = clamp(saturating_cast<int>(lowest), -bits, bits);
  const Expr shifted = source >> cast(Int(bits), clamp(amount, 1 - bits, bits - 1));
  const Expr field = select(abs(amount) < bits, shifted, 0);
  return at_line_of(x, reinterpret(type, cast(UInt(type.bits()), field)));
}

Expr concat_bits(const std::vector<Expr>& parts, Internal::CallSite site) {
  for (const Expr& part : parts) require_number(Expr(part, site), "concat_bits");
  const auto differs = [&](const Expr& part) { return part.type() != parts[0].type(); };
  if (!std::has_single_bit(parts.size()) || std::any_of(parts.begin(), parts.end(), differs) ||
      parts[0].type().is_bool() || parts[0].type().bits() * parts.size() > 64) {
    refuse(site, "`concat_bits` needs values of one type that make up 8, 16, 32 or 64 bits");
  }
  const int bits = parts[0].type().bits();
  const Type whole = UInt(bits * static_cast<int>(parts.size()));
  Expr result = literal(whole, 0);
  for (int position = 0; const Expr& part : parts) {
    result = result | cast(whole, reinterpret(UInt(bits), part)) << position;
    position += bits;
  }
  return {reinterpret(parts[0].type().with_bits(whole.bits()), result), site};
}

} // namespace sylvite
