// Unbounded integer arithmetic as linear constraints. Z3 sees each product of unknowns as one more
// unknown, and learns what it needs about products from instances of one lemma.
#pragma once

#include "verifier/polynomial.h"
#include "verifier/range.h"

#include <z3++.h>

#include <set>
#include <tuple>

namespace sylvite::verifier {

/// A value, and bounds that follow from the constraints so far.
struct Term {
  Polynomial value;
  Range range;

  Term(ir::Integer constant = 0) : value(constant), range(Range::between(constant, constant)) {}
  Term(Polynomial polynomial, Range bounds) : value(std::move(polynomial)), range(bounds) {}
};

struct Division {
  Term quotient;
  Term remainder;
};

/// What the choice of lemmas needs to know.
struct Occurrences {
  std::set<Polynomial> differences; ///< `left - right` of each comparison.
  std::set<Polynomial> factors;     ///< Of products of unknowns, and unknown divisors.
  std::set<Polynomial> quotients;   ///< By unknown divisors.
  std::set<std::pair<Polynomial, Polynomial>> divisions; ///< Remainders and their divisors.
};

class Arithmetic {
public:
  explicit Arithmetic(z3::context& context) : context_(context), constraints_(context) {}

  const z3::expr_vector& constraints() const { return constraints_; }
  const Occurrences& occurrences() const { return occurrences_; }

  void require(const z3::expr& fact);
  void require_within(const Polynomial& value, const Range& range);

  Term fresh(const Range& range);
  /// With the substitutions made, and the range narrowed by all that is known.
  Term term(Polynomial value, const Range& range = {}) const;

  Term add(const Term& a, const Term& b) const;
  Term subtract(const Term& a, const Term& b) const;
  Term multiply(const Term& a, const Term& b);
  /// Euclidean. Both parts are 0 if the divisor is.
  Division divide(const Term& a, const Term& b);
  Term choose(const z3::expr& condition, const Term& a, const Term& b);
  Term minimum(const Term& a, const Term& b);
  Term maximum(const Term& a, const Term& b);

  /// These give `true` or `false` outright where the ranges decide.
  z3::expr at_most(const Term& a, const Term& b);
  z3::expr equal(const Term& a, const Term& b);

  /// Notes for later terms what the constraints already imply.
  void learn(const Polynomial& value, const Range& range);
  void learn_nonzero(const Term& term);
  /// From now on `to` is written for `from`. The constraints imply that they are equal.
  void substitute(Monomial from, Polynomial to);

  z3::expr linear(const Polynomial& value);
  z3::expr number(ir::Integer value) const;

private:
  Range range_of(const Monomial& monomial) const;
  z3::expr unknown(const Monomial& monomial);
  bool is_nonzero(const Term& term) const;
  Division divide_by_constant(const Term& a, ir::Integer divisor);
  Division divide_by_unknown(const Term& a, const Term& b);

  z3::context& context_;
  z3::expr_vector constraints_;
  Occurrences occurrences_;
  Atom atom_count_ = 0;
  std::map<Monomial, z3::expr> unknowns_;
  std::map<Polynomial, Range> ranges_; ///< The keys have no constant term.
  std::set<Polynomial> nonzero_;
  std::vector<std::pair<Monomial, Polynomial>> substitutions_;
  std::map<std::pair<Polynomial, Polynomial>, Division> divisions_;
  /// The dividend and the divisor of each quotient by a constant.
  std::map<Polynomial, std::pair<Polynomial, ir::Integer>> constant_quotients_;
  /// By the id of the condition, which the constraints keep alive.
  std::map<std::tuple<unsigned, Polynomial, Polynomial>, Term> choices_;
};

} // namespace sylvite::verifier
