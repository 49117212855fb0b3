// The part of the emitter that is particular to select rules, which apply at any multiple of the
// width for which they were proved.
#pragma once

#include "rulegen/pattern.h"

namespace sylvite::rulegen {

/// The table that `ir::generated::instructions` returns.
std::string write_instructions(const std::vector<const verifier::RuleFile*>& files);

/// Code for each lane count of the rule, scaled as the matched node `e` scales its root. That is
/// sound only if each slice of a value depends on the same slice of each operand, so any other rule
/// is Unsupported.
std::map<int, std::string> scaled_lanes(const verifier::Instance& rule);

/// An `if` for each instruction of the result, which asks whether the target has it.
std::string instruction_tests(const verifier::Instance& rule, const Match& match);

} // namespace sylvite::rulegen
