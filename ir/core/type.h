// The types of IR values. How arithmetic behaves at its limits is part of the type.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sylvite::ir {

/// Holds a value of any integer type, and the unbounded arithmetic of `fold` and guards.
using Integer = __int128;

enum class Kind : uint8_t {
  Bool,
  Int,    ///< Signed and wrapping.
  UInt,   ///< Unsigned and wrapping.
  Exact,  ///< A signed coordinate, assumed never to overflow. Proofs take it as unbounded.
  Float,  ///< IEEE 754.
  BFloat, ///< IEEE 754 behaviour, in the upper half of an f32.
  Real,   ///< Stored as a Float, but identities of the real numbers may be used on it.
  Handle, ///< An address.
};

struct Type {
  Kind kind = Kind::Bool;
  uint8_t bits = 1;
  uint16_t lanes = 1;

  /// In a rule, `lanes == first_symbolic_lanes + k` is a count known only when the rule matches:
  /// the wildcard `ck` for k below 10, and above that a count that the rule does not name.
  static constexpr int first_symbolic_lanes = 0xFF00;
  static constexpr int max_lanes = 4096;

  constexpr bool is_bool() const { return kind == Kind::Bool; }
  constexpr bool is_exact() const { return kind == Kind::Exact; }
  constexpr bool is_wrapping() const { return kind == Kind::Int || kind == Kind::UInt; }
  constexpr bool is_integer() const { return is_wrapping() || is_exact(); }
  constexpr bool is_signed_integer() const { return kind == Kind::Int || is_exact(); }
  constexpr bool is_floating() const {
    return kind == Kind::Float || kind == Kind::BFloat || kind == Kind::Real;
  }
  constexpr bool is_handle() const { return kind == Kind::Handle; }
  constexpr bool is_vector() const { return lanes != 1; }
  constexpr bool has_symbolic_lanes() const { return lanes >= first_symbolic_lanes; }

  /// The size of one lane in memory.
  constexpr int bytes() const { return (bits + 7) / 8; }

  constexpr Type element() const { return {kind, bits, 1}; }
  constexpr Type with_kind(Kind other) const { return {other, bits, lanes}; }
  constexpr Type with_bits(int count) const { return {kind, static_cast<uint8_t>(count), lanes}; }
  constexpr Type with_lanes(int count) const { return {kind, bits, static_cast<uint16_t>(count)}; }

  /// The type that has the same bits in memory and assumes nothing: Int for Exact, Float for Real.
  constexpr Type storage() const {
    return is_exact() ? with_kind(Kind::Int) : kind == Kind::Real ? with_kind(Kind::Float) : *this;
  }

  /// The ends of what a bool or an integer type can store.
  constexpr Integer min() const { return is_signed_integer() ? -(Integer{1} << (bits - 1)) : 0; }
  constexpr Integer max() const { return (Integer{1} << (bits - is_signed_integer())) - 1; }
  constexpr bool can_store(Integer value) const { return min() <= value && value <= max(); }

  friend constexpr bool operator==(Type, Type) = default;
};

namespace types {
inline constexpr Type boolean{Kind::Bool, 1};
inline constexpr Type i8{Kind::Int, 8}, i16{Kind::Int, 16}, i32{Kind::Int, 32}, i64{Kind::Int, 64};
inline constexpr Type u8{Kind::UInt, 8}, u16{Kind::UInt, 16};
inline constexpr Type u32{Kind::UInt, 32}, u64{Kind::UInt, 64};
inline constexpr Type exact{Kind::Exact, 32}, exact64{Kind::Exact, 64};
inline constexpr Type f16{Kind::Float, 16}, f32{Kind::Float, 32}, f64{Kind::Float, 64};
inline constexpr Type bf16{Kind::BFloat, 16};
inline constexpr Type real16{Kind::Real, 16}, real{Kind::Real, 32}, real64{Kind::Real, 64};
inline constexpr Type handle{Kind::Handle, 64};
} // namespace types

/// The name in the text form: `bool`, `u8`, `exact`, `real64`, or with lanes `i32x8`.
std::string to_string(Type type);
std::optional<Type> parse_type(std::string_view name);

} // namespace sylvite::ir
