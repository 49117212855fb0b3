// Reads a `.rules` file and type-checks each rule for each type of its block.
#pragma once

#include "verifier/rule.h"

#include <string>
#include <string_view>

namespace sylvite::rulegen {

/// Bad text never throws: each mistake is one of the result's faults.
verifier::RuleFile parse_rules(std::string path, std::string source);

/// The word that follows `set` in a file.
std::string_view name_of(verifier::RuleSet set);

} // namespace sylvite::rulegen
