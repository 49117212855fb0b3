// Reads and writes target strings, such as "x86-64-linux-avx2".
#include <sylvite/target.h>

#include "ir/core/diagnostic.h"
#include "ir/core/spelling.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <ostream>
#include <span>
#include <string_view>

namespace sylvite {
namespace {

using enum Target::Arch;
using enum Target::Feature;
using enum Target::OS;
using enum Target::Processor;

template <typename T>
struct Named {
  T value;
  std::string_view name;
};

// clang-format off
constexpr Named<Target::Arch> arch_names[] = {
    {X86, "x86"}, {ARM, "arm"}, {Hexagon, "hexagon"}, {POWERPC, "powerpc"}, {WebAssembly, "wasm"},
    {RISCV, "riscv"}, {ArchUnknown, "arch_unknown"},
};
constexpr Named<int> bits_names[] = {{32, "32"}, {64, "64"}, {0, "0"}};
constexpr Named<Target::OS> os_names[] = {
    {Linux, "linux"}, {Windows, "windows"}, {OSX, "osx"}, {Android, "android"}, {IOS, "ios"},
    {QuRT, "qurt"}, {NoOS, "noos"}, {Fuchsia, "fuchsia"}, {WebAssemblyRuntime, "wasmrt"},
    {OSUnknown, "os_unknown"},
};
constexpr Named<Target::Processor> processor_names[] = {
    {ProcessorGeneric, "tune_generic"}, {K8, "tune_k8"}, {K8_SSE3, "tune_k8_sse3"},
    {AMDFam10, "tune_amdfam10"}, {BtVer1, "tune_btver1"}, {BtVer2, "tune_btver2"},
    {BdVer1, "tune_bdver1"}, {BdVer2, "tune_bdver2"}, {BdVer3, "tune_bdver3"},
    {BdVer4, "tune_bdver4"}, {ZnVer1, "tune_znver1"}, {ZnVer2, "tune_znver2"},
    {ZnVer3, "tune_znver3"}, {ZnVer4, "tune_znver4"}, {ZnVer5, "tune_znver5"},
};
// Where a feature has two names, the first is the one that is written.
constexpr Named<Target::Feature> feature_names[] = {
    {JIT, "jit"}, {Debug, "debug"}, {EnableBacktraces, "enable_backtraces"},
    {NoAsserts, "no_asserts"}, {NoBoundsQuery, "no_bounds_query"}, {UserContext, "user_context"},
    {Profile, "profile"}, {ProfileByTimer, "profile_by_timer"}, {NoRuntime, "no_runtime"},
    {CPlusPlusMangling, "c_plus_plus_name_mangling"}, {LargeBuffers, "large_buffers"},
    {StrictFloat, "strict_float"}, {FuzzFloatStores, "fuzz_float_stores"},
    {CheckUnsafePromises, "check_unsafe_promises"}, {TraceLoads, "trace_loads"},
    {TraceStores, "trace_stores"}, {TraceRealizations, "trace_realizations"},
    {TracePipeline, "trace_pipeline"}, {ASAN, "asan"}, {MSAN, "msan"}, {TSAN, "tsan"},
    {SanitizerCoverage, "sanitizer_coverage"}, {EmbedBitcode, "embed_bitcode"},
    {EnableLLVMLoopOpt, "enable_llvm_loop_opt"}, {LLVMLargeCodeModel, "llvm_large_code_model"},
    {SoftFloatABI, "soft_float_abi"}, {Semihosting, "semihosting"}, {Simulator, "simulator"},
    {SSE41, "sse41"}, {AVX, "avx"}, {AVX2, "avx2"}, {AVXVNNI, "avxvnni"}, {FMA, "fma"},
    {FMA4, "fma4"}, {F16C, "f16c"}, {AVX512, "avx512"}, {AVX512_KNL, "avx512_knl"},
    {AVX512_Skylake, "avx512_skylake"}, {AVX512_Cannonlake, "avx512_cannonlake"},
    {AVX512_Zen4, "avx512_zen4"}, {AVX512_Zen5, "avx512_zen5"},
    {AVX512_SapphireRapids, "avx512_sapphirerapids"}, {AVX10_1, "avx10_1"}, {X86APX, "x86apx"},
    {ARMv7s, "armv7s"}, {NoNEON, "no_neon"}, {ARMDotProd, "arm_dot_prod"}, {ARMFp16, "arm_fp16"},
    {SVE, "sve"}, {SVE2, "sve2"}, {ARMv8a, "armv8a"}, {ARMv81a, "armv81a"}, {ARMv82a, "armv82a"},
    {ARMv83a, "armv83a"}, {ARMv84a, "armv84a"}, {ARMv85a, "armv85a"}, {ARMv86a, "armv86a"},
    {ARMv87a, "armv87a"}, {ARMv88a, "armv88a"}, {ARMv89a, "armv89a"},
    {VSX, "vsx"}, {POWER_ARCH_2_07, "power_arch_2_07"}, {RVV, "rvv"},
    {WasmMvpOnly, "wasm_mvponly"}, {WasmSimd128, "wasm_simd128"}, {WasmThreads, "wasm_threads"},
    {WasmBulkMemory, "wasm_bulk_memory"},
    {CUDA, "cuda"}, {CUDACapability30, "cuda_capability_30"},
    {CUDACapability32, "cuda_capability_32"}, {CUDACapability35, "cuda_capability_35"},
    {CUDACapability50, "cuda_capability_50"}, {CUDACapability61, "cuda_capability_61"},
    {CUDACapability70, "cuda_capability_70"}, {CUDACapability75, "cuda_capability_75"},
    {CUDACapability80, "cuda_capability_80"}, {CUDACapability86, "cuda_capability_86"},
    {OpenCL, "opencl"}, {CLDoubles, "cl_doubles"}, {CLHalf, "cl_half"},
    {CLAtomics64, "cl_atomics64"}, {EGL, "egl"}, {Metal, "metal"}, {D3D12Compute, "d3d12compute"},
    {WebGPU, "webgpu"}, {SPIRV, "spirv"}, {Vulkan, "vulkan"}, {VulkanInt8, "vk_int8"},
    {VulkanInt16, "vk_int16"}, {VulkanInt64, "vk_int64"}, {VulkanFloat16, "vk_float16"},
    {VulkanFloat64, "vk_float64"}, {VulkanV10, "vk_v10"}, {VulkanV12, "vk_v12"},
    {VulkanV13, "vk_v13"}, {HexagonDma, "hexagon_dma"}, {HVX_128, "hvx"}, {HVX_v62, "hvx_v62"},
    {HVX_v65, "hvx_v65"}, {HVX_v66, "hvx_v66"}, {HVX_v68, "hvx_v68"},
    {HVX_128, "hvx_128"},
};
// clang-format on

constexpr std::string_view vector_bits_prefix = "vector_bits_";

template <typename T, size_t Size>
std::optional<T> value_named(const Named<T> (&table)[Size], std::string_view name) {
  const auto* entry = std::ranges::find(table, name, &Named<T>::name);
  return entry == std::end(table) ? std::nullopt : std::optional(entry->value);
}

template <typename T, size_t Size>
std::string_view name_of(const Named<T> (&table)[Size], T value) {
  const auto* entry = std::ranges::find(table, value, &Named<T>::value);
  return entry == std::end(table) ? "unknown" : entry->name;
}

/// The architecture that a feature belongs to, or ArchUnknown if it is not an x86 or ARM one.
Target::Arch arch_of(Target::Feature feature) {
  if (SSE41 <= feature && feature <= X86APX) return X86;
  if (ARMv7s <= feature && feature <= ARMv89a) return ARM;
  return ArchUnknown;
}

std::vector<std::string_view> split_at_dashes(std::string_view text) {
  std::vector<std::string_view> words;
  for (size_t dash; (dash = text.find('-')) != text.npos; text.remove_prefix(dash + 1))
    words.push_back(text.substr(0, dash));
  words.push_back(text);
  return words;
}

class TargetReader {
public:
  TargetReader(std::string_view text, SourceLocation where) : text_(text), where_(where) {}

  Target read() {
    const std::vector<std::string_view> all = split_at_dashes(text_.empty() ? "host" : text_);
    const bool is_host = all.front() == "host";
    if (is_host) target_ = get_host_target();
    for (const std::string_view word : std::span(all).subspan(is_host ? 1 : 0)) read_word(word);

    if (!is_host && !has_arch_) fail("it has no architecture");
    if (!is_host && !has_bits_) fail("it has no number of bits");
    if (!is_host && !has_os_) fail("it has no operating system");
    for (const auto& [feature, name] : feature_names)
      if (target_.has_feature(feature) && arch_of(feature) != ArchUnknown &&
          arch_of(feature) != target_.arch)
        fail(fmt::format("`{}` is a feature of {}", name, name_of(arch_names, arch_of(feature))));
    return target_;
  }

private:
  void read_word(std::string_view word) {
    if (read_once(arch_names, word, target_.arch, has_arch_) ||
        read_once(bits_names, word, target_.bits, has_bits_) ||
        read_once(os_names, word, target_.os, has_os_) ||
        read_once(processor_names, word, target_.processor_tune, has_processor_))
      return;
    if (const auto feature = value_named(feature_names, word))
      target_.set_feature(*feature);
    else if (word == "trace_all")
      target_.set_features({TraceLoads, TraceStores, TraceRealizations});
    else if (word.starts_with(vector_bits_prefix))
      read_vector_bits(word.substr(vector_bits_prefix.size()));
    else if (word == "host")
      fail("`host` must come first");
    else
      fail(ir::quote(word, '`') + " is not an architecture, an operating system or a feature");
  }

  template <typename T, size_t Size>
  bool read_once(const Named<T> (&table)[Size], std::string_view word, T& field, bool& seen) {
    const std::optional<T> value = value_named(table, word);
    if (!value) return false;
    if (seen) fail(fmt::format("it has both `{}` and `{}`", name_of(table, field), word));
    field = *value;
    seen = true;
    return true;
  }

  void read_vector_bits(std::string_view digits) {
    const char* const end = digits.data() + digits.size();
    const auto [stop, error] = std::from_chars(digits.data(), end, target_.vector_bits);
    if (error != std::errc() || stop != end)
      fail(ir::quote(digits, '`') + " is not a number of vector bits");
  }

  [[noreturn]] void fail(std::string_view why) const {
    ir::fail({.location = where_,
              .message = fmt::format("cannot read the target {}: {}", ir::quote(text_, '`'), why),
              .help = "write `host` or `arch-bits-os`, then any features, as in "
                      "`x86-64-linux-avx2` or `arm-64-linux-arm_dot_prod`"});
  }

  std::string_view text_;
  SourceLocation where_;
  Target target_;
  bool has_arch_ = false;
  bool has_bits_ = false;
  bool has_os_ = false;
  bool has_processor_ = false;
};

} // namespace

Target::Target(const std::string& text, SourceLocation where)
    : Target(TargetReader(text, where).read()) {}

Target::Target(const char* text, SourceLocation where) : Target(TargetReader(text, where).read()) {}

bool Target::validate_target_string(const std::string& text) {
  try {
    return !TargetReader(text, {}).read().has_unknowns();
  } catch (const CompileError&) {
    return false;
  }
}

std::string Target::to_string() const {
  std::string text =
      fmt::format("{}-{}-{}", name_of(arch_names, arch), bits, name_of(os_names, os));
  if (processor_tune != ProcessorGeneric)
    text += fmt::format("-{}", name_of(processor_names, processor_tune));

  std::vector<std::string_view> names;
  for (int index = 0; index < FeatureEnd; ++index)
    if (features_[index]) names.push_back(name_of(feature_names, static_cast<Feature>(index)));
  if (features_all_of({TraceLoads, TraceStores, TraceRealizations})) {
    std::erase_if(names, [](std::string_view name) {
      return name.starts_with("trace_") && name != "trace_pipeline";
    });
    names.emplace_back("trace_all");
  }
  std::ranges::sort(names);
  for (const std::string_view name : names) text += fmt::format("-{}", name);

  if (vector_bits != 0) text += fmt::format("-{}{}", vector_bits_prefix, vector_bits);
  return text;
}

std::string Target::feature_to_name(Feature feature) {
  return std::string(name_of(feature_names, feature));
}

Target::Feature Target::feature_from_name(const std::string& name) {
  return value_named(feature_names, name).value_or(FeatureEnd);
}

std::ostream& operator<<(std::ostream& stream, const Target& target) {
  return stream << "target(" << target.to_string() << ")";
}

} // namespace sylvite
