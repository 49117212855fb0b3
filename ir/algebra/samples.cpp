#include "ir/algebra/samples.h"

#include <algorithm>
#include <functional>

namespace sylvite::ir {
namespace {

/// Well beyond the usual constants, and far from the limit of exact products.
constexpr int64_t spread = 1 << 14;

double within(const Facts& facts, int64_t value) {
  if (facts.modulus > 1) value += facts.remainder - value % facts.modulus;
  return static_cast<double>(std::max(facts.min, std::min(value, facts.max)));
}

double quotient(double x, double y) {
  if (y == 0) return 0;
  return y > 0 ? std::floor(x / y) : -std::floor(x / -y);
}

} // namespace

void Samples::remember(Expr e) {
  constexpr size_t least_size = 48;
  Values values = compute(e);
  if (std::isnan(values[0])) values = {};
  if (e.id() >= values_.size()) values_.resize(least_size + 2 * size_t{e.id()}, {NAN, NAN});
  values_[e.id()] = values;
}

/// Any other operator stands for an unknown that its facts limit, as it does in a proof.
Samples::Values Samples::compute(Expr e) {
  const auto each = [&](auto op) {
    const Values a = values_of(e[0]);
    const Values b = values_of(e[1]);
    return Values{op(a[0], b[0]), op(a[1], b[1])};
  };
  const bool is_arithmetic = !e.operands().empty() && e[0].type().is_exact();
  switch (is_arithmetic || e.is(Op::Select) ? e.op() : Op::Variable) {
  case Op::Add: return each(std::plus());
  case Op::Sub: return each(std::minus());
  case Op::Mul: return each(std::multiplies());
  case Op::Div: return each(quotient);
  case Op::Mod: return each([](double x, double y) { return y == 0 ? 0 : x - quotient(x, y) * y; });
  case Op::Min: return each([](double x, double y) { return std::min(x, y); });
  case Op::Max: return each([](double x, double y) { return std::max(x, y); });
  case Op::Lt: return each([](double x, double y) { return x < y ? 1.0 : 0.0; });
  case Op::Le: return each([](double x, double y) { return x <= y ? 1.0 : 0.0; });
  case Op::Likely: return values_of(e[0]);
  case Op::Select: {
    const Values condition = values_of(e[0]);
    return {values_of(e[condition[0] != 0 ? 1 : 2])[0], values_of(e[condition[1] != 0 ? 1 : 2])[1]};
  }
  default: break;
  }
  const int64_t value = e.node().hash % (2 * spread) - spread;
  return {within(e.facts(), value), within(e.facts(), -value)};
}

} // namespace sylvite::ir
