#include "codegen/compile.h"

#include "codegen/entry_points.h"
#include "ir/core/large_stack.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/BitWriter.h>
#include <llvm-c/Linker.h>

namespace sylvite::codegen {

/// The runtime's bitcode, which the build embeds.
extern const std::string_view x86_64_runtime;
extern const std::string_view aarch64_runtime;

namespace {

void link_runtime(const Unit& unit) {
  const std::string_view bitcode = unit.machine().is_arm() ? aarch64_runtime : x86_64_runtime;
  const OwnedBuffer buffer(
      LLVMCreateMemoryBufferWithMemoryRange(bitcode.data(), bitcode.size(), "runtime", 0));
  LLVMModuleRef runtime = nullptr;
  ir::ensure(LLVMParseBitcodeInContext2(unit.context(), buffer.get(), &runtime) == 0,
             "the embedded runtime is bitcode");
  for (LLVMValueRef function = LLVMGetFirstFunction(runtime); function != nullptr;
       function = LLVMGetNextFunction(function)) {
    if (LLVMIsDeclaration(function) == 0 && LLVMGetLinkage(function) == LLVMExternalLinkage) {
      LLVMSetLinkage(function, LLVMWeakAnyLinkage);
    }
  }
  ir::ensure(LLVMLinkModules2(unit.module(), runtime) == 0, "the runtime links with a pipeline");
}

std::string to_string(const OwnedBuffer& buffer) {
  return {LLVMGetBufferStart(buffer.get()), LLVMGetBufferSize(buffer.get())};
}

std::string write(const Unit& unit, Output output) {
  switch (output) {
  case Output::Object: return to_string(unit.machine().emit(unit.module(), LLVMObjectFile));
  case Output::Assembly: return to_string(unit.machine().emit(unit.module(), LLVMAssemblyFile));
  case Output::LlvmAssembly: return take_message(LLVMPrintModuleToString(unit.module()));
  case Output::Bitcode:
    return to_string(OwnedBuffer(LLVMWriteBitcodeToMemoryBuffer(unit.module())));
  }
  ir::internal_error("an output is of a known kind");
}

} // namespace

std::string compile(lowering::Module& module, const Target& target, Output output) {
  const Machine machine(target);
  std::string bytes;
  ir::run_on_large_stack([&] {
    Unit unit(module.name, *module.arena, machine);
    write_c_entries(unit, module);
    machine.optimize(unit.module());
    if (!target.has_feature(Target::NoRuntime)) link_runtime(unit);
    bytes = write(unit, output);
  });
  return bytes;
}

} // namespace sylvite::codegen
