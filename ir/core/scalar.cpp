// How a Scalar is rounded, stored and written. evaluate.h declares these functions.
#include "ir/core/evaluate.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace sylvite::ir {
namespace {

using Unsigned = unsigned __int128;

constexpr int double_fraction_bits = 52;

constexpr uint64_t low_bits(int count) {
  return count == 64 ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

/// The layout of an IEEE 754 format narrower than a double.
struct NarrowFormat {
  int bits;
  int fraction_bits;

  explicit NarrowFormat(Type type)
      : bits(type.bits), fraction_bits(type.kind == Kind::BFloat ? 7
                                       : type.bits == 16         ? 10
                                                                 : 23) {}

  int exponent_bits() const { return bits - 1 - fraction_bits; }
  int bias() const { return (1 << (exponent_bits() - 1)) - 1; }
  uint64_t infinity() const { return low_bits(exponent_bits()) << fraction_bits; }
  /// The exponent of the last place of a number of this size.
  int last_place(double value) const {
    return std::max(std::ilogb(value), 1 - bias()) - fraction_bits;
  }

  double round(double value) const {
    if (value == 0 || !std::isfinite(value)) return value;
    const int place = last_place(value);
    const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -place)), place);
    return std::abs(rounded) < std::ldexp(2.0, bias()) ? rounded : std::copysign(INFINITY, value);
  }

  uint64_t encode(double value) const {
    const uint64_t sign = uint64_t{std::signbit(value)} << (bits - 1);
    if (value == 0) return sign;
    if (std::isinf(value)) return sign | infinity();
    if (std::isnan(value)) {
      const uint64_t payload = std::bit_cast<uint64_t>(value) & low_bits(double_fraction_bits);
      return sign | infinity() |
             std::max<uint64_t>(payload >> (double_fraction_bits - fraction_bits), 1);
    }
    // The leading bit of a normal number carries into the exponent field.
    const int place = last_place(value);
    const auto field = static_cast<uint64_t>(place + fraction_bits + bias() - 1);
    const auto significand = static_cast<uint64_t>(std::ldexp(std::abs(value), -place));
    return sign | ((field << fraction_bits) + significand);
  }

  double decode(uint64_t encoded) const {
    const double sign = ((encoded >> (bits - 1)) & 1) != 0 ? -1 : 1;
    const uint64_t fraction = encoded & low_bits(fraction_bits);
    if ((encoded & infinity()) == infinity()) {
      return std::bit_cast<double>(std::bit_cast<uint64_t>(sign * INFINITY) |
                                   fraction << (double_fraction_bits - fraction_bits));
    }
    const auto field = static_cast<int>((encoded & infinity()) >> fraction_bits);
    const uint64_t significand = fraction | uint64_t{field != 0} << fraction_bits;
    return sign * std::ldexp(static_cast<double>(significand),
                             std::max(field, 1) - bias() - fraction_bits);
  }
};

Unsigned magnitude(Integer value) {
  return value < 0 ? -static_cast<Unsigned>(value) : static_cast<Unsigned>(value);
}

/// A double that rounds to each narrower format as the integer itself does: its last bit records
/// whether any below it were lost.
double round_to_odd(Integer value) {
  Unsigned digits = magnitude(value);
  int exponent = 0;
  for (; digits >> (double_fraction_bits + 1) != 0; ++exponent) digits = digits >> 1 | (digits & 1);
  return std::ldexp(static_cast<double>(digits), exponent) * (value < 0 ? -1 : 1);
}

} // namespace

Scalar Scalar::of(Type type, Integer value) {
  if (type.is_floating()) {
    return of_float(type, type.bits == 64 ? static_cast<double>(value) : round_to_odd(value));
  }
  if (type.is_exact()) return {type.element(), value};
  const Integer low = static_cast<uint64_t>(value) & low_bits(type.bits);
  return {type.element(), low > type.max() ? low - (Integer{1} << type.bits) : low};
}

Scalar Scalar::of_float(Type type, double value) {
  if (type.is_floating()) {
    return {type.element(), 0, type.bits == 64 ? value : NarrowFormat(type).round(value)};
  }
  if (std::isnan(value)) return of(type, 0);
  if (value <= static_cast<double>(type.min())) return of(type, type.min());
  if (value >= static_cast<double>(type.max())) return of(type, type.max());
  return of(type, static_cast<Integer>(value));
}

Scalar Scalar::of_literal(Expr literal) {
  const Type type = literal.type().element();
  return type.is_floating() ? Scalar{type, 0, literal.floating()} : Scalar{type, literal.integer()};
}

Scalar Scalar::of_bits(Type type, uint64_t bits) {
  if (!type.is_floating()) return {type.element(), of(type.storage(), bits).integer};
  return {type.element(), 0,
          type.bits == 64 ? std::bit_cast<double>(bits) : NarrowFormat(type).decode(bits)};
}

uint64_t Scalar::bits() const {
  if (!type.is_floating()) return static_cast<uint64_t>(integer) & low_bits(type.bits);
  return type.bits == 64 ? std::bit_cast<uint64_t>(floating) : NarrowFormat(type).encode(floating);
}

bool operator==(const Scalar& a, const Scalar& b) {
  if (a.type != b.type) return false;
  if (!a.type.is_floating()) return a.integer == b.integer;
  return std::bit_cast<uint64_t>(a.floating) == std::bit_cast<uint64_t>(b.floating) ||
         (std::isnan(a.floating) && std::isnan(b.floating));
}

std::string to_string(Integer value) {
  return fmt::format("{}", value);
}

std::string to_string(const Scalar& value) {
  if (value.type.is_bool()) return value.integer != 0 ? "true" : "false";
  if (!value.type.is_floating()) return to_string(value.integer);
  if (std::isnan(value.floating)) return "nan";
  std::string text = value.type.bits == 64 ? fmt::format("{}", value.floating)
                                           : fmt::format("{}", static_cast<float>(value.floating));
  if (text.find_first_of(".ei") == std::string::npos) text += ".0";
  return text;
}

} // namespace sylvite::ir
