#include <sylvite/type.h>

#include "ir/core/diagnostic.h"
#include "ir/core/type.h"

#include <fmt/core.h>

#include <cmath>
#include <ostream>

namespace sylvite {
namespace {

/// The least and the greatest value of an integer type.
ir::Integer least(Type type) {
  return type.is_int() ? -(ir::Integer{1} << (type.bits() - 1)) : 0;
}

ir::Integer greatest(Type type) {
  return (ir::Integer{1} << (type.bits() - type.is_int())) - 1;
}

/// The significant bits of a floating-point type.
int precision(Type type) {
  if (type.is_bfloat()) return 8;
  return type.bits() == 16 ? 11 : type.bits() == 32 ? 24 : 53;
}

double rounded_to(Type type, double value) {
  if (type.is_bfloat()) return static_cast<double>(bfloat16_t(value));
  if (type.bits() == 16) return static_cast<double>(float16_t(value));
  return type.bits() == 32 ? static_cast<float>(value) : value;
}

bool holds_integer(Type type, ir::Integer value) {
  if (type.is_int_or_uint()) return least(type) <= value && value <= greatest(type);
  if (!type.is_float()) return false;
  const double rounded = rounded_to(type, static_cast<double>(value));
  return std::isfinite(rounded) && static_cast<ir::Integer>(rounded) == value;
}

} // namespace

void Type::reject(int bits, int lanes) {
  ir::fail({.message = fmt::format("there is no type of {} bits and {} lanes", bits, lanes)});
}

bool Type::can_represent(Type other) const {
  if (*this == other) return true;
  if (lanes() != other.lanes() || is_handle() || other.is_handle()) return false;
  if (other.is_float()) return is_float() && bits() > other.bits();
  if (is_float()) return other.bits() - other.is_int() <= precision(*this);
  return least(*this) <= least(other) && greatest(other) <= greatest(*this);
}

bool Type::can_represent(double value) const {
  if (is_float()) return rounded_to(*this, value) == value;
  return std::trunc(value) == value && std::abs(value) <= 0x1p64 &&
         holds_integer(*this, static_cast<ir::Integer>(value));
}

bool Type::can_represent(int64_t value) const {
  return holds_integer(*this, value);
}

bool Type::can_represent(uint64_t value) const {
  return holds_integer(*this, value);
}

bool Type::is_max(int64_t value) const {
  return is_int_or_uint() && value == greatest(*this);
}

bool Type::is_max(uint64_t value) const {
  return is_int_or_uint() && value == greatest(*this);
}

bool Type::is_min(int64_t value) const {
  return is_int_or_uint() && value == least(*this);
}

bool Type::is_min(uint64_t value) const {
  return is_int_or_uint() && value == least(*this);
}

std::string to_string(const Type& type) {
  constexpr const char* codes[] = {"int", "uint", "float", "handle", "bfloat"};
  const std::string element =
      type.is_bool() ? "bool" : fmt::format("{}{}", codes[type.code()], type.bits());
  return type.lanes() > 1 ? fmt::format("{}x{}", element, type.lanes()) : element;
}

std::ostream& operator<<(std::ostream& stream, const Type& type) {
  if (!type.is_bool()) return stream << to_string(type);
  // Programs compare this text with Halide's.
  return stream << (type.is_vector() ? fmt::format("uint1x{}", type.lanes()) : "uint1");
}

} // namespace sylvite
