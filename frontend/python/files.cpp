// Binds what writes a pipeline to files: compilation ahead of time, and serialization.
#include "frontend/python/bindings.h"

#include <sylvite/serialization.h>

#include <nanobind/stl/map.h>

namespace sylvite::python {
namespace {

using Internal::Compilable;
using Arguments = const std::vector<Argument>&;
using Text = const std::string&;
using Paths = nb::typed<nb::mapping, OutputFileType, Path>;
using Released = nb::call_guard<WithoutGil>;

Target or_default(const Target& target) {
  return target == Target() ? get_target_from_environment() : target;
}

std::map<OutputFileType, std::string> paths_of(const Paths& paths) {
  std::map<OutputFileType, std::string> result;
  for (const nb::handle type : paths) {
    const nb::object path = paths[type];
    if (!nb::isinstance<OutputFileType>(type)) throw nb::next_overload();
    result[nb::cast<OutputFileType>(type)] = Conversion<Path>::convert(path);
  }
  return result;
}

void bind_module(nb::module_& module) {
  nb::class_<Module>(module, "Module", "A pipeline that is lowered to loops, which `str` shows.")
      .def("name", &Module::name)
      .def("target", &Module::target)
      .def(
          "compile",
          [](const Module& m, const Paths& outputs) {
            const auto paths = paths_of(outputs);
            const WithoutGil released;
            m.compile(paths);
          },
          "outputs"_a)
      .def(
          "compile_to_buffer", [](const Module& m) { return Buffer<>(m.compile_to_buffer()); },
          Released())
      .def("remap_metadata_name", &Module::remap_metadata_name, "old"_a, "new"_a)
      .def("get_metadata_name_map", &Module::get_metadata_name_map)
      .def("__str__", [](const Module& m) { return text_of(m); })
      .def("__repr__", [](const Module& m) { return repr("Module '", m.name(), "'"); });

  module
      .def(
          "compile_standalone_runtime",
          [](const Path& path, const Target& t) { compile_standalone_runtime(path, t); },
          "filename"_a, "target"_a, Released())
      .def(
          "compile_standalone_runtime",
          [](const Paths& outputs, const Target& t) {
            return compile_standalone_runtime(paths_of(outputs), t);
          },
          "outputs"_a, "target"_a);
}

void bind_single_targets(nb::class_<Compilable>& type) {
  const auto target = "target"_a.sig("...") = Target();
  const auto code =
      [&](const char* name, const char* file,
          void (Compilable::*compile)(Text, Arguments, Text, const Target&, CallSite)) {
        type.def(
            name,
            [=](Compilable& p, const Path& path, Arguments inputs, Text function, const Target& t) {
              (p.*compile)(path, inputs, function, or_default(t), {});
            },
            nb::arg(file), "arguments"_a, "fn_name"_a = "", target, Released());
        type.def(
            name,
            [=](Compilable& p, const Path& path, Arguments inputs, const Target& t) {
              (p.*compile)(path, inputs, "", or_default(t), {});
            },
            nb::arg(file), "arguments"_a, "target"_a, Released());
      };
  code("compile_to_assembly", "filename", &Compilable::compile_to_assembly);
  code("compile_to_bitcode", "filename", &Compilable::compile_to_bitcode);
  code("compile_to_c", "filename", &Compilable::compile_to_c);
  code("compile_to_file", "filename_prefix", &Compilable::compile_to_file);
  code("compile_to_header", "filename", &Compilable::compile_to_header);
  code("compile_to_llvm_assembly", "filename", &Compilable::compile_to_llvm_assembly);
  code("compile_to_object", "filename", &Compilable::compile_to_object);
  code("compile_to_static_library", "filename_prefix", &Compilable::compile_to_static_library);

  for (const char* name : {"compile_to_lowered_stmt", "compile_to_conceptual_stmt"}) {
    type.def(
        name,
        [](Compilable& p, const Path& path, Arguments inputs, StmtOutputFormat format,
           const Target& t) { p.compile_to_lowered_stmt(path, inputs, format, or_default(t)); },
        "filename"_a, "arguments"_a, "fmt"_a = StmtOutputFormat::Text, target, Released());
  }
  type.def(
      "compile_to_module",
      [](Compilable& p, Arguments inputs, Text function, const Target& t, LinkageType linkage) {
        return p.compile_to_module(inputs, function, or_default(t), linkage);
      },
      "arguments"_a, "fn_name"_a = "", target, "linkage"_a = LinkageType::ExternalPlusMetadata,
      Released());
  type.def(
      "compile_to",
      [](Compilable& p, const Paths& outputs, Arguments inputs, Text function, const Target& t) {
        const auto paths = paths_of(outputs);
        const WithoutGil released;
        p.compile_to(paths, inputs, function, or_default(t));
      },
      "outputs"_a, "arguments"_a, "fn_name"_a, target);
}

void bind_multiple_targets(nb::class_<Compilable>& type) {
  using Targets = const std::vector<Target>&;
  type.def(
      "compile_to_multitarget_static_library",
      [](Compilable& p, const Path& prefix, Arguments inputs, Targets targets) {
        p.compile_to_multitarget_static_library(prefix, inputs, targets);
      },
      "filename_prefix"_a, "arguments"_a, "targets"_a, Released());
  type.def(
      "compile_to_multitarget_object_files",
      [](Compilable& p, const Path& prefix, Arguments inputs, Targets targets,
         const std::vector<std::string>& suffixes) {
        p.compile_to_multitarget_object_files(prefix, inputs, targets, suffixes);
      },
      "filename_prefix"_a, "arguments"_a, "targets"_a, "suffixes"_a, Released());
}

std::vector<uint8_t> data_of(const nb::bytes& bytes) {
  return {bytes.c_str(), bytes.c_str() + bytes.size()};
}

} // namespace

void bind_ahead_of_time(nb::module_& module, nb::class_<Compilable>& type) {
  bind_module(module);
  bind_single_targets(type);
  bind_multiple_targets(type);
}

void bind_serialization(nb::module_& module) {
  const auto user_params = "user_params"_a = nb::dict();
  module
      .def("_serialize",
           [](const Pipeline& pipeline) -> nb::typed<nb::tuple, nb::bytes, ParameterMap> {
             std::vector<uint8_t> data;
             ParameterMap parameters;
             serialize_pipeline(pipeline, data, parameters);
             return nb::make_tuple(nb::bytes(data.data(), data.size()), parameters);
           })
      .def("_serialize_to_file",
           [](const Pipeline& pipeline, const Path& path) {
             ParameterMap parameters;
             serialize_pipeline(pipeline, path, parameters);
             return parameters;
           })
      .def(
          "deserialize_pipeline",
          [](const nb::bytes& data, const ParameterMap& parameters) {
            return deserialize_pipeline(data_of(data), parameters);
          },
          "data"_a, user_params)
      .def(
          "deserialize_pipeline",
          [](const Path& path, const ParameterMap& parameters) {
            return deserialize_pipeline(path, parameters);
          },
          "filename"_a, user_params)
      .def(
          "deserialize_parameters",
          [](const nb::bytes& data) { return deserialize_parameters(data_of(data)); }, "data"_a)
      .def(
          "deserialize_parameters", [](const Path& path) { return deserialize_parameters(path); },
          "filename"_a);
}

} // namespace sylvite::python
