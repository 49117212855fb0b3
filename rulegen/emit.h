// Writes the C++ that applies a set of checked rules.
#pragma once

#include "verifier/rule.h"

#include <span>
#include <string>

namespace sylvite::rulegen {

/// Writes `<set>.cpp` for each set among the files, leaving alone any that would not change. Rules
/// are tried in the order given. One that cannot be compiled raises a CompileError, and then
/// nothing is written.
void emit(std::span<const verifier::RuleFile> files, const std::string& directory);

} // namespace sylvite::rulegen
