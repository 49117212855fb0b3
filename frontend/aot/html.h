// A lowered pipeline as one web page, which loads nothing and runs no script.
#pragma once

#include "codegen/aot/signature.h"

#include <string>

namespace sylvite::frontend {

/// `statements` is the text form, in which indentation shows the blocks.
std::string html_page(const codegen::Signature& signature, const std::string& statements);

} // namespace sylvite::frontend
