// The machine that code is compiled for, and the options that change that code.
#pragma once

#include <sylvite/type.h>

#include <bitset>
#include <cstdint>
#include <iosfwd>
#include <string>
#include <vector>

namespace sylvite {

// NOLINTBEGIN(readability-identifier-naming): the enumerators are spelled as Halide's are.

/// Where a loop runs. Sylvite compiles for the host alone, but portable programs name the others.
enum class DeviceAPI {
  None,
  Host,
  Default_GPU,
  CUDA,
  OpenCL,
  Metal,
  Hexagon,
  HexagonDma,
  D3D12Compute,
  Vulkan,
  WebGPU,
};

/// Any of Halide's targets can be described. Compiling for one that is not `supported()` fails.
struct Target {
  // clang-format off
  enum OS { OSUnknown, Linux, Windows, OSX, Android, IOS, QuRT, NoOS, Fuchsia, WebAssemblyRuntime };
  enum Arch { ArchUnknown, X86, ARM, Hexagon, POWERPC, WebAssembly, RISCV };
  enum Processor {
    ProcessorGeneric, K8, K8_SSE3, AMDFam10, BtVer1, BdVer1, BdVer2, BdVer3, BdVer4, BtVer2,
    ZnVer1, ZnVer2, ZnVer3, ZnVer4, ZnVer5,
  };
  enum Feature {
    // How code is generated, on any processor.
    JIT, Debug, EnableBacktraces, NoAsserts, NoBoundsQuery, UserContext, Profile, ProfileByTimer,
    NoRuntime, CPlusPlusMangling, LargeBuffers, StrictFloat, FuzzFloatStores, CheckUnsafePromises,
    TraceLoads, TraceStores, TraceRealizations, TracePipeline, ASAN, MSAN, TSAN, SanitizerCoverage,
    EmbedBitcode, EnableLLVMLoopOpt, LLVMLargeCodeModel, SoftFloatABI, Semihosting, Simulator,
    // x86.
    SSE41, AVX, AVX2, AVXVNNI, FMA, FMA4, F16C, AVX512, AVX512_KNL, AVX512_Skylake,
    AVX512_Cannonlake, AVX512_Zen4, AVX512_Zen5, AVX512_SapphireRapids, AVX10_1, X86APX,
    // ARM.
    ARMv7s, NoNEON, ARMDotProd, ARMFp16, SVE, SVE2, ARMv8a, ARMv81a, ARMv82a, ARMv83a, ARMv84a,
    ARMv85a, ARMv86a, ARMv87a, ARMv88a, ARMv89a,
    // Other processors.
    VSX, POWER_ARCH_2_07, RVV, WasmMvpOnly, WasmSimd128, WasmThreads, WasmBulkMemory,
    // GPUs and accelerators.
    CUDA, CUDACapability30, CUDACapability32, CUDACapability35, CUDACapability50, CUDACapability61,
    CUDACapability70, CUDACapability75, CUDACapability80, CUDACapability86, OpenCL, CLDoubles,
    CLHalf, CLAtomics64, EGL, Metal, D3D12Compute, WebGPU, SPIRV, Vulkan, VulkanInt8, VulkanInt16,
    VulkanInt64, VulkanFloat16, VulkanFloat64, VulkanV10, VulkanV12, VulkanV13, HexagonDma,
    HVX_128, HVX_v62, HVX_v65, HVX_v66, HVX_v68,
    FeatureEnd,
    HVX = HVX_128,
  };
  // clang-format on

  OS os = OSUnknown;
  Arch arch = ArchUnknown;
  int bits = 0;
  int vector_bits = 0; ///< The length of scalable vectors, or 0 if it is not known.
  Processor processor_tune = ProcessorGeneric;

  Target() = default;
  Target(OS system, Arch architecture, int address_bits, const std::vector<Feature>& features = {});
  Target(OS system, Arch architecture, int address_bits, Processor tune,
         const std::vector<Feature>& features = {}, int scalable_vector_bits = 0);

  /// Reads `arch-bits-os` or `host`, then any features, as in "arm-64-linux-arm_dot_prod".
  /// The empty string is the host. Anything else is a CompileError.
  explicit Target(const std::string& text, SourceLocation where = SourceLocation::current());
  explicit Target(const char* text, SourceLocation where = SourceLocation::current());
  static bool validate_target_string(const std::string& text);
  std::string to_string() const;

  bool has_feature(Feature feature) const { return feature != FeatureEnd && features_[feature]; }
  bool features_any_of(const std::vector<Feature>& features) const;
  bool features_all_of(const std::vector<Feature>& features) const;
  void set_feature(Feature feature, bool value = true);
  void set_features(const std::vector<Feature>& features, bool value = true);
  [[nodiscard]] Target with_feature(Feature feature) const;
  [[nodiscard]] Target without_feature(Feature feature) const;
  const std::bitset<FeatureEnd>& get_features_bitset() const { return features_; }

  /// Adds the instruction sets that every processor with the given ones has, as AVX2 has AVX.
  [[nodiscard]] Target with_implied_features() const;

  /// Gives `result` the instruction sets that both have, and the options and devices that either
  /// has. It is left alone, and this returns false, if they are for different machines.
  bool get_runtime_compatible_target(const Target& other, Target& result) const;

  static std::string feature_to_name(Feature feature);
  /// FeatureEnd if there is no such feature.
  static Feature feature_from_name(const std::string& name);

  /// How many lanes of a type fill a vector register.
  int natural_vector_size(const Type& type) const;
  template <typename T>
  int natural_vector_size() const {
    return natural_vector_size(type_of<T>());
  }

  /// Whether Sylvite can compile for it: Linux on 64-bit x86 or ARM, with no GPU or accelerator,
  /// and no feature that the back end lacks, such as `asan`.
  bool supported() const;
  bool has_unknowns() const { return os == OSUnknown || arch == ArchUnknown || bits == 0; }
  bool has_gpu_feature() const;
  bool supports_type(const Type& type, DeviceAPI device = DeviceAPI::None) const;
  bool supports_device_api(DeviceAPI device) const;
  DeviceAPI get_required_device_api() const;
  bool has_large_buffers() const { return bits == 64 && has_feature(LargeBuffers); }
  int64_t maximum_buffer_size() const { return has_large_buffers() ? INT64_MAX : INT32_MAX; }

  /// The lowest version among the features, as 61 for CUDA's 6.1 or 82 for ARMv8.2. It is -1
  /// without CUDA, Vulkan or a version of ARMv8.
  int get_cuda_capability_lower_bound() const;
  int get_vulkan_capability_lower_bound() const;
  int get_arm_v8_lower_bound() const;

  bool operator==(const Target&) const = default;

private:
  std::bitset<FeatureEnd> features_;
};

// NOLINTEND(readability-identifier-naming)

std::ostream& operator<<(std::ostream& stream, const Target& target);

/// This machine, with the instruction sets that it has.
Target get_host_target();

/// HL_TARGET if it is set, or else the host.
Target get_target_from_environment();

/// HL_JIT_TARGET if it is set, or else the host; with the JIT feature.
Target get_jit_target_from_environment();

/// FeatureEnd for the host.
Target::Feature target_feature_for_device_api(DeviceAPI device);

/// Whether code can run on that device here, which is so only for the host itself.
bool host_supports_target_device(const Target& target);

} // namespace sylvite
