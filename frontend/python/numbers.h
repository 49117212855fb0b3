// Converts Python's and NumPy's numbers to literals, and to and from the elements of buffers.
#pragma once

#include "frontend/python/conversions.h"

#include <cstdint>

namespace sylvite::python {

bool is_number(nb::handle object);

/// The number as a bool, as the first of int32, int64 and uint64 that holds it, or as a float64.
Expr exact_literal_of(nb::handle number);

/// The same, except that a float is a float32, with a RuntimeWarning if that rounds it.
Expr literal_of(nb::handle number);

/// A value of that type, in the low bytes. An integer type must hold the number exactly. `name`
/// is that of the Param or the Buffer that it is for.
uint64_t bits_of(nb::handle number, Type type, const std::string& name);

/// A bool, an int or a float.
nb::object number_at(const void* address, Type type);

/// Calls `visit` with a zero of the C++ type that holds that type.
template <typename Visit>
auto visit_type(Type type, Visit visit) {
  if (type == Bool()) return visit(bool());
  if (type == Int(8)) return visit(int8_t());
  if (type == Int(16)) return visit(int16_t());
  if (type == Int(32)) return visit(int32_t());
  if (type == Int(64)) return visit(int64_t());
  if (type == UInt(8)) return visit(uint8_t());
  if (type == UInt(16)) return visit(uint16_t());
  if (type == UInt(32)) return visit(uint32_t());
  if (type == UInt(64) || type == Handle()) return visit(uint64_t());
  if (type == Float(16)) return visit(float16_t());
  if (type == BFloat(16)) return visit(bfloat16_t());
  if (type == Float(32)) return visit(float());
  if (type == Float(64)) return visit(double());
  throw CompileError("no Python number has the type " + to_string(type));
}

} // namespace sylvite::python
