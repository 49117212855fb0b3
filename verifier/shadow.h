// Finds rules that never get their turn, because an earlier one always fires first.
#pragma once

#include "verifier/prover.h"
#include "verifier/rule.h"

namespace sylvite::verifier {

/// If earlier rules of the file take every expression that this one would, at each of its types:
/// one of them. Otherwise null.
const Rule* find_shadowing_rule(Prover& prover, const RuleFile& file, const Rule& rule);

} // namespace sylvite::verifier
