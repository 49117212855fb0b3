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
}

/// Two ramps approach at the difference of their strides, and two divisions make one.
void add_pairs(Instances& instances, const Occurrences& seen) {
  for (const Polynomial& a : seen.factors) {
    for (const Polynomial& b : seen.factors) {
      if (seen.divisions.empty() && a < b) instances.add_all(seen.differences, {a - b});
    }
  }
  for (const auto& [remainder, divisor] : seen.divisions) {
    for (const auto& [other, other_divisor] : seen.divisions) {
      if (divisor < other_divisor) instances.add_all(seen.differences, {divisor * other_divisor});
      instances.add((remainder - other).multiples_of(divisor), divisor);
      instances.add((remainder + other).multiples_of(divisor), divisor);
    }
  }
}

std::vector<int> signs_of(const Range& range) {
  std::vector<int> signs;
  if (range.max > 0) signs.push_back(1);
  if (range.min < 0) signs.push_back(-1);
  return signs;
}

} // namespace

z3::expr product_lemma(const Factor& a, const Factor& b, const z3::expr& product) {
  z3::expr_vector cases(product.ctx());
  for (const Factor* factor : {&a, &b}) {
    if (factor->range.contains(0)) cases.push_back(z3::implies(factor->value == 0, product == 0));
  }
  for (const int a_sign : signs_of(a.range)) {
    for (const int b_sign : signs_of(b.range)) {
      const z3::expr a_size = a_sign * a.value;
      const z3::expr b_size = b_sign * b.value;
      cases.push_back(
          z3::implies(a_size > 0 && b_size > 0, a_sign * b_sign * product >= a_size + b_size - 1));
    }
  }
  return z3::mk_and(cases);
}

void add_product_lemmas(Arithmetic& arithmetic, Lemmas lemmas) {

  const Occurrences& seen = arithmetic.occurrences();
  Instances instances;
  instances.add_all(seen.differences, seen.factors);
  instances.add_all(seen.factors, seen.factors);
  add_uniqueness(instances, seen);
  if (lemmas == Lemmas::Many) {
    add_rare(instances, seen);
    add_pairs(instances, seen);
  }
  const auto factor = [&](const Polynomial& value) {
    return Factor{arithmetic.linear(value), arithmetic.term(value).range};
  };
  for (const auto& [a, b] : instances.pairs()) {
    const z3::expr product = arithmetic.linear(arithmetic.term(a * b).value);
    const Factor first = factor(a);
    arithmetic.require(product_lemma(first, factor(b), product));
  }
}

} // namespace sylvite::verifier
