// Binds the enums, Type and Target.
#include "frontend/python/bindings.h"

#include <source_location>
#include <string_view>

namespace sylvite::python {
namespace {

/// Compilers end it with `[Value = sylvite::Partition::Never]`, or with `[Value = (Enum)7]`.
template <auto Value>
const char* signature_with() {
  return std::source_location::current().function_name();
}

/// Empty if no enumerator has the value.
std::string enumerator_in(std::string_view signature) {
  const std::string_view value = signature.substr(signature.rfind("= ") + 2);
  if (value.starts_with('(')) return {};
  const std::string_view name = value.substr(value.rfind(':') + 1);
  return std::string(name.substr(0, name.size() - 1));
}

/// Binds the enumerators below `Limit` under their C++ names, so that none can be forgotten.
template <typename Enum, int Limit = 32>
nb::enum_<Enum> bind_enum(nb::module_& module, const char* name, const std::string& prefix = {}) {
  const auto signatures = []<int... N>(std::integer_sequence<int, N...>) {
    return std::vector{signature_with<static_cast<Enum>(N)>()...};
  }(std::make_integer_sequence<int, Limit>());
  nb::enum_<Enum> result(module, name);
  for (int n = 0; n < Limit; ++n) {
    const std::string enumerator = enumerator_in(signatures[n]);
    if (!enumerator.empty()) result.value((prefix + enumerator).c_str(), static_cast<Enum>(n));
  }
  return result.def("__int__", [](Enum value) { return static_cast<int>(value); });
}

/// Anything of another class is unequal.
template <typename T>
void bind_equality(nb::class_<T>& type) {
  type.def(
      "__eq__",
      [](const T& a, nb::handle b) {
        const T* const other = instance_of<T>(b);
        return other && a == *other;
      },
      "other"_a.none());
}

std::string name_of(const Type& type) {
  return type.is_handle() ? "handle" + std::to_string(type.bits()) : to_string(type);
}

void bind_type(nb::module_& module) {
  nb::class_<Type> type(module, "Type", "A kind of number, its width and its number of lanes.");
  bind_equality(type);
  type.def(nb::init<>())
      .def(nb::init<halide_type_code_t, int, int>(), "code"_a, "bits"_a, "lanes"_a)
      .def("code", &Type::code)
      .def("bits", &Type::bits)
      .def("lanes", &Type::lanes)
      .def("bytes", &Type::bytes)
      .def("with_code", &Type::with_code, "code"_a)
      .def("with_bits", &Type::with_bits, "bits"_a)
      .def("with_lanes", &Type::with_lanes, "lanes"_a)
      .def("element_of", &Type::element_of)
      .def("widen", &Type::widen)
      .def("narrow", &Type::narrow)
      .def("is_bool", &Type::is_bool)
      .def("is_int", &Type::is_int)
      .def("is_uint", &Type::is_uint)
      .def("is_float", &Type::is_float)
      .def("is_bfloat", &Type::is_bfloat)
      .def("is_handle", &Type::is_handle)
      .def("is_scalar", &Type::is_scalar)
      .def("is_vector", &Type::is_vector)
      .def("max", &Type::max)
      .def("min", &Type::min)
      .def(
          "can_represent", [](Type t, Type other) { return t.can_represent(other); }, "other"_a)
      .def(
          "is_max", [](Type t, int64_t value) { return t.is_max(value); }, "value"_a)
      .def(
          "is_max", [](Type t, uint64_t value) { return t.is_max(value); }, "value"_a)
      .def(
          "is_min", [](Type t, int64_t value) { return t.is_min(value); }, "value"_a)
      .def(
          "same_handle_type", [](Type, Type) { return true; }, "other"_a,
          "True, since all pointers have one type.")
      .def("__hash__", [](Type t) { return halide_type_t(t).as_u32(); })
      .def("__str__", name_of)
      .def("__repr__", [](Type t) { return repr("Type ", name_of(t)); });

  module.def("Int", Int, "bits"_a, "lanes"_a = 1)
      .def("UInt", UInt, "bits"_a, "lanes"_a = 1)
      .def("Float", Float, "bits"_a, "lanes"_a = 1)
      .def("BFloat", BFloat, "bits"_a, "lanes"_a = 1)
      .def("Bool", Bool, "lanes"_a = 1)
      .def("Handle", [](int lanes) { return Handle(lanes); }, "lanes"_a = 1);
}

void bind_target(nb::module_& module) {
  using Features = std::vector<Target::Feature>;
  nb::class_<Target> target(module, "Target", "The machine that code is compiled for.");
  bind_equality(target);
  target.def(nb::init<>())
      .def(nb::init<const std::string&>(), "name"_a)
      .def(nb::init<Target::OS, Target::Arch, int, Features>(), "os"_a, "arch"_a, "bits"_a,
           "features"_a = nb::tuple())
      .def(nb::init<Target::OS, Target::Arch, int, Target::Processor, Features>(), "os"_a, "arch"_a,
           "bits"_a, "processor_tune"_a, "features"_a = nb::tuple())
      .def_rw("os", &Target::os)
      .def_rw("arch", &Target::arch)
      .def_rw("bits", &Target::bits)
      .def_rw("vector_bits", &Target::vector_bits)
      .def_rw("processor_tune", &Target::processor_tune)
      .def("has_feature", &Target::has_feature, "feature"_a)
      .def("features_any_of", &Target::features_any_of, "features"_a)
      .def("features_all_of", &Target::features_all_of, "features"_a)
      .def("set_feature", &Target::set_feature, "f"_a, "value"_a = true)
      .def("set_features", &Target::set_features, "features"_a, "value"_a = true)
      .def("with_feature", &Target::with_feature, "feature"_a)
      .def("without_feature", &Target::without_feature, "feature"_a)
      .def(
          "natural_vector_size",
          [](const Target& t, Type type) { return t.natural_vector_size(type); }, "type"_a)
      .def("supported", &Target::supported)
      .def("has_unknowns", &Target::has_unknowns)
      .def("has_gpu_feature", &Target::has_gpu_feature)
      .def("supports_type", &Target::supports_type, "type"_a,
           "device"_a.sig("...") = DeviceAPI::None)
      .def("supports_device_api", &Target::supports_device_api, "device"_a)
      .def("has_large_buffers", &Target::has_large_buffers)
      .def("maximum_buffer_size", &Target::maximum_buffer_size)
      .def_static("validate_target_string", &Target::validate_target_string, "name"_a)
      .def("to_string", &Target::to_string)
      .def("__str__", &Target::to_string)
      .def("__repr__", [](const Target& t) { return repr("Target ", t.to_string()); });

  module.def("get_host_target", get_host_target)
      .def("get_target_from_environment", get_target_from_environment)
      .def("get_jit_target_from_environment", get_jit_target_from_environment)
      .def("target_feature_for_device_api", target_feature_for_device_api, "device"_a)
      .def("host_supports_target_device", host_supports_target_device, "target"_a);
}

} // namespace

void bind_enums(nb::module_& module) {
  bind_enum<Argument::Kind, Argument::OutputBuffer + 1>(module, "ArgumentKind");
  bind_enum<DeviceAPI>(module, "DeviceAPI");
  bind_enum<LinkageType>(module, "LinkageType");
  bind_enum<LoopAlignStrategy>(module, "LoopAlignStrategy");
  bind_enum<MemoryType>(module, "MemoryType");
  bind_enum<NameMangling>(module, "NameMangling");
  bind_enum<OutputFileType>(module, "OutputFileType");
  bind_enum<Partition>(module, "Partition");
  bind_enum<PrefetchBoundStrategy>(module, "PrefetchBoundStrategy");
  bind_enum<StmtOutputFormat, HTML + 1>(module, "StmtOutputFormat");
  bind_enum<TailStrategy>(module, "TailStrategy");
  bind_enum<Target::Arch, Target::RISCV + 1>(module, "TargetArch");
  bind_enum<Target::Feature, Target::FeatureEnd + 1>(module, "TargetFeature")
      .value("HVX", Target::HVX);
  bind_enum<Target::OS, Target::WebAssemblyRuntime + 1>(module, "TargetOS")
      .value("wasmrt", Target::WebAssemblyRuntime);
  bind_enum<Target::Processor, Target::ZnVer5 + 1>(module, "TargetProcessorTune", "Tune")
      .value("TuneGeneric", Target::ProcessorGeneric);
  nb::enum_<halide_type_code_t>(module, "TypeCode")
      .value("Int", Type::Int)
      .value("UInt", Type::UInt)
      .value("Float", Type::Float)
      .value("Handle", Type::Handle)
      .value("BFloat", Type::BFloat);
}

void bind_types(nb::module_& module) {
  bind_type(module);
  bind_target(module);
}

} // namespace sylvite::python
