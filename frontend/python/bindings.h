// The parts of the module `sylvite._core`, and the helpers that they are written with.
#pragma once

#include "frontend/python/conversions.h"

#include <initializer_list>
#include <sstream>
#include <string>
#include <tuple>
#include <utility>

namespace sylvite::python {

using namespace nb::literals;
using Internal::CallSite;

// In the order in which they run: a class comes before its subclasses and its use as a default.
void bind_errors(nb::module_& module);
void bind_enums(nb::module_& module);
void bind_types(nb::module_& module);
void bind_expressions(nb::module_& module);
void bind_operations(nb::module_& module);
void bind_buffers(nb::module_& module);
void bind_parameters(nb::module_& module);
void bind_pipelines(nb::module_& module);
void bind_funcs(nb::module_& module);
void bind_serialization(nb::module_& module);
void bind_generators(nb::module_& module);

// Parts of `bind_pipelines`.
void bind_autoscheduler(nb::module_& module);
void bind_ahead_of_time(nb::module_& module, nb::class_<Internal::Compilable>& type);

/// For a method that returns its own object.
inline constexpr auto chained = nb::rv_policy::reference;

/// A Python tuple of elements of one type.
template <typename T>
using TupleOf = nb::typed<nb::tuple, T, nb::ellipsis>;

template <typename T>
TupleOf<T> tuple_of(const std::vector<T>& values) {
  return nb::tuple(nb::cast(values));
}

/// A result whose type a type checker cannot know, such as an element of a Buffer.
struct Any : nb::object {
  static constexpr auto Name = nb::detail::const_name("typing.Any"); // NOLINT(*-identifier-naming)
  using nb::object::object;
  Any(nb::object value) : nb::object(std::move(value)) {}
};

std::string text_of(const auto&... parts) {
  std::ostringstream text;
  (text << ... << parts);
  return text.str();
}

/// Scripts compare reprs, so they are spelled as Halide's are.
std::string repr(const auto&... parts) {
  return text_of("<halide.", parts..., '>');
}

/// Binds methods that portable scripts mention for other devices. Each raises "not supported".
void bind_unsupported(nb::handle type, std::initializer_list<const char*> names);

/// Binds `in_` for a Func or an ImageParam.
template <typename Class, typename Self = typename Class::Type>
void bind_wrappers(Class& type) {
  type.def("in_", [](Self& f) { return f.in(); })
      .def(
          "in_", [](Self& f, const Func& consumer) { return f.in(consumer); }, "f"_a)
      .def(
          "in_", [](Self& f, const std::vector<Func>& consumers) { return f.in(consumers); },
          "fs"_a);
  // Python would otherwise iterate by calling it at 0, 1, 2 and so on for ever.
  type.attr("__iter__") = nb::none();
}

namespace detail {

template <typename Self, typename Result, typename... Parameters>
auto without_last(auto method) {
  return [method]<size_t... I>(std::index_sequence<I...>) {
    using List = std::tuple<Parameters...>;
    return [method](Self& self, std::tuple_element_t<I, List>... arguments) -> Result {
      return (self.*method)(arguments..., CallSite());
    };
  }(std::make_index_sequence<sizeof...(Parameters) - 1>());
}

} // namespace detail

/// A method whose last parameter is its CallSite, without that parameter.
template <typename Self = void, typename Class, typename Result, typename... Parameters>
auto sited(Result (Class::*method)(Parameters...)) {
  using Object = std::conditional_t<std::is_void_v<Self>, Class, Self>;
  return detail::without_last<Object, Result, Parameters...>(method);
}
template <typename Class, typename Result, typename... Parameters>
auto sited(Result (Class::*method)(Parameters...) const) {
  return detail::without_last<const Class, Result, Parameters...>(method);
}

} // namespace sylvite::python
