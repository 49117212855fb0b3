// What a target's features mean.
#include <sylvite/target.h>

#include "codegen/target_support.h"
#include "ir/core/diagnostic.h"

#include <algorithm>
#include <initializer_list>
#include <utility>

namespace sylvite {
namespace {

using enum Target::Feature;

/// A feature, and one that it brings. A feature's rows come after every row that brings it.
constexpr std::pair<Target::Feature, Target::Feature> implications[] = {
    {AVX10_1, AVX512_SapphireRapids},
    {AVX512_SapphireRapids, AVX512_Zen4},
    {AVX512_SapphireRapids, AVXVNNI},
    {AVX512_Zen5, AVX512_Zen4},
    {AVX512_Zen5, AVXVNNI},
    {AVX512_Zen4, AVX512_Cannonlake},
    {AVX512_Cannonlake, AVX512_Skylake},
    {AVX512_Skylake, AVX512},
    {AVX512_KNL, AVX512},
    {AVX512, AVX2},
    {AVXVNNI, AVX2},
    {AVX2, FMA},
    {AVX2, F16C},
    {FMA, AVX},
    {FMA4, AVX},
    {F16C, AVX},
    {AVX, SSE41},
    {SVE2, ARMDotProd},
    {SVE2, ARMFp16},
    {SVE, ARMFp16},
    {ARMv89a, ARMv88a},
    {ARMv88a, ARMv87a},
    {ARMv87a, ARMv86a},
    {ARMv86a, ARMv85a},
    {ARMv85a, ARMv84a},
    {ARMv84a, ARMv83a},
    {ARMv84a, ARMDotProd},
    {ARMv83a, ARMv82a},
    {ARMv82a, ARMv81a},
    {ARMv81a, ARMv8a},
};

constexpr std::pair<DeviceAPI, Target::Feature> devices[] = {
    {DeviceAPI::CUDA, CUDA},     {DeviceAPI::D3D12Compute, D3D12Compute},
    {DeviceAPI::Hexagon, HVX},   {DeviceAPI::HexagonDma, HexagonDma},
    {DeviceAPI::Metal, Metal},   {DeviceAPI::OpenCL, OpenCL},
    {DeviceAPI::Vulkan, Vulkan}, {DeviceAPI::WebGPU, WebGPU},
};

/// These ask for something of the generated code that the back end does not do.
constexpr Target::Feature unsupported_features[] = {
    ASAN, MSAN, TSAN, SanitizerCoverage, EmbedBitcode, LLVMLargeCodeModel, NoNEON, SoftFloatABI};

bool is_supported_machine(const Target& target) {
  return (target.arch == Target::X86 || target.arch == Target::ARM) && target.bits == 64 &&
         target.os == Target::Linux && target.get_required_device_api() == DeviceAPI::None;
}

/// The version of the first feature that the target has, among those from `first` on.
int first_version(const Target& target, Target::Feature first, std::initializer_list<int> versions,
                  int otherwise) {
  int feature = first;
  for (const int version : versions)
    if (target.has_feature(static_cast<Target::Feature>(feature++))) return version;
  return otherwise;
}

/// Before AVX2, and in the first AVX-512, integers lag a generation behind floats.
int x86_vector_bytes(const Target& target, const Type& type) {
  if (target.has_feature(type.is_float() ? AVX512 : AVX512_Skylake)) return 64;
  if (target.has_feature(type.is_float() ? AVX : AVX2)) return 32;
  return 16;
}

} // namespace

Target::Target(OS system, Arch architecture, int address_bits, const std::vector<Feature>& features)
    : Target(system, architecture, address_bits, ProcessorGeneric, features) {}

Target::Target(OS system, Arch architecture, int address_bits, Processor tune,
               const std::vector<Feature>& features, int scalable_vector_bits)
    : os(system), arch(architecture), bits(address_bits), vector_bits(scalable_vector_bits),
      processor_tune(tune) {
  set_features(features);
}

bool Target::features_any_of(const std::vector<Feature>& features) const {
  return std::ranges::any_of(features, [&](Feature feature) { return has_feature(feature); });
}

bool Target::features_all_of(const std::vector<Feature>& features) const {
  return std::ranges::all_of(features, [&](Feature feature) { return has_feature(feature); });
}

void Target::set_feature(Feature feature, bool value) {
  if (feature != FeatureEnd) features_.set(feature, value);
}

void Target::set_features(const std::vector<Feature>& features, bool value) {
  for (const Feature feature : features) set_feature(feature, value);
}

Target Target::with_feature(Feature feature) const {
  Target result = *this;
  result.set_feature(feature);
  return result;
}

Target Target::without_feature(Feature feature) const {
  Target result = *this;
  result.set_feature(feature, false);
  return result;
}

Target Target::with_implied_features() const {
  Target result = *this;
  for (const auto& [feature, implied] : implications)
    if (result.has_feature(feature)) result.set_feature(implied);
  return result;
}

bool Target::get_runtime_compatible_target(const Target& other, Target& result) const {
  if (arch != other.arch || bits != other.bits || os != other.os) return false;
  Target common(os, arch, bits, processor_tune);
  for (int index = 0; index < FeatureEnd; ++index) {
    const auto feature = static_cast<Feature>(index);
    const bool is_instruction_set = SSE41 <= feature && feature < CUDA;
    common.set_feature(feature, is_instruction_set ? features_[index] && other.features_[index]
                                                   : features_[index] || other.features_[index]);
  }
  // Each version of ARMv8 includes those before it.
  const int version = std::min(get_arm_v8_lower_bound(), other.get_arm_v8_lower_bound());
  if (version >= 0) common.set_feature(static_cast<Feature>(ARMv8a + version % 10));
  result = common;
  return true;
}

int Target::natural_vector_size(const Type& type) const {
  if (has_unknowns())
    ir::fail({.message = "the target `" + to_string() + "` has no natural vector size",
              .help = "give it an architecture, a number of bits and an operating system"});
  int bytes = 16;
  if (arch == X86) bytes = x86_vector_bytes(with_implied_features(), type);
  if (arch == Hexagon && has_feature(HVX)) bytes = 128;
  if (vector_bits != 0 && features_any_of({SVE, SVE2, RVV})) bytes = vector_bits / 8;
  return bytes / std::max(type.bytes(), 1);
}

bool Target::supported() const {
  return is_supported_machine(*this) &&
         !features_any_of({std::begin(unsupported_features), std::end(unsupported_features)});
}

void codegen::require_support(const Target& target, SourceLocation site) {
  if (!is_supported_machine(target)) {
    ir::fail({.location = site,
              .message = "the target `" + target.to_string() + "` is not supported",
              .help = "compile for x86-64-linux or arm-64-linux, with no GPU or accelerator"});
  }
  for (const Target::Feature feature : unsupported_features) {
    if (!target.has_feature(feature)) continue;
    ir::fail(
        {site, "the target feature `" + Target::feature_to_name(feature) + "` is not supported"});
  }
}

bool Target::has_gpu_feature() const {
  return features_any_of({CUDA, OpenCL, Metal, D3D12Compute, Vulkan, WebGPU});
}

bool Target::supports_type(const Type& type, DeviceAPI device) const {
  const bool lacks_doubles = features_any_of({Metal, D3D12Compute, WebGPU}) ||
                             (has_feature(OpenCL) && !has_feature(CLDoubles));
  if (lacks_doubles && device == DeviceAPI::None && type.element_of() == Float(64)) return false;
  return device == DeviceAPI::None || device == DeviceAPI::Host;
}

bool Target::supports_device_api(DeviceAPI device) const {
  if (device == DeviceAPI::None || device == DeviceAPI::Host) return true;
  if (device == DeviceAPI::Default_GPU) return has_gpu_feature();
  return has_feature(target_feature_for_device_api(device));
}

DeviceAPI Target::get_required_device_api() const {
  for (const auto& [device, feature] : devices)
    if (has_feature(feature)) return device;
  return DeviceAPI::None;
}

int Target::get_cuda_capability_lower_bound() const {
  if (!has_feature(CUDA)) return -1;
  return first_version(*this, CUDACapability30, {30, 32, 35, 50, 61, 70, 75, 80, 86}, 20);
}

int Target::get_vulkan_capability_lower_bound() const {
  return has_feature(Vulkan) ? first_version(*this, VulkanV10, {10, 12, 13}, 10) : -1;
}

int Target::get_arm_v8_lower_bound() const {
  return first_version(*this, ARMv8a, {80, 81, 82, 83, 84, 85, 86, 87, 88, 89}, -1);
}

Target::Feature target_feature_for_device_api(DeviceAPI device) {
  for (const auto& [candidate, feature] : devices)
    if (candidate == device) return feature;
  return FeatureEnd;
}

bool host_supports_target_device(const Target& target) {
  return target.get_required_device_api() == DeviceAPI::None;
}

} // namespace sylvite
