// Compiles a lowered module ahead of time, for any supported target from any host.
#pragma once

#include "lowering/module.h"

#include <sylvite/target.h>

#include <string>

namespace sylvite::codegen {

enum class Output : uint8_t { Object, Assembly, LlvmAssembly, Bitcode };

/// The bytes of the file. It holds the runtime too, unless the target has `no_runtime`.
/// Instruction selection adds nodes to the module's arena.
std::string compile(lowering::Module& module, const Target& target, Output output);

} // namespace sylvite::codegen
