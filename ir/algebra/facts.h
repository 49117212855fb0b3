// Works out a node's facts from those of its operands, by the `bounds` and `alignment` rules.
#pragma once

#include "ir/algebra/rule_context.h"

namespace sylvite::ir {

/// Where no rule applies, as when a value may wrap, the range is that of the type.
Facts infer_facts(RuleContext& context, Expr e);

} // namespace sylvite::ir
