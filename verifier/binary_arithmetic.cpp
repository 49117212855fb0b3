#include "verifier/binary_arithmetic.h"

#include "verifier/logic.h"

namespace sylvite::verifier {

using ir::Integer;

namespace {

constexpr int greatest_tabulated = 65;

} // namespace

Integer power_of_two(Integer exponent) {
  constexpr int greatest_exponent = 120;
  if (exponent > greatest_exponent) throw Unsupported{};
  return Integer{1} << std::max<Integer>(exponent, 0);
}

Term BinaryArithmetic::common_bits(const Term& a, const Term& b) {
  if (a.value == b.value) return a;
  if (a.value.is_constant()) return masked(b, a.value.constant_term());
  if (b.value.is_constant()) return masked(a, b.value.constant_term());
  const auto [place, is_new] = common_bits_.try_emplace(std::minmax(a.value, b.value));
  if (!is_new) return place->second;

  const bool is_natural = a.range.min >= 0 || b.range.min >= 0;
  place->second =
      arithmetic_.fresh(is_natural ? Range{0, std::max(a.range.max, b.range.max)} : Range{});
  const z3::expr common = arithmetic_.linear(place->second.value);
  const z3::expr x = arithmetic_.linear(a.value);
  const z3::expr y = arithmetic_.linear(b.value);
  arithmetic_.require(z3::implies(x >= 0 || y < 0, common <= x));
  arithmetic_.require(z3::implies(y >= 0 || x < 0, common <= y));
  arithmetic_.require((common < 0) == (x < 0 && y < 0));
  return place->second;
}

/// Each run of ones in the mask keeps the difference of two remainders.
Term BinaryArithmetic::masked(const Term& a, Integer mask) {
  if (mask < 0) return arithmetic_.subtract(a, masked(a, ~mask));
  Polynomial kept;
  for (int bit = 1; mask >> (bit - 1) != 0; ++bit) {
    const Integer edge = ((mask >> (bit - 1)) & 1) - ((mask >> bit) & 1);
    if (edge != 0) kept = kept + arithmetic_.divide(a, power_of_two(bit)).remainder.value * edge;
  }
  return arithmetic_.term(kept, Range::between(0, mask));
}

Term BinaryArithmetic::two_to_the(const Term& exponent) {
  if (exponent.value.is_constant()) return power_of_two(exponent.value.constant_term());
  const auto& [monomial, coefficient] = *exponent.value.terms().rbegin();
  const Term last = arithmetic_.term({monomial, coefficient});
  const Term rest = arithmetic_.subtract(exponent, last);
  if (!rest.value.is_zero() && rest.range.min >= 0 && last.range.min >= 0) {
    const Term first = two_to_the(rest);
    return arithmetic_.multiply(first, two_to_the(last));
  }
  const auto [place, is_new] = powers_.try_emplace(exponent.value);
  if (is_new) {
    const Integer most = exponent.range.max;
    place->second =
        arithmetic_.fresh({1, most <= greatest_tabulated ? power_of_two(most) : Range::infinity});
  }
  return place->second;
}

void BinaryArithmetic::tabulate_powers() {
  for (const auto& [exponent, term] : powers_) {
    const z3::expr power = arithmetic_.linear(term.value);
    const z3::expr count = arithmetic_.linear(exponent);
    for (int row = 0; row <= greatest_tabulated && power_of_two(row) <= term.range.max; ++row) {
      const z3::expr entry = arithmetic_.number(power_of_two(row));
      arithmetic_.require(z3::implies(count >= row, power >= entry) &&
                          z3::implies(count <= row, power <= entry));
    }
  }
}

} // namespace sylvite::verifier
