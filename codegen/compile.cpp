#include "codegen/compile.h"

#include "codegen/entry_points.h"
#include "ir/core/large_stack.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Linker.h>

namespace sylvite::codegen {

// The runtime, which the build embeds.
extern const std::string_view x86_64_bitcode, aarch64_bitcode;
extern const std::string_view x86_64_object, aarch64_object;

namespace {

void link_runtime(const Unit& unit) {
  const std::string_view bitcode = unit.machine().is_arm() ? aarch64_bitcode : x86_64_bitcode;
  const OwnedBuffer buffer(
      LLVMCreateMemoryBufferWithMemoryRange(bitcode.data(), bitcode.size(), "runtime", 0));
  LLVMModuleRef runtime = nullptr;
  ir::ensure(LLVMParseBitcodeInContext2(unit.context(), buffer.get(), &runtime) == 0,
             "the embedded runtime is bitcode");
  ir::ensure(LLVMLinkModules2(unit.module(), runtime) == 0, "the runtime links with a pipeline");
}

std::string write(const Unit& unit, Output output) {
  switch (output) {
  case Output::Object: return bytes_of(unit.machine().emit(unit.module(), LLVMObjectFile));
  case Output::Assembly: return bytes_of(unit.machine().emit(unit.module(), LLVMAssemblyFile));
  case Output::LlvmAssembly: return take_message(LLVMPrintModuleToString(unit.module()));
  case Output::Bitcode: return bytes_of(OwnedBuffer(LLVMWriteBitcodeToMemoryBuffer(unit.module())));
  }
  ir::internal_error("an output is of a known kind");
}

} // namespace

std::string compile(lowering::Module& module, const Signature& signature, const Target& target,
                    Output output) {
  const Machine machine(target);
  std::string bytes;
  ir::run_on_large_stack([&] {
    Unit unit(module.name, *module.arena, machine);
    write_c_entries(unit, module, signature);
    machine.optimize(unit.module());
    if (!target.has_feature(Target::NoRuntime)) link_runtime(unit);
    bytes = write(unit, output);
  });
  return bytes;
}

std::string compile_dispatcher(std::span<const Variant> variants, const Signature& signature) {
  const Target& baseline = variants.back().target;
  const Machine machine(Target(baseline.os, baseline.arch, baseline.bits));
  ir::Arena arena;
  Unit unit(signature.name, arena, machine);
  write_dispatching_entries(unit, variants, signature);
  return write(unit, Output::Object);
}

std::string runtime_object(const Target& target) {
  return std::string(Machine(target).is_arm() ? aarch64_object : x86_64_object);
}

} // namespace sylvite::codegen
