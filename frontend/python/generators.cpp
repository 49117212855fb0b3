// Offers the generators of sylvite/_generator.py to the command line and the JIT of C++ ones.
#include "frontend/python/bindings.h"

#include <sylvite/abstract_generator.h>

#include <nanobind/stl/map.h>
#include <nanobind/stl/pair.h>

namespace sylvite::python {
namespace {

/// Takes the GIL for the work. Sylvite's own errors name their line, and so lose their traceback.
auto in_python(const auto& work) {
  const nb::gil_scoped_acquire gil;
  try {
    return work();
  } catch (const nb::python_error& error) {
    if (!error.matches(nb::module_::import_("sylvite").attr("HalideError"))) throw;
    throw CompileError(nb::str(error.value()).c_str());
  }
}

/// The library calls it without the GIL.
class PythonGenerator : public AbstractGenerator {
public:
  PythonGenerator(nb::object generator, GeneratorContext context)
      : generator_(std::move(generator)), context_(std::move(context)) {}
  PythonGenerator(const PythonGenerator&) = delete;
  PythonGenerator& operator=(const PythonGenerator&) = delete;
  ~PythonGenerator() override {
    const nb::gil_scoped_acquire gil;
    generator_.reset();
  }

  GeneratorContext context() const override { return context_; }
  void set_generatorparam_value(const std::string& name, const std::string& value) override {
    call<void>("_set_value", name, value);
  }
  GeneratorDescription describe() override {
    call<void>("_configure");
    return {lines_about("parameters"), lines_about("inputs"), lines_about("outputs")};
  }
  Pipeline build_pipeline() override { return call<Pipeline>("_build_pipeline"); }
  std::vector<Argument> input_arguments() override {
    return call<std::vector<Argument>>("_input_arguments");
  }

private:
  template <typename Result>
  Result call(const char* method, const auto&... arguments) {
    return in_python([&] { return nb::cast<Result>(generator_.attr(method)(arguments...)); });
  }

  std::vector<GeneratorDescription::Line> lines_about(const std::string& part) {
    using Pairs = std::vector<std::pair<std::string, std::string>>;
    std::vector<GeneratorDescription::Line> lines;
    for (const auto& [item, detail] : call<Pairs>("_describe", part))
      lines.push_back({item, detail});
    return lines;
  }

  nb::object generator_;
  GeneratorContext context_;
};

using Create = nb::typed<nb::callable, Any(std::string, GeneratorContext)>;

int run_command_line(const std::vector<std::string>& words, const std::vector<std::string>& names,
                     const Create& create) {
  std::vector<const char*> argv;
  for (const std::string& word : words) argv.push_back(word.c_str());
  GeneratorFactories factories;
  for (const std::string& name : names) {
    factories[name] = [&](const GeneratorContext& context) {
      return in_python([&] {
        return std::make_unique<PythonGenerator>(create(name, GeneratorContext(context)), context);
      });
    };
  }
  const WithoutGil released;
  return generate_filter_main(static_cast<int>(argv.size()), argv.data(), factories);
}

Callable compile_generator(nb::object generator, const GeneratorContext& context) {
  PythonGenerator adapter(std::move(generator), context);
  const WithoutGil released;
  return adapter.compile_to_callable();
}

} // namespace

void bind_generators(nb::module_& module) {
  nb::class_<GeneratorContext>(module, "_GeneratorContext")
      .def(nb::init<const Target&, AutoschedulerParams>(), "target"_a,
           "autoscheduler_params"_a.sig("...") = AutoschedulerParams())
      .def("target", &GeneratorContext::target)
      .def("autoscheduler_params", &GeneratorContext::autoscheduler_params)
      .def("__repr__",
           [](const GeneratorContext& c) { return repr("GeneratorContext ", c.target()); });

  module.def("_run_command_line", run_command_line).def("_compile_generator", compile_generator);
}

} // namespace sylvite::python
