// The two 16-bit floating-point formats, as C++ values. This needs no library, and only C++17.
#pragma once

#include <sylvite/abi.h>

#include <cstdint>
#include <iosfwd>
#include <type_traits>

namespace sylvite {
namespace Internal {

/// An IEEE 754 number of 16 bits. Conversions and arithmetic round to nearest, ties to even.
template <int MantissaBits>
class ShortFloat {
public:
  static constexpr int mantissa_bits = MantissaBits;
  static constexpr uint16_t sign_mask = 0x8000;
  static constexpr uint16_t mantissa_mask = (1 << MantissaBits) - 1;
  static constexpr uint16_t exponent_mask = 0x7fff - mantissa_mask;

  ShortFloat() = default;
  template <typename Number, std::enable_if_t<std::is_arithmetic_v<Number>, bool> = true>
  explicit constexpr ShortFloat(Number value) : bits_(encode(static_cast<double>(value))) {}

  template <typename Number, std::enable_if_t<std::is_arithmetic_v<Number>, bool> = true>
  explicit constexpr operator Number() const {
    return static_cast<Number>(decode());
  }

#ifdef HALIDE_CPP_COMPILER_HAS_FLOAT16
  explicit constexpr ShortFloat(_Float16 value) : ShortFloat(static_cast<double>(value)) {}
  explicit constexpr operator _Float16() const { return static_cast<_Float16>(decode()); }
#endif

  static constexpr ShortFloat make_from_bits(uint16_t bits) {
    ShortFloat result;
    result.bits_ = bits;
    return result;
  }
  static constexpr ShortFloat make_zero() { return make_from_bits(0); }
  static constexpr ShortFloat make_negative_zero() { return -make_zero(); }
  static constexpr ShortFloat make_infinity() { return make_from_bits(exponent_mask); }
  static constexpr ShortFloat make_negative_infinity() { return -make_infinity(); }
  static constexpr ShortFloat make_nan() { return make_from_bits(exponent_mask | mantissa_mask); }

  constexpr uint16_t to_bits() const { return bits_; }
  constexpr bool is_nan() const { return magnitude() > exponent_mask; }
  constexpr bool is_infinity() const { return magnitude() == exponent_mask; }
  constexpr bool is_zero() const { return magnitude() == 0; }
  constexpr bool is_negative() const { return (bits_ & sign_mask) != 0; }

  // A double has over twice the precision, so rounding its result again gives the right one.
  constexpr ShortFloat operator-() const { return make_from_bits(bits_ ^ sign_mask); }
  constexpr ShortFloat operator+(ShortFloat b) const { return ShortFloat(decode() + b.decode()); }
  constexpr ShortFloat operator-(ShortFloat b) const { return ShortFloat(decode() - b.decode()); }
  constexpr ShortFloat operator*(ShortFloat b) const { return ShortFloat(decode() * b.decode()); }
  constexpr ShortFloat operator/(ShortFloat b) const { return ShortFloat(decode() / b.decode()); }
  constexpr ShortFloat& operator+=(ShortFloat b) { return *this = *this + b; }
  constexpr ShortFloat& operator-=(ShortFloat b) { return *this = *this - b; }
  constexpr ShortFloat& operator*=(ShortFloat b) { return *this = *this * b; }
  constexpr ShortFloat& operator/=(ShortFloat b) { return *this = *this / b; }
  constexpr bool operator==(ShortFloat b) const { return decode() == b.decode(); }
  constexpr bool operator!=(ShortFloat b) const { return decode() != b.decode(); }
  constexpr bool operator<(ShortFloat b) const { return decode() < b.decode(); }
  constexpr bool operator<=(ShortFloat b) const { return decode() <= b.decode(); }
  constexpr bool operator>(ShortFloat b) const { return decode() > b.decode(); }
  constexpr bool operator>=(ShortFloat b) const { return decode() >= b.decode(); }

private:
  static constexpr int bias = exponent_mask >> (MantissaBits + 1);
  static constexpr int double_bias = 1023;
  static constexpr int double_mantissa_bits = 52;

  static constexpr double power_of_two(int exponent) {
    return __builtin_bit_cast(double, static_cast<uint64_t>(exponent + double_bias)
                                          << double_mantissa_bits);
  }

  static constexpr uint16_t encode(double value) {
    const auto bits = __builtin_bit_cast(uint64_t, value);
    const int sign = static_cast<int>(bits >> 48) & sign_mask;
    if (__builtin_isnan(value)) return static_cast<uint16_t>(sign | exponent_mask | mantissa_mask);

    int exponent = static_cast<int>(bits << 1 >> (double_mantissa_bits + 1)) - double_bias;
    if (exponent > bias) return static_cast<uint16_t>(sign | exponent_mask);
    if (exponent < 1 - bias) exponent = 1 - bias; // Subnormals share the least exponent.

    // A carry out of the mantissa lands in the exponent, which is right even for infinity.
    const double units = (sign ? -value : value) * power_of_two(MantissaBits - exponent);
    int mantissa = static_cast<int>(units);
    const double rest = units - mantissa;
    if (rest > 0.5 || (rest == 0.5 && mantissa % 2 == 1)) ++mantissa;
    return static_cast<uint16_t>(sign | (((exponent + bias - 1) << MantissaBits) + mantissa));
  }

  constexpr double decode() const {
    if (is_nan()) return __builtin_nan("");
    const int field = magnitude() >> MantissaBits;
    const int exponent = field == 0 ? 1 : field;
    const int mantissa = magnitude() - ((exponent - 1) << MantissaBits);
    const double size =
        is_infinity() ? __builtin_inf() : mantissa * power_of_two(exponent - bias - MantissaBits);
    return is_negative() ? -size : size;
  }

  constexpr int magnitude() const { return bits_ & ~sign_mask; }

  uint16_t bits_ = 0;
};

template <typename Char, typename Traits, int MantissaBits>
std::basic_ostream<Char, Traits>& operator<<(std::basic_ostream<Char, Traits>& stream,
                                             ShortFloat<MantissaBits> value) {
  return stream << static_cast<float>(value);
}

template <>
struct AbiType<ShortFloat<10>> : AbiTypeIs<halide_type_float, 16> {};
template <>
struct AbiType<ShortFloat<7>> : AbiTypeIs<halide_type_bfloat, 16> {};

} // namespace Internal

// NOLINTBEGIN(readability-identifier-naming)
using float16_t = Internal::ShortFloat<10>;
using bfloat16_t = Internal::ShortFloat<7>; ///< The upper half of a float.
// NOLINTEND(readability-identifier-naming)

} // namespace sylvite
