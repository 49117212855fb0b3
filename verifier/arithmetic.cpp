#include "verifier/arithmetic.h"

#include "ir/core/evaluate.h"

namespace sylvite::verifier {

using ir::Integer;

namespace {

Range point(Integer value) {
  return Range::between(value, value);
}

/// Of the Euclidean quotient by a positive constant.
Range quotient_range(const Range& a, Integer divisor) {
  return {a.has_min() ? floor_quotient(a.min, divisor) : a.min,
          a.has_max() ? floor_quotient(a.max, divisor) : a.max};
}

/// A quotient is no further from zero than its dividend.
Range quotient_range(const Range& a, const Range& b) {
  const Range forwards = a.hull(point(0));
  return b.min >= 0 ? forwards : forwards.hull(-forwards);
}

Range remainder_range(const Range& a, const Range& b) {
  const Integer below_divisor =
      b.magnitude() == Range::infinity ? Range::infinity : std::max<Integer>(b.magnitude() - 1, 0);
  return {0, a.min >= 0 ? std::min(a.max, below_divisor) : below_divisor};
}

} // namespace

z3::expr Arithmetic::number(Integer value) const {
  const auto narrow = static_cast<int64_t>(value);
  return narrow == value ? context_.int_val(narrow)
                         : context_.int_val(ir::to_string(value).c_str());
}

z3::expr Arithmetic::unknown(const Monomial& monomial) {
  if (const auto known = unknowns_.find(monomial); known != unknowns_.end()) return known->second;
  const z3::expr result(context_, Z3_mk_fresh_const(context_, "m", context_.int_sort()));
  unknowns_.emplace(monomial, result);
  if (monomial.size() > 1) require_within({monomial, 1}, range_of(monomial));
  return result;
}

z3::expr Arithmetic::linear(const Polynomial& value) {
  z3::expr_vector terms(context_);
  for (const auto& [monomial, coefficient] : value.terms()) {
    terms.push_back(monomial.empty()   ? number(coefficient)
                    : coefficient == 1 ? unknown(monomial)
                                       : number(coefficient) * unknown(monomial));
  }
  return terms.empty() ? number(0) : terms.size() == 1 ? terms[0] : z3::sum(terms);
}

void Arithmetic::require(const z3::expr& fact) {
  if (!fact.is_true()) constraints_.push_back(fact);
}

void Arithmetic::require_within(const Polynomial& value, const Range& range) {
  if (range.has_min()) require(linear(value) >= number(range.min));
  if (range.has_max()) require(linear(value) <= number(range.max));
  learn(value, range);
}

void Arithmetic::learn(const Polynomial& value, const Range& range) {
  if (value.is_constant()) return;
  const Polynomial varying = value - value.constant_term();
  const Range known = ranges_[varying].intersection(range + point(-value.constant_term()));
  ranges_[varying] = known;
  ranges_[-varying] = -known;
}

void Arithmetic::learn_nonzero(const Term& term) {
  nonzero_.insert({term.value, -term.value});
  if (term.range.min == 0) learn(term.value, {.min = 1});
  if (term.range.max == 0) learn(term.value, {.max = -1});
}

bool Arithmetic::is_nonzero(const Term& term) const {
  return !term.range.contains(0) || nonzero_.contains(term.value);
}

void Arithmetic::substitute(Monomial from, Polynomial to) {
  substitutions_.emplace_back(std::move(from), std::move(to));
}

Range Arithmetic::range_of(const Monomial& monomial) const {
  const auto known = [&](const Monomial& part) {
    const auto found = ranges_.find({part, 1});
    return found == ranges_.end() ? Range{} : found->second;
  };
  Range range = point(1);
  for (const Atom atom : monomial) range = range * known({atom});
  return monomial.size() > 1 ? range.intersection(known(monomial)) : range;
}

Term Arithmetic::fresh(const Range& range) {
  const Polynomial atom({atom_count_++}, 1);
  require_within(atom, range);
  return {atom, range};
}

Term Arithmetic::term(Polynomial value, const Range& range) const {
  // Each substitution is sound, so stopping early can only cost a proof.
  constexpr int passes = 3;
  for (int pass = 0; pass < passes; ++pass) {
    for (const auto& [from, to] : substitutions_) value = value.replace(from, to);
  }
  Range sum = point(0);
  for (const auto& [monomial, coefficient] : value.terms()) {
    sum = sum + range_of(monomial) * point(coefficient);
  }
  if (const auto known = ranges_.find(value - value.constant_term()); known != ranges_.end()) {
    sum = sum.intersection(known->second + point(value.constant_term()));
  }
  return {std::move(value), sum.intersection(range)};
}

Term Arithmetic::add(const Term& a, const Term& b) const {
  return term(a.value + b.value, a.range + b.range);
}

Term Arithmetic::subtract(const Term& a, const Term& b) const {
  return term(a.value - b.value, a.range + -b.range);
}

Term Arithmetic::multiply(const Term& a, const Term& b) {
  const Term product = term(a.value * b.value, a.range * b.range);
  if (!a.value.is_constant() && !b.value.is_constant()) {
    occurrences_.factors.insert({a.value, b.value});
    require_within(product.value, product.range);
  }
  return product;
}

z3::expr Arithmetic::at_most(const Term& a, const Term& b) {
  const Term difference = subtract(a, b);
  occurrences_.differences.insert(difference.value);
  if (difference.range.max <= 0) return context_.bool_val(true);
  if (difference.range.min > 0) return context_.bool_val(false);
  return linear(difference.value) <= 0;
}

z3::expr Arithmetic::equal(const Term& a, const Term& b) {
  const Term difference = subtract(a, b);
  occurrences_.differences.insert(difference.value);
  if (difference.value.is_zero()) return context_.bool_val(true);
  if (is_nonzero(difference)) return context_.bool_val(false);
  return linear(std::max(difference.value, -difference.value)) == 0;
}

Term Arithmetic::choose(const z3::expr& condition, const Term& a, const Term& b) {
  if (condition.is_true()) return a;
  if (condition.is_false()) return b;
  const Range range = a.range.hull(b.range);
  if (a.value == b.value) return {a.value, range};
  const auto [place, is_new] = choices_.try_emplace({condition.id(), a.value, b.value});
  if (is_new) {
    const Polynomial chosen = (place->second = fresh(range)).value;
    occurrences_.differences.insert({chosen - a.value, chosen - b.value});
    require(z3::ite(condition, linear(chosen - a.value) == 0, linear(chosen - b.value) == 0));
  }
  return term(place->second.value, range);
}

Term Arithmetic::minimum(const Term& a, const Term& b) {
  if (b.value < a.value) return minimum(b, a);
  if (b.range.max <= a.range.min) return b;
  const Term least = choose(at_most(a, b), a, b);
  return term(least.value, least.range.intersection({.max = std::min(a.range.max, b.range.max)}));
}

Term Arithmetic::maximum(const Term& a, const Term& b) {
  if (b.value < a.value) return maximum(b, a);
  if (b.range.max <= a.range.min) return a;
  const Term most = choose(at_most(a, b), b, a);
  return term(most.value, most.range.intersection({.min = std::max(a.range.min, b.range.min)}));
}

Division Arithmetic::divide(const Term& a, const Term& b) {
  if (b.value.is_zero() || a.value.is_zero()) return {};
  if (b.value.is_constant()) {
    const Integer divisor = b.value.constant_term();
    const Division result = divide_by_constant(a, divisor < 0 ? -divisor : divisor);
    return {divisor < 0 ? subtract(0, result.quotient) : result.quotient, result.remainder};
  }
  // Plain multiples of the divisor go straight to the quotient, so that like divisions meet.
  const bool splits = is_nonzero(b) && b.value.terms().size() == 1;
  const Polynomial whole = splits ? a.value.multiples_of(b.value) : 0;
  const Term rest = whole.is_zero() ? a : term(a.value - whole * b.value);
  const Division part = rest.value.is_zero() ? Division{} : divide_by_unknown(rest, b);
  if (!whole.is_zero()) occurrences_.factors.insert({whole, b.value});
  const Term quotient = term(whole + part.quotient.value, quotient_range(a.range, b.range));
  require_within(quotient.value, quotient.range);
  return {quotient, term(part.remainder.value, remainder_range(a.range, b.range))};
}

Division Arithmetic::divide_by_constant(const Term& a, Integer divisor) {
  const Range range = quotient_range(a.range, divisor);
  const Range below_divisor = Range::between(0, divisor - 1);
  if (range.min == range.max) return {range.min, subtract(a, multiply(range.min, divisor))};
  if (const auto inner = constant_quotients_.find(a.value); inner != constant_quotients_.end()) {
    // Dividing twice is dividing by the product, and then like quotients meet.
    const auto [dividend, first] = inner->second;
    if (const Range both = point(first) * point(divisor); both.max < Integer{1} << 100) {
      const Term quotient =
          term(divide_by_constant(term(dividend), both.max).quotient.value, range);
      const Term left = term(a.value - quotient.value * divisor, below_divisor);
      require_within(left.value, below_divisor);
      return {quotient, left};
    }
  }
  const Polynomial whole = a.value.rounded_quotient(divisor);
  const Term rest = term(a.value - whole * divisor);
  // A substitution that `a` had missed can make the rest any constant at all.
  if (rest.value.is_constant() && below_divisor.contains(rest.value.constant_term())) {
    return {term(whole, range), rest};
  }

  const auto [place, is_new] = divisions_.try_emplace({rest.value, divisor});
  Division& part = place->second;
  if (is_new) {
    part.quotient = fresh(quotient_range(rest.range, divisor));
    part.remainder = {rest.value - part.quotient.value * divisor, below_divisor};
    require(linear(part.remainder.value) >= 0 && linear(part.remainder.value) < number(divisor));
    learn(part.remainder.value, below_divisor);
    constant_quotients_[part.quotient.value] = {rest.value, divisor};
    occurrences_.differences.insert({part.remainder.value, part.remainder.value - divisor});
  }
  return {term(whole + part.quotient.value, range), term(part.remainder.value, below_divisor)};
}

Division Arithmetic::divide_by_unknown(const Term& a, const Term& b) {
  const auto [place, is_new] = divisions_.try_emplace({a.value, b.value});
  if (!is_new) return place->second;

  const Term quotient = fresh(quotient_range(a.range, b.range));
  const Term left = term(a.value - quotient.value * b.value);
  const z3::expr r = linear(left.value);
  const z3::expr d = linear(b.value);
  const z3::expr is_remainder = r >= 0 && (b.range.min >= 0 ? r < d : r < d || r < -d);
  occurrences_.factors.insert(b.value);
  occurrences_.quotients.insert(quotient.value);
  occurrences_.divisions.insert({left.value, b.value});
  occurrences_.differences.insert({quotient.value, left.value, left.value - b.value});
  if (b.range.min < 0) occurrences_.differences.insert(left.value + b.value);
  if (is_nonzero(b)) {
    require(is_remainder);
    return place->second = {quotient, left};
  }
  const z3::expr by_zero = d == 0;
  require(z3::ite(by_zero, linear(quotient.value) == 0, is_remainder));
  return place->second = {quotient, {left.value - choose(by_zero, a, 0).value, {.min = 0}}};
}

} // namespace sylvite::verifier
