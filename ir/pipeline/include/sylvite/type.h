// The types of the values in a pipeline.
#pragma once

#include <sylvite/abi.h>
#include <sylvite/error.h>
#include <sylvite/float16.h>

#include <cstdint>
#include <iosfwd>
#include <string>

namespace sylvite {

class Expr;

// NOLINTBEGIN(readability-identifier-naming): the names are Halide's.

/// A kind of number, its width and its number of lanes. All pointers have the one type Handle().
class Type {
public:
  static constexpr halide_type_code_t Int = halide_type_int;
  static constexpr halide_type_code_t UInt = halide_type_uint;
  static constexpr halide_type_code_t Float = halide_type_float;
  static constexpr halide_type_code_t BFloat = halide_type_bfloat;
  static constexpr halide_type_code_t Handle = halide_type_handle;

  /// No type at all: it has no bits.
  constexpr Type() = default;
  constexpr Type(const halide_type_t& type) : type_(type) {}
  constexpr Type(halide_type_code_t code, int bits, int lanes)
      : type_(code, static_cast<uint8_t>(bits), static_cast<uint16_t>(lanes)) {
    if (bits != type_.bits || lanes != type_.lanes) reject(bits, lanes);
  }
  constexpr operator halide_type_t() const { return type_; }

  constexpr halide_type_code_t code() const { return type_.code; }
  constexpr int bits() const { return type_.bits; }
  constexpr int lanes() const { return type_.lanes; }
  /// The size of one lane in memory.
  constexpr int bytes() const { return type_.bytes(); }

  constexpr Type with_code(halide_type_code_t other) const { return {other, bits(), lanes()}; }
  constexpr Type with_bits(int count) const { return {code(), count, lanes()}; }
  constexpr Type with_lanes(int count) const { return {code(), bits(), count}; }
  constexpr Type element_of() const { return with_lanes(1); }
  constexpr Type widen() const { return with_bits(bits() == 1 ? 8 : bits() * 2); }
  constexpr Type narrow() const { return with_bits(bits() == 8 ? 1 : bits() / 2); }

  constexpr bool is_bool() const { return is_uint() && bits() == 1; }
  constexpr bool is_int() const { return code() == Int; }
  constexpr bool is_uint() const { return code() == UInt; } ///< True of Bool() too.
  constexpr bool is_int_or_uint() const { return is_int() || is_uint(); }
  constexpr bool is_float() const { return code() == Float || is_bfloat(); }
  constexpr bool is_bfloat() const { return code() == BFloat; }
  constexpr bool is_handle() const { return code() == Handle; }
  constexpr bool is_scalar() const { return lanes() == 1; }
  constexpr bool is_vector() const { return lanes() != 1; }

  /// Whether arithmetic wraps even on coordinates.
  constexpr bool can_overflow() const { return is_uint() || can_overflow_int(); }
  constexpr bool can_overflow_int() const { return is_int() && bits() <= 16; }

  /// Whether a cast to this type keeps every value of the other type, or that one value.
  bool can_represent(Type other) const;
  bool can_represent(double value) const;
  bool can_represent(int64_t value) const;
  bool can_represent(uint64_t value) const;

  bool is_max(int64_t value) const;
  bool is_max(uint64_t value) const;
  bool is_min(int64_t value) const;
  bool is_min(uint64_t value) const;

  /// The greatest and the least value.
  Expr max() const;
  Expr min() const;

  constexpr bool operator==(const Type& other) const { return type_ == other.type_; }
  constexpr bool operator==(const halide_type_t& other) const { return type_ == other; }
  constexpr bool operator<(const Type& other) const { return type_ < other.type_; }

private:
  [[noreturn]] static void reject(int bits, int lanes);

  halide_type_t type_{Handle, 0, 0};
};

// clang-format off
constexpr Type Int(int bits, int lanes = 1) { return {Type::Int, bits, lanes}; }
constexpr Type UInt(int bits, int lanes = 1) { return {Type::UInt, bits, lanes}; }
constexpr Type Float(int bits, int lanes = 1) { return {Type::Float, bits, lanes}; }
constexpr Type BFloat(int bits, int lanes = 1) { return {Type::BFloat, bits, lanes}; }
constexpr Type Bool(int lanes = 1) { return UInt(1, lanes); }
constexpr Type Handle(int lanes = 1) { return {Type::Handle, 64, lanes}; }
// clang-format on

// NOLINTEND(readability-identifier-naming)

template <typename T>
constexpr Type type_of() {
  return halide_type_of<T>();
}

/// As in `uint8`, `float32x4` or `bool`.
std::string to_string(const Type& type);
std::ostream& operator<<(std::ostream& stream, const Type& type);

} // namespace sylvite
