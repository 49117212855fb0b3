// What the targets of one library must have in common.
#pragma once

#include "codegen/aot/signature.h"

#include <sylvite/target.h>

namespace sylvite::frontend {

/// Also warns of a target that could never be chosen. There may be no suffixes.
void check_target_list(const std::vector<Target>& targets, const std::vector<std::string>& suffixes,
                       SourceLocation site);

void require_same_arguments(const codegen::Signature& a, const codegen::Signature& b,
                            SourceLocation site);

} // namespace sylvite::frontend
