// Lets JIT code call a C++ function object as if it were a C function of any signature.
#pragma once

#include "codegen/jit.h"
#include "codegen/unit.h"

namespace sylvite::codegen {

/// Gives a body to each function that the unit calls by the name of a closure, and adds the symbols
/// that those bodies need. The closures outlive the code.
void define_closures(const Unit& unit, const Closures& closures,
                     std::map<std::string, void*>& symbols);

} // namespace sylvite::codegen
