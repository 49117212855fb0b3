// A pipeline that another one calls as the C function of an extern stage.
#pragma once

#include "frontend/jit/jit_code.h"

namespace sylvite::frontend {

/// The pipeline that `caller` was given for this Func, or null if it is not such a stage.
const Pipeline* callee_of(const PipelineContents& caller, const Function& stage);

/// Compiles `callee`, after checking that the extern stage passes what it takes.
std::shared_ptr<const JitCode> compile_callee(const Pipeline& callee, const Function& stage,
                                              const Target& target, SourceLocation site);

/// What the stage's calls of its C function do.
codegen::Closure closure_for(const std::shared_ptr<const JitCode>& callee, const Function& stage,
                             const JITHandlers& handlers);

} // namespace sylvite::frontend
