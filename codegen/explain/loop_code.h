// The assembly of a pipeline, shared out among the loops that it comes from.
#pragma once

#include "codegen/aot/signature.h"
#include "codegen/explain/rule_trail.h"
#include "lowering/module.h"

#include <sylvite/target.h>

#include <map>

namespace sylvite::codegen {

struct AssemblyLine {
  std::string text;
  bool is_label = false;
  Rules rules; ///< Empty if LLVM chose the instruction by itself.
};

struct LoopCode {
  std::vector<AssemblyLine> repeated; ///< The innermost loops of the machine code.
  std::vector<AssemblyLine> other;    ///< What leads to those and follows them.
};

/// By each `For` of the module's body, with null for what is outside every loop. These are the
/// instructions that `compile` gives for the pipeline's function and its tasks.
std::map<const ir::Stmt*, LoopCode> code_by_loop(lowering::Module& module, Signature signature,
                                                 const Target& target);

} // namespace sylvite::codegen
