#include "frontend/python/conversions.h"

#include "frontend/python/arrays.h"
#include "frontend/python/numbers.h"

#include <algorithm>

namespace sylvite::python {
namespace {

using FromOperand =
    FromInstances<Expr, Expr, Var, RVar, RDom, Param<>, FuncRef, FuncTupleElementRef>;
using FromImage = FromInstances<ExternFuncArgument, Func, OutputImageParam, Buffer<>>;

bool is_list_of_values(nb::handle object, bool loosely) {
  if (!nb::isinstance<nb::tuple>(object) && !nb::isinstance<nb::list>(object)) return false;
  return std::all_of(object.begin(), object.end(),
                     [&](nb::handle item) { return Conversion<Expr>::accepts(item, loosely); });
}

} // namespace

bool is_sequence(nb::handle object) {
  return PySequence_Check(object.ptr()) && !nb::inst_check(object) &&
         !nb::isinstance<nb::str>(object) && !nb::isinstance<nb::bytes>(object);
}

bool Conversion<Expr>::accepts(nb::handle object, bool loosely) {
  // A number prefers an overload that takes it as it is.
  return instance_of<Operand>(object) || (loosely && (object.is_none() || is_number(object)));
}

Expr Conversion<Expr>::convert(nb::handle object) {
  if (object.is_none()) return {};
  if (is_number(object)) return literal_of(object);
  // The library explains why its Func has no one value.
  if (const auto* pending = instance_of<Accumulation>(object)) return pending->target;
  return FromOperand::convert(object);
}

bool Conversion<Tuple>::accepts(nb::handle object, bool loosely) {
  return instance_of<FuncRef>(object) || is_list_of_values(object, loosely);
}

Tuple Conversion<Tuple>::convert(nb::handle object) {
  if (const auto* call = instance_of<FuncRef>(object)) return *call;
  return Tuple(nb::cast<std::vector<Expr>>(object));
}

bool Conversion<Range>::accepts(nb::handle object, bool loosely) {
  return is_list_of_values(object, loosely) && nb::len(object) == 2;
}

Range Conversion<Range>::convert(nb::handle object) {
  const auto ends = nb::cast<std::vector<Expr>>(object);
  return {ends[0], ends[1]};
}

bool Conversion<Coordinates>::accepts(nb::handle object, bool loosely) {
  return Conversion<Expr>::accepts(object, loosely) || is_list_of_values(object, loosely);
}

Coordinates Conversion<Coordinates>::convert(nb::handle object) {
  if (is_sequence(object)) return {nb::cast<std::vector<Expr>>(object)};
  return {{Conversion<Expr>::convert(object)}};
}

bool Conversion<Path>::accepts(nb::handle object, bool) {
  return nb::isinstance<nb::str>(object) || nb::hasattr(object, "__fspath__");
}

Path Conversion<Path>::convert(nb::handle object) {
  PyObject* encoded = nullptr;
  if (!PyUnicode_FSConverter(object.ptr(), static_cast<void*>(&encoded))) throw nb::python_error();
  return {nb::steal<nb::bytes>(encoded).c_str()};
}

bool Conversion<Buffer<>>::accepts(nb::handle object, bool) {
  return is_array(object);
}

Buffer<> Conversion<Buffer<>>::convert(nb::handle object) {
  return view_of_array(object);
}

bool Conversion<ExternFuncArgument>::accepts(nb::handle object, bool loosely) {
  return FromImage::accepts(object, loosely) || Conversion<Expr>::accepts(object, loosely);
}

ExternFuncArgument Conversion<ExternFuncArgument>::convert(nb::handle object) {
  if (FromImage::accepts(object, true)) return FromImage::convert(object);
  return Conversion<Expr>::convert(object);
}

} // namespace sylvite::python
