// Gives loaded Funcs the links that a file does not hold: see ownership.h.
#pragma once

#include "frontend/access.h"

namespace sylvite::frontend::serialization {

/// Ties each RVar to the domain of its definition, makes each Func borrow those that have the same
/// owner as itself, and freezes those that it uses. Throws a LoadError if calls form a cycle,
/// or if stand-ins do.
void restore_links(const std::vector<std::shared_ptr<Function>>& functions);

/// The terms that a parameter holds. Some may be null.
std::vector<TermPtr*> constraints_of(Parameter& parameter);

} // namespace sylvite::frontend::serialization
