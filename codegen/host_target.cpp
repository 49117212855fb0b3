// Finds the target of this machine, and those that the environment asks for.
#include <sylvite/target.h>

#include "ir/core/diagnostic.h"

#include <fmt/core.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/Triple.h>

#include <algorithm>
#include <cstdlib>

#include <sys/auxv.h>

namespace sylvite {
namespace {

using enum Target::Feature;

/// A feature, with LLVM's names for the extensions that it needs beyond those that it implies.
struct Needs {
  Target::Feature feature;
  std::vector<llvm::StringRef> extensions;
};

/// Each comes after the features that it implies.
std::vector<Needs> x86_features() {
  return {
      {SSE41, {"sse4.1"}},
      {AVX, {"avx", "popcnt"}},
      {F16C, {"f16c"}},
      {FMA, {"fma"}},
      {AVX2, {"avx2", "bmi", "bmi2", "lzcnt", "movbe"}},
      {AVXVNNI, {"avxvnni"}},
      {AVX512, {"avx512f", "avx512cd"}},
      {AVX512_Skylake, {"avx512vl", "avx512bw", "avx512dq"}},
      {AVX512_Cannonlake, {"avx512ifma", "avx512vbmi"}},
      {AVX512_Zen4, {"avx512vnni", "avx512bf16", "avx512vbmi2", "avx512bitalg", "avx512vpopcntdq"}},
      {AVX512_Zen5, {"avx512vp2intersect"}},
      {AVX512_SapphireRapids, {"avx512fp16", "amx-int8", "amx-bf16"}},
  };
}

/// Linux is asked, since LLVM does not report these.
Target with_arm_features(Target host) {
  const auto has = [](int word, std::initializer_list<int> bits) {
    return std::ranges::all_of(bits, [&](int bit) { return (getauxval(word) >> bit & 1) != 0; });
  };
  host.set_feature(ARMDotProd, has(AT_HWCAP, {20}));
  host.set_feature(ARMFp16, has(AT_HWCAP, {9, 10}));
  // ARMv8.5's flags and rounding, and then the products of int8 and of bfloat16 matrices.
  host.set_feature(ARMv86a, has(AT_HWCAP2, {7, 8, 13, 14}));
  return host.with_implied_features();
}

Target::Processor host_processor() {
  const llvm::StringRef name = llvm::sys::getHostCPUName();
  for (int generation = 1; generation <= 5; ++generation)
    if (name == fmt::format("znver{}", generation))
      return static_cast<Target::Processor>(Target::ZnVer1 + generation - 1);
  return Target::ProcessorGeneric;
}

Target detect_host() {
  const llvm::Triple triple(llvm::sys::getProcessTriple());
  Target host(Target::Linux, triple.isAArch64() ? Target::ARM : Target::X86, 64, host_processor());

  if (host.arch == Target::ARM) return with_arm_features(host);

  const auto present = llvm::sys::getHostCPUFeatures();
  for (const auto& [feature, extensions] : x86_features()) {
    const Target richer = host.with_feature(feature);
    if (richer == richer.with_implied_features() &&
        std::ranges::all_of(extensions, [&](llvm::StringRef name) { return present.lookup(name); }))
      host = richer;
  }
  return host;
}

Target target_in(const char* variable) {
  const char* text = std::getenv(variable);
  try {
    return Target(text ? text : "host", {});
  } catch (const CompileError& error) {
    throw CompileError(fmt::format("{}: {}", variable, error.what()));
  }
}

} // namespace

Target get_host_target() {
  static const Target host = detect_host(); // Asking the processor is slow under a hypervisor.
  return host;
}

Target get_target_from_environment() {
  return target_in("HL_TARGET");
}

Target get_jit_target_from_environment() {
  const Target target = target_in("HL_JIT_TARGET");
  const Target host = get_host_target();
  if (target.os != host.os || target.arch != host.arch || target.bits != host.bits)
    ir::fail({.message = fmt::format("HL_JIT_TARGET is `{}`, which this machine cannot run",
                                     target.to_string()),
              .notes = {fmt::format("this machine is `{}`", host.to_string())},
              .help = "to compile ahead of time for another machine, set HL_TARGET"});
  return target.with_feature(JIT);
}

} // namespace sylvite
