// The module's entry point, and its exceptions.
#include "frontend/python/bindings.h"

#include <string_view>
#include <utility>

namespace sylvite::python {
namespace {

/// The library words its help for C++.
std::string in_python_spelling(std::string message) {
  constexpr std::pair<std::string_view, std::string_view> spellings[] = {
      {"`cast<int>(", "`i32("},
      {"`cast<float>(", "`f32("},
      {"`f(x)", "`f[x]"},
      {"{{0, width}, {0, height}}", "[(0, width), (0, height)]"},
      {"set_stride(Expr())", "set_stride(None)"},
      {"`f(x, y)", "`f[x, y]"},
      {"(x, y) = ", "[x, y] = "},
      {".in()", ".in_()"},
      {"::", "."},
  };
  for (const auto& [cpp, python] : spellings) {
    size_t at = message.find("\n  help: ");
    while ((at = message.find(cpp, at)) != std::string::npos)
      message.replace(at, cpp.size(), python);
  }
  return message;
}

/// An error that names no line, as that of a running pipeline may, is given the current one.
std::string with_location(const std::string& message) {
  const std::string first_line = message.substr(0, message.find('\n'));
  if (first_line.find(": error: ") != std::string::npos || !caller_file()) return message;
  return caller_file() + (":" + std::to_string(caller_line())) +
         (message.starts_with("error: ") ? ": " : ": error: ") + message;
}

template <typename Exception>
nb::object bind_exception(nb::module_& module, const char* name, nb::handle base, const char* doc) {
  const std::string full_name = std::string("sylvite._core.") + name;
  const nb::handle type = PyErr_NewExceptionWithDoc(full_name.c_str(), doc, base.ptr(), nullptr);
  module.attr(name) = type;
  const auto translate = [](const std::exception_ptr& thrown, void* python_type) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Exception& error) {
      // Unlike PyErr_SetString, this takes text that is not UTF-8, as a path may be.
      PyErr_Format(static_cast<PyObject*>(python_type), "%s",
                   in_python_spelling(with_location(error.what())).c_str());
    }
  };
  nb::register_exception_translator(translate, type.ptr());
  return nb::borrow(type);
}

} // namespace

void bind_unsupported(nb::handle type, std::initializer_list<const char*> names) {
  for (const char* name : names) {
    const auto refuse = [name](nb::handle, const nb::args&, const nb::kwargs&) -> Any {
      throw CompileError("`" + std::string(name) +
                         "` is not supported: Sylvite compiles for CPUs only");
    };
    nb::cpp_function_def(refuse, nb::scope(type), nb::name(name), nb::is_method());
  }
}

void bind_errors(nb::module_& module) {
  const nb::object base = bind_exception<Error>(module, "HalideError", PyExc_Exception,
                                                "The base of Sylvite's exceptions.");
  bind_exception<CompileError>(module, "CompileError", base,
                               "A definition or a schedule is not valid.");
  bind_exception<RuntimeError>(module, "PipelineError", base, "A compiled pipeline failed.");
  bind_exception<InternalError>(module, "InternalError", base, "A fault in Sylvite itself.");
  module.def("_located", with_location, "message"_a, "The message, after the user's line.");
}

} // namespace sylvite::python

NB_MODULE(_core, module) {
  using namespace sylvite::python;
  // A script's globals are not all freed at exit, which is no leak worth reporting to its user.
  nanobind::set_leak_warnings(false);
  module.attr("__version__") = SYLVITE_VERSION;
  for (const auto bind :
       {bind_errors, bind_enums, bind_types, bind_expressions, bind_operations, bind_buffers,
        bind_parameters, bind_pipelines, bind_funcs, bind_serialization, bind_generators}) {
    bind(module);
  }
}
