#include "verifier/prover.h"

#include "verifier/strategy.h"

#include <algorithm>
#include <set>

namespace sylvite::verifier {

struct Prover::State {
  Strategist strategist;
  std::set<std::vector<uint32_t>> proved; ///< The node ids of each problem.
};

Prover::Prover() : state_(std::make_unique<State>()) {}
Prover::~Prover() = default;

Verdict Prover::prove(const Claim& claim, Effort effort) {
  std::vector<const ir::Symbol*> originals;
  const Problem problem = state_->strategist.maker().make(claim, originals);
  std::vector<uint32_t> key{problem.goal.id()};
  for (const ir::Expr e : problem.assumptions) key.push_back(e.id());
  if (state_->proved.contains(key)) return {Soundness::Proved};

  Verdict verdict = state_->strategist.decide(problem, effort);
  if (verdict.soundness == Soundness::Proved) state_->proved.insert(key);
  for (auto& [symbol, value] : verdict.counterexample) {
    symbol = originals[std::ranges::find(problem.variables, symbol) - problem.variables.begin()];
  }
  return verdict;
}

Verdict prove(const Claim& claim) {
  return Prover().prove(claim);
}

} // namespace sylvite::verifier
