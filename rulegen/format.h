// Lays out a rule file in the one standard way.
#pragma once

#include <string>
#include <string_view>

namespace sylvite::rulegen {

/// Changes only white space. Comments stay, and so do blank lines and breaks inside a rule.
std::string format_rules(std::string_view source);

} // namespace sylvite::rulegen
