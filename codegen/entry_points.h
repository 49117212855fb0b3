// The functions through which a pipeline is called.
#pragma once

#include "codegen/unit.h"
#include "lowering/module.h"

namespace sylvite::codegen {

/// Writes `int name(void* context, const void* const* arguments)`, as JitFunction::run calls it.
void write_jit_entry(Unit& unit, const lowering::Module& module, const std::string& name);

/// Writes Halide's `int name(arguments...)` and `int name_argv(void** arguments)`. The module's
/// constants are compiled in.
void write_c_entries(Unit& unit, const lowering::Module& module);

} // namespace sylvite::codegen
