#include "ir/algebra/number.h"

#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace sylvite::ir {
namespace {

Constant if_meaningful(const Constant& value) {
  const bool is_real = value && value->type.kind == Kind::Real;
  return is_real && !std::isfinite(value->floating) ? std::nullopt : value;
}

} // namespace

Number Number::in_full(Op op, Number a, Number b) {
  return value_of(
      compute(op, types::exact, {constant(types::exact, a), constant(types::exact, b)}));
}

Number euclid(Number a, Number b) {
  if (!a.is_known() || !b.is_known()) return {};
  a = max(a, 0 - a);
  b = max(b, 0 - b);
  while (!a.is_small() || !b.is_small()) {
    if (b == 0) return a;
    a = std::exchange(b, a % b);
  }
  return std::gcd(static_cast<int64_t>(a.value()), static_cast<int64_t>(b.value()));
}

Constant constant(Type type, Number value) {
  return value.is_known() ? Constant(Scalar::of(type.element(), value.value())) : std::nullopt;
}

Constant constant(Expr literal) {
  if (!literal || !literal.is(Op::Literal)) return std::nullopt;
  return if_meaningful(Scalar::of_literal(literal));
}

Number value_of(const Constant& value) {
  return value ? value->integer : Number();
}

Constant compute(Op op, Type type, std::initializer_list<Constant> operands) {
  std::array<Scalar, 3> values;
  size_t count = 0;
  for (const Constant& operand : operands) {
    if (!operand) return std::nullopt;
    values.at(count++) = *operand;
  }
  return if_meaningful(apply(op, type, std::span(values).first(count)));
}

} // namespace sylvite::ir
