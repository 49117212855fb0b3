// The C and C++ sources that come with a library. A name that they cannot declare is a
// CompileError at `site`.
#pragma once

#include "codegen/aot/signature.h"

#include <sylvite/error.h>

#include <string>

namespace sylvite::codegen {

/// Whether both C and C++ can declare the name.
bool is_identifier(const std::string& name);

/// The function's name without its namespaces.
std::string unqualified_name(const Signature& signature, SourceLocation site);

/// Declares the functions. `with_runtime` declares the runtime too, and needs no include path.
std::string c_header(const Signature& signature, bool with_runtime, SourceLocation site);

/// Defines `name_argument_info()`, a constant array that describes the arguments.
std::string function_info_header(const Signature& signature, SourceLocation site);

/// Calls `halide_register_argv_and_metadata` before `main`.
std::string registration(const Signature& signature, SourceLocation site);

/// A Python module with the function's name, which has that one function.
std::string python_extension(const Signature& signature, SourceLocation site);

} // namespace sylvite::codegen
