// Expanded polynomials with integer coefficients: the normal form of `+`, `-` and `*`.
#pragma once

#include "ir/core/type.h"

#include <compare>
#include <map>
#include <optional>
#include <vector>

namespace sylvite::verifier {

/// An unknown integer, by number.
using Atom = uint32_t;

/// A product of atoms, sorted. The empty one is 1.
using Monomial = std::vector<Atom>;

/// `dividend / divisor`, if every atom of the divisor is there to cancel.
std::optional<Monomial> quotient_of(const Monomial& dividend, const Monomial& divisor);

/// Rounds down. The divisor is positive.
ir::Integer floor_quotient(ir::Integer dividend, ir::Integer divisor);

/// Arithmetic throws Unsupported if a coefficient overflows or there are too many terms.
class Polynomial {
public:
  using Terms = std::map<Monomial, ir::Integer>;

  Polynomial(ir::Integer constant = 0) { add({}, constant); }
  Polynomial(const Monomial& monomial, ir::Integer coefficient) { add(monomial, coefficient); }

  /// No coefficient is zero.
  const Terms& terms() const { return terms_; }
  ir::Integer constant_term() const;
  bool is_constant() const { return terms_.empty() || terms_.rbegin()->first.empty(); }
  bool is_zero() const { return terms_.empty(); }

  /// The terms that are multiples of the divisor's last term, divided by that.
  Polynomial multiples_of(const Polynomial& divisor) const;
  /// The polynomial `k` for which `*this - k*divisor` has the smallest coefficients, and a
  /// constant term from 0 up to the divisor, which is positive.
  Polynomial rounded_quotient(ir::Integer divisor) const;
  /// With one occurrence of `from` replaced in each term.
  Polynomial replace(const Monomial& from, const Polynomial& to) const;

  friend Polynomial operator+(Polynomial a, const Polynomial& b);
  friend Polynomial operator*(const Polynomial& a, const Polynomial& b);
  friend Polynomial operator-(const Polynomial& a) { return a * -1; }
  friend Polynomial operator-(const Polynomial& a, const Polynomial& b) { return a + -b; }
  friend auto operator<=>(const Polynomial&, const Polynomial&) = default;

private:
  void add(const Monomial& monomial, ir::Integer coefficient);

  Terms terms_;
};

} // namespace sylvite::verifier
