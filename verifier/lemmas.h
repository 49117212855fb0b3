// The one fact about products that the arithmetic encoding uses, and the choice of its instances.
#pragma once

#include "verifier/arithmetic.h"
#include "verifier/encoding.h"

namespace sylvite::verifier {

struct Factor {
  z3::expr value;
  Range range; ///< The lemma leaves out the signs that this rules out.
};

/// True of all integers with `product == a*b`: it is 0 if a factor is, and otherwise it has the
/// sign of a product and `|product| >= |a| + |b| - 1`.
z3::expr product_lemma(const Factor& a, const Factor& b, const z3::expr& product);

/// Requires the instances that are likely to matter, given the terms made so far.
void add_product_lemmas(Arithmetic& arithmetic, Lemmas lemmas);

} // namespace sylvite::verifier
