// Which methods are tried on a problem, and in what order.
#pragma once

#include "verifier/problem.h"

#include <memory>

namespace sylvite::verifier {

class Solver;

/// What a series of problems shares.
class Strategist {
public:
  Strategist();
  Strategist(const Strategist&) = delete;
  Strategist& operator=(const Strategist&) = delete;
  ~Strategist();

  ProblemMaker& maker() { return maker_; }
  Verdict decide(const Problem& problem, Effort effort);

private:
  class Attempt;

  Solver& solver();

  ProblemMaker maker_;
  std::unique_ptr<Solver> solver_; ///< Started when first needed.
  int64_t work_left_ = 0;          ///< For the claim in hand, with all its cases.
};

} // namespace sylvite::verifier
