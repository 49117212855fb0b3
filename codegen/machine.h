// A Target as LLVM sees it: its processor, the passes that improve its IR, and its machine code.
#pragma once

#include "codegen/owned.h"

#include <sylvite/target.h>

#include <llvm-c/TargetMachine.h>

namespace sylvite::codegen {

class Machine {
public:
  /// A target that Sylvite does not support is a CompileError.
  explicit Machine(const Target& target);

  /// With its implied features.
  const Target& target() const { return target_; }
  bool is_arm() const { return target_.arch == Target::ARM; }
  /// The size of a vector register.
  int vector_bytes() const { return target_.natural_vector_size<uint8_t>(); }
  /// Whether instructions convert between f16 and f32.
  bool converts_halves() const { return is_arm() || target_.has_feature(Target::F16C); }
  /// Whether a machine of that target, with its implied features, can run this one's code.
  bool runs_on(const Target& host) const;
  /// What decides the code that a module becomes, as text.
  std::string settings() const;

  /// These record the target in IR, so that a file of it compiles to the same code.
  void describe(LLVMModuleRef module) const;
  void describe(LLVMValueRef function) const;

  void optimize(LLVMModuleRef module) const;
  OwnedBuffer emit(LLVMModuleRef module, LLVMCodeGenFileType type) const;

private:
  Target target_;
  std::string features_;
  Owned<LLVMTargetMachineRef, LLVMDisposeTargetMachine> machine_;
};

} // namespace sylvite::codegen
