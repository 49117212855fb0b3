// The runtime as JIT code finds it: in this library, with hooks that ask the JITUserContext.
#pragma once

#include <string_view>

namespace sylvite::codegen {

/// The address of the function of runtime/calls.h that has this C symbol, or null.
void* find_runtime_function(std::string_view symbol);

} // namespace sylvite::codegen
