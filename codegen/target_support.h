// Which targets the back end compiles for.
#pragma once

#include <sylvite/error.h>
#include <sylvite/target.h>

namespace sylvite::codegen {

/// Raises a CompileError at `site` if the target, or any of its features, is not supported.
void require_support(const Target& target, SourceLocation site);

} // namespace sylvite::codegen
