// Which Python objects may stand for each of the library's types, as an int may for an Expr.
//
// nanobind's own implicit conversions discard the errors that they meet and do not show in type
// stubs. These only look at an argument while an overload is being chosen, and convert it
// afterwards, when a failure can be raised as it is.
#pragma once

#include "frontend/python/caller.h"

#include <sylvite/sylvite.h>

#include <nanobind/stl/string.h>

#include <optional>
#include <string>
#include <vector>

namespace sylvite::python {

namespace nb = nanobind;
using nb::detail::io_name;

/// The Python base of the classes that stand for an Expr, and so have its operators.
struct Operand {};

/// What is in the brackets of `f[x]` or `f[x, y]`.
struct Coordinates {
  std::vector<Expr> values;
};

/// The name of a file, from a str or an os.PathLike.
struct Path : std::string {};

/// `f[x] + e` where that is no Expr: `f` is not defined yet, or it has several values. It can only
/// be assigned to `f[x]`, as `f[x] += e` does.
struct Accumulation {
  FuncRef target;
  Internal::Operator op;
  Tuple operand;
};

/// Null unless the object is of that class.
template <typename T>
T* instance_of(nb::handle object) {
  static const auto type = reinterpret_cast<PyTypeObject*>(nb::type<T>().ptr());
  const bool is_one = PyObject_TypeCheck(object.ptr(), type) && nb::inst_ready(object);
  return is_one ? nb::inst_ptr<T>(object) : nullptr;
}

/// A tuple of the items of anything that has a length and an index, as a list, an array or a user's
/// class may. It is null for text, a FuncRef and everything else.
nb::object items_of(nb::handle object) noexcept;

/// `accepts` is asked about each overload twice, first with `loosely` false. `name` is what stubs
/// call a parameter and a result; sylvite/_aliases.py defines those for parameters.
template <typename T>
struct Conversion {};

template <typename T>
concept Convertible = requires { Conversion<T>::name; };

/// The conversions that C++ has from some bound classes.
template <typename T, typename... Sources>
struct FromInstances {
  static bool accepts(nb::handle object, bool) { return (instance_of<Sources>(object) || ...); }
  static T convert(nb::handle object) {
    std::optional<T> result;
    const auto attempt = [&](const auto* source) {
      if (source && !result) result.emplace([&]() -> T { return *source; }());
    };
    (attempt(instance_of<Sources>(object)), ...);
    if (!result) throw nb::type_error("the object is not initialized");
    return *result;
  }
};

template <>
struct Conversion<VarOrRVar> : FromInstances<VarOrRVar, Var, RVar, RDom> {
  static constexpr auto name = io_name("sylvite.LoopLike", "sylvite._core.VarOrRVar");
};
template <>
struct Conversion<RVar> : FromInstances<RVar, RDom> {
  static constexpr auto name = io_name("sylvite.RVarLike", "sylvite._core.RVar");
};
template <>
struct Conversion<Func> : FromInstances<Func, ImageParam> {
  static constexpr auto name = io_name("sylvite.FuncLike", "sylvite._core.Func");
};
template <>
struct Conversion<Stage> : FromInstances<Stage, Func> {
  static constexpr auto name = io_name("sylvite.StageLike", "sylvite._core.Stage");
};
template <>
struct Conversion<Argument>
    : FromInstances<Argument, Param<>, OutputImageParam, Parameter, Buffer<>> {
  static constexpr auto name = io_name("sylvite.ArgumentLike", "sylvite._core.Argument");
};

/// An Operand, a number, or None for an undefined Expr.
template <>
struct Conversion<Expr> {
  static constexpr auto name = io_name("sylvite.ExprLike", "sylvite._core.Expr");
  static bool accepts(nb::handle object, bool loosely);
  static Expr convert(nb::handle object);
};
template <>
struct Conversion<Tuple> {
  static constexpr auto name = io_name("sylvite.TupleLike", "sylvite._core.Tuple");
  static bool accepts(nb::handle object, bool loosely);
  static Tuple convert(nb::handle object);
};
template <>
struct Conversion<Range> {
  static constexpr auto name = io_name("sylvite.RangeLike", "sylvite._core.Range");
  static bool accepts(nb::handle object, bool loosely);
  static Range convert(nb::handle object);
};
template <>
struct Conversion<Coordinates> {
  static constexpr auto name = nb::detail::const_name("sylvite.Coordinates");
  static bool accepts(nb::handle object, bool loosely);
  static Coordinates convert(nb::handle object);
};
template <>
struct Conversion<Path> {
  static constexpr auto name = nb::detail::const_name("sylvite.PathLike");
  static bool accepts(nb::handle object, bool loosely);
  static Path convert(nb::handle object);
};
template <>
struct Conversion<Buffer<>> {
  static constexpr auto name = io_name("sylvite.BufferLike", "sylvite._core.Buffer");
  static bool accepts(nb::handle object, bool loosely);
  static Buffer<> convert(nb::handle object);
};
template <>
struct Conversion<ExternFuncArgument> {
  static constexpr auto name =
      io_name("sylvite.ExternArgumentLike", "sylvite._core.ExternFuncArgument");
  static bool accepts(nb::handle object, bool loosely);
  static ExternFuncArgument convert(nb::handle object);
};

} // namespace sylvite::python

// NOLINTBEGIN(readability-identifier-naming): the names are nanobind's.
namespace nanobind::detail {

template <sylvite::python::Convertible T>
struct type_caster<T> : type_caster_base<T> {
  using Base = type_caster_base<T>;
  using Conversion = sylvite::python::Conversion<T>;
  static constexpr auto Name = Conversion::name;

  bool from_python(handle object, uint32_t flags, cleanup_list* cleanup) noexcept {
    if (!object.is_none() && Base::from_python(object, flags, cleanup)) return true;
    source_ = borrow(object);
    return Conversion::accepts(object, flags & cast_flags::convert);
  }
  template <typename>
  static constexpr bool can_cast() {
    return true;
  }

  operator T*() {
    return source_ ? &converted_.emplace(Conversion::convert(source_)) : Base::operator T*();
  }
  operator T&() { return *operator T*(); }
  operator T&&() { return std::move(*operator T*()); }

private:
  object source_;
  std::optional<T> converted_;
};

/// The `self` of a constructor, which nanobind recognizes by its having the class's own name.
template <sylvite::python::Convertible T>
struct type_caster<pointer_and_handle<T>> {
  NB_TYPE_CASTER(pointer_and_handle<T>, const_name<T>())

  bool from_python(handle self, uint32_t flags, cleanup_list* cleanup) noexcept {
    type_caster_base<T> exact;
    if (!exact.from_python(self, flags, cleanup)) return false;
    value = {exact, self};
    return true;
  }
};

/// Unlike nanobind's, it converts the elements late too.
template <typename T>
struct type_caster<std::vector<T>> {
  using Value = std::vector<T>;
  using Element = make_caster<T>;
  template <typename>
  using Cast = Value;
  static constexpr auto Name = io_name("collections.abc.Sequence", "list") + const_name("[") +
                               Element::Name + const_name("]");

  bool from_python(handle sequence, uint32_t flags, cleanup_list* cleanup) noexcept {
    items_ = sylvite::python::items_of(sequence);
    if (!items_) return false;
    elements_ = std::vector<Element>(len(items_));
    for (size_t i = 0; Element& element : elements_) {
      const handle item = PyTuple_GET_ITEM(items_.ptr(), i++);
      if (!element.from_python(item, flags_for_local_caster<T>(flags), cleanup)) return false;
    }
    return true;
  }
  template <typename>
  static constexpr bool can_cast() {
    return true;
  }

  operator Value() {
    Value values;
    for (Element& element : elements_) values.push_back(element.operator cast_t<T>());
    return values;
  }

  static handle from_cpp(const Value& values, rv_policy, cleanup_list*) noexcept {
    try {
      list result;
      for (const T& value : values) result.append(nanobind::cast(value, rv_policy::copy));
      return result.release();
    } catch (const std::exception&) {
      return {};
    }
  }

private:
  object items_;
  std::vector<Element> elements_;
};

} // namespace nanobind::detail
// NOLINTEND(readability-identifier-naming)
