// Puts a function's description of itself in its object file.
#pragma once

#include "codegen/aot/signature.h"
#include "codegen/unit.h"

namespace sylvite::codegen {

/// Writes `const halide_filter_metadata_t* name_metadata(void)`.
void write_metadata_entry(Unit& unit, const Signature& signature);

} // namespace sylvite::codegen
