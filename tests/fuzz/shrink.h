// Makes a failing case small enough to read.
#pragma once

#include "fuzz/judge.h"

namespace sylvite::fuzz {

/// Simplifies the case for as long as it fails in the same way, and updates the verdict to match.
void shrink(Case& trial, Verdict& verdict, const Judge& judge);

} // namespace sylvite::fuzz
