// Binds what compiles a pipeline just in time and runs it. All of it lets go of the GIL.
#include "frontend/python/arrays.h"
#include "frontend/python/bindings.h"
#include "frontend/python/numbers.h"

#include <algorithm>
#include <cstring>
#include <exception>

namespace sylvite::python {
namespace {

using Internal::Compilable;
using Sizes = const std::vector<int>&;

/// Sends the text of `print` and of traces to `sys.stdout`, from whichever thread makes it.
class PrintingContext : public JITUserContext {
public:
  /// Calls `work(context)` without the GIL, and then raises any error that printing met.
  static void run(const auto& work) {
    PrintingContext context;
    context.handlers.custom_print = print;
    {
      const WithoutGil released;
      work(&context);
    }
    if (context.error_) std::rethrow_exception(context.error_);
  }

private:
  static void print(JITUserContext* context, const char* text) {
    const nb::gil_scoped_acquire gil;
    std::exception_ptr& error = static_cast<PrintingContext*>(context)->error_;
    const nb::object stream = nb::borrow(PySys_GetObject("stdout"));
    if (error || !stream || stream.is_none()) return;
    try {
      stream.attr("write")(nb::steal(PyUnicode_DecodeUTF8(text, std::strlen(text), "replace")));
    } catch (const nb::python_error&) {
      error = std::current_exception();
    }
  }

  std::exception_ptr error_; ///< The GIL guards it.
};

/// One Buffer, or a tuple if the pipeline has several values.
Any realize_new(Compilable& pipeline, Sizes sizes, const Target& target) {
  std::vector<Buffer<>> buffers;
  PrintingContext::run([&](JITUserContext* context) {
    const Realization result = pipeline.realize(context, sizes, target);
    for (size_t i = 0; i < result.size(); ++i) buffers.push_back(result[i]);
  });
  return buffers.size() == 1 ? nb::cast(buffers[0]) : nb::object(tuple_of(buffers));
}

void realize_into(Compilable& pipeline, const std::vector<Buffer<>>& outputs,
                  const Target& target) {
  for (const Buffer<>& output : outputs) require_writable(output, "be an output");
  PrintingContext::run(
      [&](JITUserContext* context) { pipeline.realize(context, Realization(outputs), target); });
}

void bind_compilable(nb::module_& module) {
  using Output = const Buffer<>&;
  using Outputs = const std::vector<Buffer<>>&;
  using Arguments = const std::vector<Argument>&;
  const auto target = "target"_a.sig("...") = Target();
  const nb::call_guard<WithoutGil> released;
  nb::class_<Compilable> type(module, "Compilable", "What a Func and a Pipeline have in common.");
  type.def(
          "realize", [](Compilable& p, Output dst, const Target& t) { realize_into(p, {dst}, t); },
          "dst"_a, target)
      .def(
          "realize", realize_new, "sizes"_a = nb::tuple(), target,
          "Computes from the origin to these sizes. The result is a Buffer, or a tuple of several.")
      .def("realize", realize_into, "dst"_a, target)
      .def(
          "infer_input_bounds",
          [](Compilable& p, Output dst, const Target& t) {
            const WithoutGil released;
            p.infer_input_bounds(dst, t);
          },
          "dst"_a, target)
      .def(
          "infer_input_bounds",
          [](Compilable& p, Sizes sizes, const Target& t) { p.infer_input_bounds(sizes, t); },
          "dst"_a, target, released)
      .def(
          "infer_input_bounds",
          [](Compilable& p, Outputs dst, const Target& t) {
            p.infer_input_bounds(Realization(dst), t);
          },
          "dst"_a, target, released)
      .def("infer_arguments", sited(&Compilable::infer_arguments))
      .def("compile_jit", sited(&Compilable::compile_jit), target, released)
      .def(
          "compile_to_callable",
          [](Compilable& p, Arguments inputs, const Target& t) {
            return p.compile_to_callable(inputs, t);
          },
          "arguments"_a, target, released)
      .def("print_loop_nest", sited(&Compilable::print_loop_nest))
      .def("print_remarks", sited(&Compilable::print_remarks), target, released);
  bind_ahead_of_time(module, type);
}

void bind_pipeline(nb::module_& module) {
  bind_autoscheduler(module);
  // Those that drop the code wait for any thread that is compiling it, which may need the GIL.
  const nb::call_guard<WithoutGil> released;
  nb::class_<Pipeline, Compilable> type(module, "Pipeline", "Outputs that are computed together.");
  type.def(nb::init<>())
      .def(nb::init<const Func&>(), "output"_a)
      .def(nb::init<const std::vector<Func>&>(), "outputs"_a)
      .def("defined", &Pipeline::defined)
      .def("outputs", sited(&Pipeline::outputs))
      .def("get_func", sited(&Pipeline::get_func), "index"_a)
      .def("trace_pipeline", sited(&Pipeline::trace_pipeline), released)
      .def("invalidate_cache", &Pipeline::invalidate_cache, released)
      .def(
          "add_requirement",
          [](Pipeline& p, Expr condition, const nb::args& message) {
            std::vector<Expr> parts;
            for (const nb::handle part : message)
              parts.push_back(nb::cast<Expr>(nb::type<Expr>()(part)));
            const WithoutGil released;
            p.add_requirement(condition, parts);
          },
          "condition"_a, "message"_a)
      .def(
          "apply_autoscheduler",
          [](const Pipeline& p, const Target& target, const AutoschedulerParams& params) {
            return p.apply_autoscheduler(target, params);
          },
          "target"_a, "autoscheduler_params"_a, released)
      .def("__repr__", [](const Pipeline& p) {
        if (!p.defined()) return repr("Pipeline Pipeline()");
        std::string names;
        for (const Func& f : p.outputs()) names += (names.empty() ? "'" : ",'") + f.name() + "'";
        return repr("Pipeline [", names, "]");
      });
}

/// Scripts test for these words, so they are Halide's.
[[noreturn]] void refuse_call(const auto&... parts) {
  throw RuntimeError(text_of(parts...));
}

/// The value of each of the Callable's arguments.
std::vector<nb::handle> in_order(const std::vector<Argument>& wanted, const nb::args& positional,
                                 const nb::kwargs& named) {
  const size_t count = wanted.size();
  if (positional.size() > count || (positional.size() < count && named.empty())) {
    refuse_call("Expected ", positional.size() > count ? "at most " : "exactly ", count,
                " positional arguments, but saw ", positional.size(), ".");
  }
  std::vector<nb::handle> values(count);
  for (size_t i = 0; i < positional.size(); ++i) values[i] = positional[i];
  for (const auto [key, value] : named) {
    const auto name = nb::cast<std::string>(key);
    const auto found = std::ranges::find(wanted, name, &Argument::name);
    if (found == wanted.end()) refuse_call("Unknown argument '", name, "' specified via keyword.");
    if (std::exchange(values[found - wanted.begin()], value)) {
      refuse_call("Argument ", name, " specified multiple times.");
    }
  }
  for (size_t i = 0; i < count; ++i) {
    if (!values[i])
      refuse_call("Argument ", wanted[i].name,
                  " was not specified by either positional or keyword argument.");
  }
  return values;
}

Buffer<> buffer_for(const Argument& argument, nb::handle value) {
  if (!is_array(value)) {
    refuse_call("`", argument.name, "` needs a Buffer or an array. Object of type '",
                Py_TYPE(value.ptr())->tp_name, "' is not an instance of 'buffer'");
  }
  const auto* const own = instance_of<Buffer<>>(value);
  const Buffer<> buffer = own ? *own : view_of_array(value, argument.name);
  if (argument.is_output()) require_writable(buffer, "be an output");
  return buffer;
}

void call(const Callable& callable, const nb::args& positional, const nb::kwargs& named) {
  struct Held {
    uint64_t scalar;
    Buffer<> buffer;
  };
  const std::vector<Argument>& wanted = callable.arguments();
  const std::vector<nb::handle> values = in_order(wanted, positional, named);
  std::vector<Held> held(wanted.size());
  std::vector<const void*> addresses(1 + wanted.size());
  for (size_t i = 0; i < wanted.size(); ++i) {
    if (wanted[i].is_scalar()) {
      held[i].scalar = bits_of(values[i], wanted[i].type, wanted[i].name);
      addresses[1 + i] = &held[i].scalar;
    } else {
      held[i].buffer = buffer_for(wanted[i], values[i]);
      addresses[1 + i] = held[i].buffer.raw_buffer();
    }
  }
  PrintingContext::run([&](JITUserContext* context) {
    addresses[0] = static_cast<const void*>(&context);
    callable.call_argv_fast(addresses.size(), addresses.data());
  });
}

} // namespace

void bind_pipelines(nb::module_& module) {
  nb::class_<Callable>(module, "Callable",
                       "A compiled pipeline, which any number of threads may call at once.")
      .def("arguments", &Callable::arguments, "The inputs, then the outputs.")
      .def("__call__", call, "Takes the inputs and then the outputs, in order or by name.");
  bind_compilable(module);
  bind_pipeline(module);
}

} // namespace sylvite::python
