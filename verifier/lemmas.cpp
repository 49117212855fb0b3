#include "verifier/lemmas.h"

namespace sylvite::verifier {
namespace {

/// The factors of the instances to add. The lemma is symmetric in their order and their signs.
class Instances {
public:
  void add(const Polynomial& a, const Polynomial& b) {
    constexpr size_t most = 2000;
    if (a.is_constant() || b.is_constant()) return;
    pairs_.insert(std::minmax({std::max(a, -a), std::max(b, -b)}));
    if (pairs_.size() > most) throw Unsupported{};
  }

  void add_all(const std::set<Polynomial>& as, const std::set<Polynomial>& bs) {
    for (const Polynomial& a : as) {
      for (const Polynomial& b : bs) add(a, b);
    }
  }

  const auto& pairs() const { return pairs_; }

private:
  std::set<std::pair<Polynomial, Polynomial>> pairs_;
};

/// A quotient is unique: if `k*divisor` is a difference of two remainders, then `k` is 0.
void add_uniqueness(Instances& instances, const Occurrences& seen) {
  for (const auto& [remainder, divisor] : seen.divisions) {
    for (const Polynomial& difference : seen.differences) {
      for (const int sign : {0, 1, -1}) {
        instances.add((difference + remainder * sign).multiples_of(divisor), divisor);
      }
    }
  }
}

/// The atoms of products, the quotients, and each factor's distance from 1 and -1.
void add_rare(Instances& instances, const Occurrences& seen) {
  std::set<Polynomial> multipliers = seen.quotients;
  for (const Polynomial& difference : seen.differences) {
    for (const auto& [monomial, coefficient] : difference.terms()) {
      if (monomial.size() < 2) continue;
      for (const Atom atom : monomial) multipliers.insert({{atom}, 1});
    }
  }
  instances.add_all(seen.differences, multipliers);
  instances.add_all(multipliers, multipliers);
  multipliers.insert(seen.factors.begin(), seen.factors.end());
  for (const Polynomial& factor : seen.factors) {
    instances.add_all({factor, factor - 1, factor + 1}, multipliers);
  }
  for (const auto& [remainder, divisor] : seen.divisions) {
    for (const auto& [other, other_divisor] : seen.divisions) {
      instances.add((remainder - other).multiples_of(divisor), divisor);
      instances.add((remainder + other).multiples_of(divisor), divisor);
    }
  }
}

} // namespace

z3::expr product_lemma(const z3::expr& a, const z3::expr& b, const z3::expr& product) {
  return z3::implies(a == 0 || b == 0, product == 0) &&
         z3::implies(a > 0 && b > 0, product >= a + b - 1) &&
         z3::implies(a > 0 && b < 0, -product >= a - b - 1) &&
         z3::implies(a < 0 && b > 0, -product >= b - a - 1) &&
         z3::implies(a < 0 && b < 0, product >= -a - b - 1);
}

void add_product_lemmas(Arithmetic& arithmetic, Lemmas lemmas) {
  if (lemmas == Lemmas::None) return;
  const Occurrences& seen = arithmetic.occurrences();
  Instances instances;
  instances.add_all(seen.differences, seen.factors);
  instances.add_all(seen.factors, seen.factors);
  add_uniqueness(instances, seen);
  if (lemmas == Lemmas::Many) add_rare(instances, seen);
  for (const auto& [a, b] : instances.pairs()) {
    const z3::expr first = arithmetic.linear(a);
    const z3::expr second = arithmetic.linear(b);
    arithmetic.require(
        product_lemma(first, second, arithmetic.linear(arithmetic.term(a * b).value)));
  }
}

} // namespace sylvite::verifier
