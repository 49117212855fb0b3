// A lowered pipeline and what it compiles to, as one web page that loads nothing and runs no
// script.
#pragma once

#include "frontend/aot/module_contents.h"

#include <string>

namespace sylvite::frontend {

/// The assembly is that of the function with this signature.
std::string html_page(ModuleContents& module, const codegen::Signature& signature);

} // namespace sylvite::frontend
