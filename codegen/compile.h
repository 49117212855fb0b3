// Compiles a lowered module ahead of time, for any supported target from any host.
#pragma once

#include "codegen/aot/signature.h"
#include "lowering/module.h"

#include <sylvite/target.h>

#include <span>
#include <string>

namespace sylvite::codegen {

enum class Output : uint8_t { Object, Assembly, LlvmAssembly, Bitcode };

/// The bytes of the file. It holds the runtime too, unless the target has `no_runtime`.
/// Instruction selection adds nodes to the module's arena.
std::string compile(lowering::Module& module, const Signature& signature, const Target& target,
                    Output output);

/// The same function, compiled for one target of several.
struct Variant {
  std::string symbol;
  Target target;
};

/// An object whose function calls the first variant that can run, or else the last.
std::string compile_dispatcher(std::span<const Variant> variants, const Signature& signature);

/// An object of the runtime alone, which was compiled when Sylvite was built.
std::string runtime_object(const Target& target);

} // namespace sylvite::codegen
