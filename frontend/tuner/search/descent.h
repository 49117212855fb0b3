// Finds a good schedule by the cost model alone: it takes whatever change looks best, until none
// looks better.
#pragma once

#include "frontend/tuner/optimizations/optimization.h"

#include <functional>
#include <vector>

namespace sylvite::tuner {

class Descent {
public:
  /// Once `must_stop` holds, it returns what it has.
  Descent(const Machine& machine, std::function<bool()> must_stop)
      : machine_(machine), must_stop_(std::move(must_stop)) {}

  /// A schedule for the algorithm and for each rewriting of it that is of use, best first.
  std::vector<Candidate> explore(const Candidate& plain) const;
  /// Improves the places and the loops.
  Candidate improve(Candidate candidate) const;
  /// One configuration of an optimization, rated, with the loops near a Func that has moved
  /// adjusted to it. Empty if it is not legal.
  std::optional<Candidate> step(const Candidate& from, const Optimization& optimization, int stage,
                                int n) const;

private:
  std::optional<Candidate> rated(const Candidate& from, const Optimization& optimization, int stage,
                                 int n) const;
  bool take_best(Candidate& candidate, const Optimization& optimization, int stage) const;
  void improve_loops(Candidate& candidate, const std::vector<int>& stages) const;
  bool improve_place(Candidate& candidate, int stage, bool is_thorough) const;
  bool improve_host(Candidate& candidate, int stage) const;

  Machine machine_;
  std::function<bool()> must_stop_;
};

} // namespace sylvite::tuner
