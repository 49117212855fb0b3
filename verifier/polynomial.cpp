#include "verifier/polynomial.h"

#include "verifier/logic.h"

#include <algorithm>
#include <iterator>

namespace sylvite::verifier {

using ir::Integer;

std::optional<Monomial> quotient_of(const Monomial& dividend, const Monomial& divisor) {
  if (!std::ranges::includes(dividend, divisor)) return std::nullopt;
  Monomial quotient;
  std::ranges::set_difference(dividend, divisor, std::back_inserter(quotient));
  return quotient;
}

Integer floor_quotient(Integer dividend, Integer divisor) {
  return dividend / divisor - (dividend % divisor < 0);
}

void Polynomial::add(const Monomial& monomial, Integer coefficient) {
  constexpr size_t most_terms = 2000;
  // Leaves room to add two coefficients, or to negate one.
  constexpr Integer too_large = Integer{1} << 126;
  const auto fits = [](Integer value) { return -too_large < value && value < too_large; };
  if (coefficient == 0) return;
  if (!fits(coefficient) || terms_.size() > most_terms) throw Unsupported{};
  const Integer sum = terms_[monomial] += coefficient;
  if (!fits(sum)) throw Unsupported{};
  if (sum == 0) terms_.erase(monomial);
}

Integer Polynomial::constant_term() const {
  return !terms_.empty() && terms_.begin()->first.empty() ? terms_.begin()->second : 0;
}

Polynomial Polynomial::multiples_of(const Polynomial& divisor) const {
  const auto& [last, scale] = *divisor.terms_.rbegin();
  Polynomial result;
  for (const auto& [monomial, coefficient] : terms_) {
    const std::optional<Monomial> quotient = quotient_of(monomial, last);
    if (quotient && coefficient % scale == 0) result.add(*quotient, coefficient / scale);
  }
  return result;
}

Polynomial Polynomial::rounded_quotient(Integer divisor) const {
  Polynomial result;
  for (const auto& [monomial, coefficient] : terms_) {
    const Integer bias = monomial.empty() ? 0 : (divisor - 1) / 2;
    result.add(monomial, floor_quotient(coefficient + bias, divisor));
  }
  return result;
}

Polynomial Polynomial::replace(const Monomial& from, const Polynomial& to) const {
  const Polynomial whole(from, 1);
  const Polynomial multiples = multiples_of(whole);
  return multiples.is_zero() ? *this : *this + multiples * (to - whole);
}

Polynomial operator+(Polynomial a, const Polynomial& b) {
  for (const auto& [monomial, coefficient] : b.terms_) a.add(monomial, coefficient);
  return a;
}

Polynomial operator*(const Polynomial& a, const Polynomial& b) {
  Polynomial product;
  for (const auto& [left, left_coefficient] : a.terms_) {
    for (const auto& [right, right_coefficient] : b.terms_) {
      Monomial monomial;
      std::ranges::merge(left, right, std::back_inserter(monomial));
      Integer coefficient = 0;
      if (__builtin_mul_overflow(left_coefficient, right_coefficient, &coefficient)) {
        throw Unsupported{};
      }
      product.add(monomial, coefficient);
    }
  }
  return product;
}

} // namespace sylvite::verifier
