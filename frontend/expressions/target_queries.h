// Answers the expressions that ask about the target.
#pragma once

#include "frontend/access.h"

namespace sylvite::frontend {

/// A bool is 0 or 1.
int answer(const Term::TargetQuery& query, const Target& target);

} // namespace sylvite::frontend
