// Runs Z3 with a fixed seed and a limit on its work, so that an answer does not depend on the
// clock.
#pragma once

#include "verifier/encoding.h"

#include <memory>

namespace sylvite::verifier {

/// Thrown when Z3 overruns its limit so far that the watchdog has to stop it.
struct Stalled {};

enum class Procedure : uint8_t {
  Simplex,       ///< Z3's older linear arithmetic, which keeps to its limit.
  NewSimplex,    ///< Its default, which has better cuts and can multiply reals.
  RealAlgebra,   ///< Complete for polynomials of reals.
  BitBlasting,   ///< Of bit-vectors.
  FloatBlasting, ///< Of floats too.
};

struct Answer {
  z3::check_result result = z3::unknown;
  unsigned work = 0;             ///< What it took.
  std::vector<ir::Scalar> model; ///< If satisfiable: the nearest value of each variable's type.
};

class Solver {
public:
  Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver();

  z3::context& context() { return context_; }

  /// `work` is in Z3's resource units. A million takes from a tenth to half a second.
  Answer solve(const Problem& problem, const Encoding& encoding, Procedure procedure,
               unsigned work);

private:
  class Watchdog;

  z3::context context_;
  std::unique_ptr<Watchdog> watchdog_;
  unsigned work_so_far_ = 0;
};

} // namespace sylvite::verifier
