// Type-checks a rule for one type of its block and one choice from its operator list.
#pragma once

#include "ir/core/elaborate.h"
#include "verifier/rule.h"

#include <optional>

namespace sylvite::rulegen {

struct RuleSyntax {
  ir::Syntax pattern;
  ir::Syntax result;
  std::optional<ir::Syntax> guard;
};

/// A mistake raises a TextError. The instance's `operators` are left for the caller.
verifier::Instance instantiate(ir::Arena& arena, const RuleSyntax& rule, verifier::RuleSet set,
                               ir::Dialect dialect);

} // namespace sylvite::rulegen
