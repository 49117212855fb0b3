#include "frontend/python/numbers.h"

#include <cmath>
#include <cstring>
#include <optional>
#include <string_view>

namespace sylvite::python {
namespace {

bool is_bool(nb::handle number) {
  return PyBool_Check(number.ptr()) ||
         std::string_view(Py_TYPE(number.ptr())->tp_name).starts_with("numpy.bool");
}

bool is_integer(nb::handle number) {
  return PyIndex_Check(number.ptr()) || is_bool(number);
}

double as_double(nb::handle number) {
  return static_cast<double>(nb::float_(number));
}

[[noreturn]] void refuse_number(nb::handle number, const std::string& place) {
  throw CompileError("the value " + std::string(nb::repr(number).c_str()) + " does not fit " +
                     place);
}

template <typename T>
std::optional<T> value_of(nb::handle number) {
  if (!is_number(number)) return std::nullopt;
  if constexpr (std::is_integral_v<T>) {
    std::conditional_t<std::is_same_v<T, bool>, uint8_t, T> value{};
    const bool is_whole = is_integer(number) || std::fmod(as_double(number), 1) == 0;
    const bool fits = is_whole && nb::try_cast(nb::int_(number), value);
    return fits && value == static_cast<T>(value) ? std::optional<T>(value) : std::nullopt;
  } else {
    return static_cast<T>(as_double(number));
  }
}

} // namespace

bool is_number(nb::handle object) {
  if (PyLong_Check(object.ptr()) || PyFloat_Check(object.ptr())) return true;
  // NumPy's arrays offer `float` as its scalars do.
  const PyNumberMethods* const methods = Py_TYPE(object.ptr())->tp_as_number;
  return methods && methods->nb_float && !PySequence_Check(object.ptr()) &&
         !PyComplex_Check(object.ptr());
}

Expr exact_literal_of(nb::handle number) {
  if (is_bool(number)) return cast(Bool(), Expr(as_double(number) != 0));
  if (!is_integer(number)) return Expr(as_double(number));
  const nb::int_ integer(number);
  if (int32_t value = 0; nb::try_cast(integer, value)) return value;
  if (int64_t value = 0; nb::try_cast(integer, value)) return Expr(value);
  if (uint64_t value = 0; nb::try_cast(integer, value)) return Expr(value);
  refuse_number(number, "64 bits");
}

Expr literal_of(nb::handle number) {
  if (is_integer(number)) return exact_literal_of(number);
  const double value = as_double(number);
  const auto rounded = static_cast<float>(value);
  if (rounded != value && !std::isnan(value) &&
      PyErr_WarnFormat(PyExc_RuntimeWarning, caller_level(),
                       "%S is rounded to a float32; write `f32(%S)` to say so, or `f64(%S)`",
                       number.ptr(), number.ptr(), number.ptr()) != 0) {
    throw nb::python_error();
  }
  return rounded;
}

uint64_t bits_of(nb::handle number, Type type, const std::string& name) {
  if (type.is_handle() && number.is_none()) return 0;
  return visit_type(type, [&]<typename T>(T) {
    const std::optional<T> value = value_of<T>(number);
    if (!value) refuse_number(number, "`" + name + "`, which has type " + to_string(type));
    uint64_t bits = 0;
    std::memcpy(&bits, &*value, sizeof(T));
    return bits;
  });
}

nb::object number_at(const void* address, Type type) {
  return visit_type(type, [&]<typename T>(T) {
    const T value = *static_cast<const T*>(address);
    return nb::cast(static_cast<std::conditional_t<std::is_integral_v<T>, T, double>>(value));
  });
}

} // namespace sylvite::python
