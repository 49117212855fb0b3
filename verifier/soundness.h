// Decides whether a rule is true.
#pragma once

#include "verifier/prover.h"
#include "verifier/rule.h"

#include <optional>
#include <string>
#include <vector>

namespace sylvite::verifier {

struct Shown {
  std::string label;
  std::optional<ir::Value> value; ///< Empty if it is unspecified.
};

/// Values that the evaluator gave when it ran the rule.
struct Counterexample {
  std::vector<Shown> inputs; ///< The wildcards, the lane counts and the queries.
  std::vector<Shown> sides;
};

struct Finding {
  Soundness soundness = Soundness::Unknown;
  Counterexample counterexample; ///< If refuted.
};

/// For every lane count. It only reads the rule's arena.
Finding check_soundness(Prover& prover, const RuleFile& file, const Instance& rule,
                        Effort effort = Effort::Full);

/// Whether it is proved that the guard never holds where the folds fit.
bool never_fires(Prover& prover, const RuleFile& file, const Instance& rule);

} // namespace sylvite::verifier
