// Checks that what was loaded has the invariants which the front end gives a program, and which
// lowering relies on. Each function throws a LoadError if it does not.
#pragma once

#include "frontend/access.h"
#include "ir/core/arena.h"

namespace sylvite::frontend::serialization {

/// Checks the types and the number of its operands, and what it refers to.
void validate_term(const Term& term, ir::Arena& scratch);

/// Each term comes after its operands.
void validate(const pipeline::Program& program, const std::vector<TermPtr>& terms,
              const std::vector<std::shared_ptr<Function>>& functions,
              const std::vector<Parameter>& parameters);

} // namespace sylvite::frontend::serialization
