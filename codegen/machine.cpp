#include "codegen/machine.h"

#include "codegen/target_support.h"
#include "lowering/debug.h"

#include <fmt/core.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/Target.h>
#include <llvm-c/Transforms/PassBuilder.h>

#include <algorithm>
#include <array>
#include <mutex>
#include <string_view>

namespace sylvite::codegen {
namespace {

/// Lowering has already vectorized, unrolled, simplified and hoisted. What is left is to flatten
/// short loops, keep small buffers in registers, share and hoist loads, and hand a scan's last
/// value to its next iteration. InstCombine makes our loops no shorter.
constexpr const char* passes = "function(loop(loop-unroll-full),sroa,early-cse<memssa>,simplifycfg,"
                               "loop-mssa(licm),loop-load-elim,dse)";

struct Extension {
  Target::Arch arch;
  Target::Feature feature;
  std::string_view llvm_features;
};

constexpr std::array<Extension, 24> extensions{{
    {Target::X86, Target::SSE41, "+sse4.1"},
    {Target::X86, Target::AVX, "+avx,+popcnt"},
    {Target::X86, Target::AVX2, "+avx2,+bmi,+bmi2,+lzcnt,+movbe"},
    {Target::X86, Target::AVXVNNI, "+avxvnni"},
    {Target::X86, Target::FMA, "+fma"},
    {Target::X86, Target::FMA4, "+fma4"},
    {Target::X86, Target::F16C, "+f16c"},
    {Target::X86, Target::AVX512, "+avx512f,+avx512cd"},
    {Target::X86, Target::AVX512_Skylake, "+avx512vl,+avx512bw,+avx512dq"},
    {Target::X86, Target::AVX512_Cannonlake, "+avx512ifma,+avx512vbmi"},
    {Target::X86, Target::AVX512_Zen4, "+avx512vnni,+avx512bf16,+avx512vbmi2,+avx512bitalg"},
    {Target::X86, Target::AVX512_SapphireRapids, "+avx512vpopcntdq"},
    {Target::ARM, Target::ARMDotProd, "+dotprod"},
    {Target::ARM, Target::ARMFp16, "+fullfp16"},
    {Target::ARM, Target::ARMv8a, "+v8a"},
    {Target::ARM, Target::ARMv81a, "+v8.1a"},
    {Target::ARM, Target::ARMv82a, "+v8.2a"},
    {Target::ARM, Target::ARMv83a, "+v8.3a"},
    {Target::ARM, Target::ARMv84a, "+v8.4a"},
    {Target::ARM, Target::ARMv85a, "+v8.5a"},
    {Target::ARM, Target::ARMv86a, "+v8.6a,+i8mm"},
    {Target::ARM, Target::ARMv87a, "+v8.7a"},
    {Target::ARM, Target::ARMv88a, "+v8.8a"},
    {Target::ARM, Target::ARMv89a, "+v8.9a"},
}};

std::string llvm_features(const Target& target) {
  std::string features = target.arch == Target::ARM ? "+neon" : "+sse2";
  for (const auto& [arch, feature, names] : extensions) {
    if (arch == target.arch && target.has_feature(feature)) features += fmt::format(",{}", names);
  }
  return features;
}

/// The processor whose timings guide LLVM's choices. It adds no instructions.
std::string_view tuning(const Target& target) {
  if (target.arch == Target::ARM) return "generic";
  switch (target.processor_tune) {
  case Target::ZnVer1: return "znver1";
  case Target::ZnVer2: return "znver2";
  case Target::ZnVer3: return "znver3";
  case Target::ZnVer4: return "znver4";
  case Target::ZnVer5: return "znver5";
  default: break;
  }
  if (target.has_feature(Target::AVX512_SapphireRapids)) return "sapphirerapids";
  if (target.has_feature(Target::AVX512_Zen4)) return "znver4";
  if (target.has_feature(Target::AVX512)) return "skylake-avx512";
  return target.has_feature(Target::AVX2) ? "haswell" : "generic";
}

void register_back_ends() {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  LLVMInitializeX86AsmParser(); // The runtime has a few lines of inline assembly.
  LLVMInitializeAArch64TargetInfo();
  LLVMInitializeAArch64Target();
  LLVMInitializeAArch64TargetMC();
  LLVMInitializeAArch64AsmPrinter();
  LLVMInitializeAArch64AsmParser();
}

void add_attribute(LLVMValueRef function, std::string_view key, std::string_view value) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(function));
  LLVMAddAttributeAtIndex(
      function, LLVMAttributeFunctionIndex,
      LLVMCreateStringAttribute(context, key.data(), key.size(), value.data(), value.size()));
}

/// LLVM's scheduler compares each access in a block with all those before it, back to a fence. One
/// that concerns only this thread becomes no instruction.
void fence_long_blocks(LLVMModuleRef module) {
  constexpr int most_stores_together = 128;
  const Owned<LLVMBuilderRef, LLVMDisposeBuilder> builder(
      LLVMCreateBuilderInContext(LLVMGetModuleContext(module)));
  for (auto* function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function)) {
    for (auto* block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
      int stores = 0;
      for (auto* at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
        if (!LLVMIsAStoreInst(at) || ++stores <= most_stores_together) continue;
        LLVMPositionBuilderBefore(builder.get(), at);
        LLVMBuildFence(builder.get(), LLVMAtomicOrderingAcquireRelease, /*singleThread=*/1, "");
        stores = 1;
      }
    }
  }
}

/// This tells a fault of ours from one of LLVM's, and lets the fuzzer try more cases.
bool skips_optimization() {
  return lowering::debugs("unoptimized");
}

} // namespace

Machine::Machine(const Target& target)
    : target_(target.with_implied_features()), features_(llvm_features(target_)) {
  require_support(target, {});
  static std::once_flag registered;
  std::call_once(registered, register_back_ends);

  const char* triple = is_arm() ? "aarch64-unknown-linux-gnu" : "x86_64-unknown-linux-gnu";
  LLVMTargetRef back_end = nullptr;
  char* message = nullptr;
  if (LLVMGetTargetFromTriple(triple, &back_end, &message) != 0) {
    ir::internal_error(take_message(message));
  }
  const auto level = skips_optimization() ? LLVMCodeGenLevelNone : LLVMCodeGenLevelDefault;
  machine_.reset(LLVMCreateTargetMachine(back_end, triple, is_arm() ? "generic" : "x86-64",
                                         features_.c_str(), level, LLVMRelocPIC,
                                         LLVMCodeModelSmall));
}

bool Machine::runs_on(const Target& host) const {
  const auto is_missing = [&](const Extension& extension) {
    return extension.arch == target_.arch && target_.has_feature(extension.feature) &&
           !host.has_feature(extension.feature);
  };
  return host.arch == target_.arch && std::ranges::none_of(extensions, is_missing);
}

std::string Machine::settings() const {
  return target_.to_string() + (skips_optimization() ? " unoptimized" : "");
}

void Machine::describe(LLVMModuleRef module) const {
  LLVMSetTarget(module, take_message(LLVMGetTargetMachineTriple(machine_.get())).c_str());
  const Owned<LLVMTargetDataRef, LLVMDisposeTargetData> layout(
      LLVMCreateTargetDataLayout(machine_.get()));
  LLVMSetModuleDataLayout(module, layout.get());
}

void Machine::describe(LLVMValueRef function) const {
  add_attribute(function, "target-features", features_);
  add_attribute(function, "tune-cpu", tuning(target_));
  if (!is_arm()) add_attribute(function, "prefer-vector-width", std::to_string(8 * vector_bytes()));
}

void Machine::optimize(LLVMModuleRef module) const {
  // LLVM crashes on faulty IR, and an exception is kinder.
  char* message = nullptr;
  const bool faulty = LLVMVerifyModule(module, LLVMReturnStatusAction, &message) != 0;
  const std::string faults = take_message(message);
  ir::ensure(!faulty, faults);
  if (skips_optimization()) return;

  const Owned<LLVMPassBuilderOptionsRef, LLVMDisposePassBuilderOptions> options(
      LLVMCreatePassBuilderOptions());
  check(LLVMRunPasses(module, passes, machine_.get(), options.get()));
  fence_long_blocks(module);
}

OwnedBuffer Machine::emit(LLVMModuleRef module, LLVMCodeGenFileType type) const {
  LLVMSetTargetMachineAsmVerbosity(machine_.get(), type == LLVMAssemblyFile ? 1 : 0);
  char* message = nullptr;
  LLVMMemoryBufferRef bytes = nullptr;
  if (LLVMTargetMachineEmitToMemoryBuffer(machine_.get(), module, type, &message, &bytes) != 0) {
    ir::internal_error(take_message(message));
  }
  return OwnedBuffer(bytes);
}

} // namespace sylvite::codegen
