// Bitwise operators and powers of two, as far as arithmetic can express them.
#pragma once

#include "verifier/arithmetic.h"

namespace sylvite::verifier {

/// Throws Unsupported if a polynomial could not hold it.
ir::Integer power_of_two(ir::Integer exponent);

class BinaryArithmetic {
public:
  explicit BinaryArithmetic(Arithmetic& arithmetic) : arithmetic_(arithmetic) {}

  /// `a & b`. Unless one is a constant, it is an unknown with some bounds.
  Term common_bits(const Term& a, const Term& b);

  /// 1 if the exponent is negative.
  Term two_to_the(const Term& exponent);

  /// Requires the value of each unknown power at each small exponent. Few proofs need these.
  void tabulate_powers();

private:
  Term masked(const Term& a, ir::Integer mask);

  Arithmetic& arithmetic_;
  std::map<std::pair<Polynomial, Polynomial>, Term> common_bits_;
  std::map<Polynomial, Term> powers_; ///< By exponent.
};

} // namespace sylvite::verifier
