// The rules that were compiled into the library. The laws are a table, and never fire.
#pragma once

#include "ir/algebra/rule_monitor.h"

#include <string>
#include <vector>

namespace sylvite::tool {

std::vector<const ir::RuleInfo*> all_rules();

/// Whether it is one of the simplifier's, and not one that only finds something out.
bool is_rewrite(const ir::RuleInfo& rule);

/// `file:line: name: text`
std::string describe(const ir::RuleInfo& rule);

} // namespace sylvite::tool
