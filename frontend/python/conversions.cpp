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
  const nb::object items = items_of(object);
  return items && std::all_of(items.begin(), items.end(), [&](nb::handle item) {
           return Conversion<Expr>::accepts(item, loosely);
         });
}

} // namespace

nb::object items_of(nb::handle object) noexcept {
  if (!PySequence_Check(object.ptr()) || nb::inst_check(object) ||
      nb::isinstance<nb::str>(object) || nb::isinstance<nb::bytes>(object)) {
    return {};
  }
  // Iteration would not end where `__getitem__` raises no IndexError.
  const Py_ssize_t size = PySequence_Size(object.ptr());
  nb::object items = nb::steal(size < 0 ? nullptr : PyTuple_New(size));
  for (Py_ssize_t i = 0; items && i < size; ++i) {
    PyObject* const item = PySequence_GetItem(object.ptr(), i);
    PyTuple_SET_ITEM(items.ptr(), i, item);
    if (!item) items.reset();
  }
  if (!items) PyErr_Clear();
  return items;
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
  if (const nb::object items = items_of(object)) return {nb::cast<std::vector<Expr>>(items)};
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
