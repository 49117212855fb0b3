// Decides claims about scalar expressions. Every proof obligation comes down to these.
#pragma once

#include "ir/core/evaluate.h"

#include <memory>
#include <utility>
#include <vector>

namespace sylvite::verifier {

/// For all values of the variables: if every assumption is specified and true, so is the goal. The
/// expressions are scalar and hold only literals, variables, and primitive and derived operators.
struct Claim {
  std::vector<ir::Expr> assumptions;
  ir::Expr goal;
};

enum class Soundness : uint8_t { Proved, Refuted, Unknown };

enum class Effort : uint8_t {
  Test,  ///< Only tries some values, so it seldom proves.
  Quick, ///< Also asks Z3 briefly, which settles most claims.
  Full,
};

using Assignment = std::vector<std::pair<const ir::Symbol*, ir::Scalar>>;

struct Verdict {
  Soundness soundness = Soundness::Unknown;
  Assignment counterexample; ///< If refuted: small values that the evaluator has confirmed.
};

/// Gives the same verdicts on every machine for the same series of claims. It only reads a claim's
/// arena, so threads may share that. Starting Z3 costs more than most proofs: keep one for a
/// series.
class Prover {
public:
  Prover();
  Prover(const Prover&) = delete;
  Prover& operator=(const Prover&) = delete;
  ~Prover();

  Verdict prove(const Claim& claim, Effort effort = Effort::Full);

private:
  struct State;
  std::unique_ptr<State> state_;
};

/// With a Prover of its own.
Verdict prove(const Claim& claim);

} // namespace sylvite::verifier
