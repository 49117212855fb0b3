// Decides claims about scalar expressions. Every proof obligation comes down to these.
#pragma once

#include "ir/core/evaluate.h"

#include <utility>
#include <vector>

namespace sylvite::verifier {

/// For all values of the variables: if every assumption holds, so does the goal. The expressions
/// are scalar and hold only literals, variables, and primitive and derived operators.
struct Claim {
  std::vector<ir::Expr> assumptions;
  ir::Expr goal;
};

enum class Soundness : uint8_t { Proved, Refuted, Unknown };

using Assignment = std::vector<std::pair<const ir::Symbol*, ir::Scalar>>;

struct Verdict {
  Soundness soundness = Soundness::Unknown;
  Assignment counterexample; ///< If refuted: small values that the evaluator has confirmed.
};

/// Gives the same verdict on every machine. It only reads the claim's arena, so threads may share it.
Verdict prove(const Claim& claim);

} // namespace sylvite::verifier
