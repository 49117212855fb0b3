// The functions through which a pipeline is called.
#pragma once

#include "codegen/compile.h"
#include "codegen/unit.h"
#include "lowering/module.h"

namespace sylvite::codegen {

class RuleTrail;

/// The module's statements, with their loads arranged and their instructions selected.
ir::Block selected_body(const lowering::Module& module, const Machine& machine,
                        RuleTrail* trail = nullptr);

/// Writes `int name(void* context, const void* const* arguments)`, as JitFunction::run calls it.
void write_jit_entry(Unit& unit, const lowering::Module& module, const std::string& name);

/// Writes Halide's `int name(arguments...)`, and the `name_argv` and `name_metadata` that the
/// signature asks for. The module's constants are compiled in.
void write_c_entries(Unit& unit, const lowering::Module& module, const Signature& signature);

/// The same, except that `name` passes each call on to the first variant that can run, or else to
/// the last.
void write_dispatching_entries(Unit& unit, std::span<const Variant> variants,
                               const Signature& signature);

} // namespace sylvite::codegen
