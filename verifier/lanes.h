// Turns an obligation about vectors into claims about single lanes, with no quantifiers.
#pragma once

#include "verifier/obligation.h"
#include "verifier/prover.h"

#include <functional>

namespace sylvite::verifier {

/// Where a variable of a claim came from. The lane is -1 if the claim leaves it open.
struct Origin {
  const ir::Symbol* vector;
  int lane;
};

struct LaneClaim {
  Claim claim;
  std::map<const ir::Symbol*, Origin> origins; ///< Of the variables that are lanes of a vector.
};

/// Calls `visit` on claims that together imply the obligation, until it returns false. If every
/// lane count is a number, they are also equivalent to it. Returns whether all were visited.
bool for_each_claim(Logic& logic, const Obligation& obligation,
                    const std::function<bool(const LaneClaim&)>& visit);

} // namespace sylvite::verifier
