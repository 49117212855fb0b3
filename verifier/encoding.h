// Translations of a problem for Z3. Each throws Unsupported for what it cannot express.
#pragma once

#include "verifier/problem.h"

#include <z3++.h>

namespace sylvite::verifier {

/// If the constraints cannot be satisfied, the claim holds. A model is only a guess at a
/// counterexample, for the evaluator to confirm.
struct Encoding {
  z3::expr_vector constraints;
  z3::expr_vector variables; ///< In the problem's order. A float is given by its bits.
};

/// Which of the assumed equalities are used to replace one term by others.
enum class Substitution : uint8_t { None, Multiples, All };

enum class Lemmas : uint8_t { Usual, Many };

struct ArithmeticOptions {
  Substitution substitution = Substitution::None;
  Lemmas lemmas = Lemmas::Usual;
};

/// In linear integer arithmetic, and in real arithmetic for reals.
Encoding encode_arithmetic(z3::context& context, const Problem& problem, ArithmeticOptions options);

/// In bit-vectors and IEEE floats. It covers only those values of an exact variable that fit in
/// `exact_bits`.
Encoding encode_bits(z3::context& context, const Problem& problem, int exact_bits);

} // namespace sylvite::verifier
