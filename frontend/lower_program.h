// Hands a program to lowering, with the options that its target and its argument list imply.
#pragma once

#include "frontend/reach.h"
#include "lowering/lower.h"

#include <string>
#include <vector>

namespace sylvite::frontend {

lowering::Options options_for(const Target& target);

/// An empty name stands for that of the first output. Without arguments, the inputs are every
/// parameter and Buffer that the program uses.
lowering::Module lower_program(const pipeline::Program& program, const Reach& reach,
                               const std::vector<Argument>* arguments, const std::string& name,
                               const Target& target, SourceLocation site);

} // namespace sylvite::frontend
