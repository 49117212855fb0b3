// Suggests how a false rule could be made true.
#pragma once

#include "verifier/rule.h"

#include <optional>
#include <string>
#include <vector>

namespace sylvite::rulegen {

/// The types for which the rule is proved and can fire: those of its block, and any other at which
/// its text makes sense alone.
std::vector<ir::Type> types_that_hold(const verifier::RuleFile& file, const verifier::Rule& rule);

/// One or two simple conditions with which the rule is proved at all its types, and can still
/// fire. It makes nodes in the file's arena.
std::optional<std::string> propose_guard(const verifier::RuleFile& file,
                                         const verifier::Rule& rule);

} // namespace sylvite::rulegen
