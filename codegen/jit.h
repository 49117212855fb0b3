// Compiles a lowered module into this process.
#pragma once

#include "lowering/module.h"

#include <sylvite/jit_handlers.h>
#include <sylvite/target.h>

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>

namespace sylvite::codegen {

/// Takes the address of each argument of a call, and returns 0 or an error code.
using Closure = std::function<int(const void* const* arguments)>;
using Closures = std::map<std::string, Closure>;

/// Machine code, which is freed with this object. Threads may run it at once.
class JitFunction {
public:
  /// A C function is looked up in `closures` and `externs`, then among the process's exported
  /// symbols. One that is in none is a CompileError at `site`, and so is a target that this machine
  /// cannot run.
  JitFunction(lowering::Module& module, const Target& target,
              const std::map<std::string, void*>& externs = {}, Closures closures = {},
              SourceLocation site = {});
  JitFunction(const JitFunction&) = delete;
  JitFunction& operator=(const JitFunction&) = delete;
  ~JitFunction();

  /// Takes the address of each scalar and of each halide_buffer_t, for the module's arguments and
  /// then its constants. Errors go to the context's handler, and a null handler is the default.
  /// Returns 0 or an error code.
  int run(JITUserContext& context, std::span<const void* const> arguments) const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace sylvite::codegen
