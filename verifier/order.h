// Why rewriting ends: each rule set has a well-founded order that its rules must descend.
#pragma once

#include "verifier/rule.h"

#include <optional>
#include <string>

namespace sylvite::verifier {

/// Empty if the rule obeys its set's order. Otherwise a sentence that names the measure that grew.
/// It only reads the rule's arena.
std::optional<std::string> find_order_violation(RuleSet set, const Instance& rule);

/// Whether a rule that obeys the order does so only by measures that depend on how a chain of
/// coordinates or conditions is arranged. The Builder arranges those itself, and would undo it.
bool only_rearranges_chains(RuleSet set, const Instance& rule);

} // namespace sylvite::verifier
