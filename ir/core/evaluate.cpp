#include "ir/core/evaluate.h"

#include "ir/core/derived_operators.h"
#include "ir/core/diagnostic.h"
#include "ir/core/evaluator.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace sylvite::ir {
namespace {

/// Empty where the value is unspecified.
using Lane = std::optional<Scalar>;
using Lanes = std::vector<Lane>;

constexpr int integer_bits = 128;

Scalar truth(bool holds) {
  return {types::boolean, holds};
}

Scalar cast(Type type, const Scalar& x) {
  return x.type.is_floating() ? Scalar::of_float(type, x.floating) : Scalar::of(type, x.integer);
}

/// Integer itself wraps, which does no harm to a narrower type that wraps.
Lane wrapped(Type type, Integer value, bool overflowed) {
  if (overflowed && type.is_exact()) return std::nullopt;
  return Scalar::of(type, value);
}

Lane add_sub_mul(Op op, Type type, Integer x, Integer y) {
  Integer result = 0;
  const bool overflowed = op == Op::Add   ? __builtin_add_overflow(x, y, &result)
                          : op == Op::Sub ? __builtin_sub_overflow(x, y, &result)
                                          : __builtin_mul_overflow(x, y, &result);
  return wrapped(type, result, overflowed);
}

Lane divide(Type type, Integer x, Integer y) {
  if (y == 0) return Scalar::of(type, 0);
  if (y == -1) return add_sub_mul(Op::Sub, type, 0, x);
  const Integer adjustment = x % y >= 0 ? 0 : y > 0 ? -1 : 1;
  return Scalar::of(type, x / y + adjustment);
}

Integer modulo(Integer x, Integer y) {
  if (y == 0 || y == -1) return 0;
  const Integer remainder = x % y;
  return remainder >= 0 ? remainder : y > 0 ? remainder + y : remainder - y;
}

/// An exact value is unbounded, so it has no width for the amount to exceed.
Lane shift(Op op, Type type, Integer x, Integer amount) {
  if (!type.is_exact() && (amount <= -type.bits || type.bits <= amount)) return std::nullopt;
  const auto clamped = static_cast<int>(std::clamp<Integer>(amount, -integer_bits, integer_bits));
  const int count = std::min(std::abs(clamped), integer_bits - 1);
  if ((op == Op::Shr) == (amount >= 0)) return Scalar::of(type, x >> count);
  const Integer shifted = x << count;
  return wrapped(type, shifted, shifted >> count != x || (x != 0 && count != std::abs(clamped)));
}

Lane apply_to_integers(Op op, Type type, const Scalar& first, Integer y) {
  const Integer x = first.integer;
  switch (op) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul: return add_sub_mul(op, type, x, y);
  case Op::Div: return divide(type, x, y);
  case Op::Mod: return Scalar::of(type, modulo(x, y));
  case Op::And:
  case Op::BitAnd: return Scalar::of(type, x & y);
  case Op::Or:
  case Op::BitOr: return Scalar::of(type, x | y);
  case Op::BitXor: return Scalar::of(type, x ^ y);
  case Op::Not:
  case Op::BitNot: return Scalar::of(type, ~x);
  case Op::Shl:
  case Op::Shr: return shift(op, type, x, y);
  case Op::Popcount: return Scalar::of(type, std::popcount(first.bits()));
  case Op::CountLeadingZeros:
    return Scalar::of(type, std::countl_zero(first.bits()) - (64 - type.bits));
  case Op::CountTrailingZeros:
    return Scalar::of(type, std::min<int>(std::countr_zero(first.bits()), type.bits));
  default: internal_error("this operator does not apply to integers");
  }
}

/// `x*y + z` as a double that rounds to the type as the true value does.
double fused_multiply_add(Type type, double x, double y, double z) {
  if (type.bits == 64) return std::fma(x, y, z);
  const double product = x * y; // Narrow operands make this exact.
  const double sum = product + z;
  const double lost = std::abs(product) > std::abs(z) ? z - (sum - product) : product - (sum - z);
  const bool is_odd = (std::bit_cast<uint64_t>(sum) & 1) != 0;
  if (!std::isfinite(sum) || lost == 0 || is_odd) return sum;
  return std::nextafter(sum, lost * INFINITY);
}

/// A double has more than twice the digits of a narrower type, so rounding twice does no harm.
double apply_to_floats(Op op, Type type, double x, double y, double z) {
  const auto rounded = [&](double value) { return Scalar::of_float(type, value).floating; };
  switch (op) {
  case Op::Add: return x + y;
  case Op::Sub: return x - y;
  case Op::Mul: return x * y;
  case Op::Div: return x / y;
  case Op::Mod: return x - rounded(y * std::floor(rounded(x / y)));
  case Op::Neg: return -x;
  case Op::Sqrt: return std::sqrt(x);
  case Op::Floor: return std::floor(x);
  case Op::Ceil: return std::ceil(x);
  case Op::Round: return std::nearbyint(x);
  case Op::Trunc: return std::trunc(x);
  case Op::Fma: return fused_multiply_add(type, x, y, z);
  default: internal_error("this operator does not apply to floats");
  }
}

bool less(const Scalar& x, const Scalar& y) {
  return x.type.is_floating() ? x.floating < y.floating : x.integer < y.integer;
}

bool equal(const Scalar& x, const Scalar& y) {
  return x.type.is_floating() ? x.floating == y.floating : x.integer == y.integer;
}

/// The domain in which a derived operator's definition computes a number.
struct Numbers {
  using Element = Scalar;

  bool specified = true;

  static Type type_of(const Scalar& x) { return x.type; }
  static Scalar constant(Type type, Integer value) { return Scalar::of(type, value); }
  Scalar apply(Op op, Type type, std::initializer_list<Scalar> operands) {
    const Lane result = ir::apply(op, type, {operands.begin(), operands.size()});
    specified = specified && result;
    return result.value_or(Scalar{type});
  }
};

Lane apply_derived(Op op, Type type, std::span<const Scalar> operands) {
  Numbers domain;
  const Scalar result = DerivedOperators<Numbers>::define(domain, op, type, operands);
  return domain.specified ? Lane(result) : std::nullopt;
}

std::optional<Value> if_specified(const Lanes& lanes) {
  Value value;
  for (const Lane& lane : lanes) {
    if (!lane) return std::nullopt;
    value.push_back(*lane);
  }
  return value;
}

Lane apply_to_lanes(Op op, Type type, const Lane& x, const Lane& y) {
  return x && y ? apply(op, type, std::array{*x, *y}) : std::nullopt;
}

class EnvironmentEvaluator final : public Evaluator {
public:
  explicit EnvironmentEvaluator(const Environment& environment) : environment_(environment) {}

private:
  std::optional<Value> look_up(Expr e, std::span<const Value> operands) override {
    return environment_ ? environment_(e, operands) : std::nullopt;
  }

  const Environment& environment_;
};

} // namespace

std::optional<Value> Evaluator::operator()(Expr e) {
  return if_specified(value_of(e));
}

const Lanes& Evaluator::value_of(Expr e) {
  if (const auto known = values_.find(e); known != values_.end()) return known->second;
  ensure(!e.type().has_symbolic_lanes(), "a value has a known count of lanes");
  return values_.emplace(e, compute(e)).first->second;
}

Lanes Evaluator::compute(Expr e) {
  switch (e.op()) {
  case Op::Literal: return Lanes(e.type().lanes, Scalar::of_literal(e));
  case Op::Broadcast: return Lanes(e.type().lanes, value_of(e[0])[0]);
  case Op::Ramp: return ramp(e);
  case Op::Shuffle: return shuffle(e);
  case Op::Reinterpret: return reinterpret(e);
  case Op::Select: return select(e);
  case Op::If: return chosen_arm(e);
  case Op::Print: return value_of(e[0]);
  case Op::Fail: return Lanes(e.type().lanes);
  default: break;
  }
  if (const auto step = reduced_op(e.op())) return reduce(e, *step);
  const Category category = info(e.op()).category;
  return category == Category::Primitive || category == Category::Derived ? lane_by_lane(e)
                                                                          : from_environment(e);
}

Lanes Evaluator::lane_by_lane(Expr e) {
  Lanes result(e.type().lanes);
  std::array<Scalar, 3> storage;
  const std::span operands = std::span(storage).first(e.operands().size());
  for (size_t lane = 0; lane < result.size(); ++lane) {
    bool is_specified = true;
    for (size_t i = 0; i < operands.size(); ++i) {
      const Lane& operand = value_of(e[i])[lane];
      is_specified = is_specified && operand;
      if (operand) operands[i] = *operand;
    }
    if (is_specified) result[lane] = apply(e.op(), e.type(), operands);
  }
  return result;
}

Lanes Evaluator::from_environment(Expr e) {
  std::vector<Value> operands;
  for (Expr operand : e.operands()) {
    std::optional<Value> known = if_specified(value_of(operand));
    if (!known) return Lanes(e.type().lanes);
    operands.push_back(std::move(*known));
  }
  const std::optional<Value> value = look_up(e, operands);
  if (!value) return Lanes(e.type().lanes);
  ensure(value->size() == e.type().lanes, "the environment gives a value for each lane");
  return {value->begin(), value->end()};
}

Lanes Evaluator::select(Expr e) {
  Lanes result = value_of(e[0]);
  const Lanes& if_true = value_of(e[1]);
  const Lanes& if_false = value_of(e[2]);
  for (size_t at = 0; at < result.size(); ++at) {
    if (Lane& lane = result[at]) lane = lane->integer != 0 ? if_true[at] : if_false[at];
  }
  return result;
}

Lanes Evaluator::chosen_arm(Expr e) {
  const Lane& condition = value_of(e[0])[0];
  return condition ? value_of(e[condition->integer != 0 ? 1 : 2]) : Lanes(e.type().lanes);
}

Lanes Evaluator::ramp(Expr e) {
  const Type type = e.type();
  Lanes result;
  for (int lane = 0; lane < type.lanes; ++lane) {
    const Lane offset = apply_to_lanes(Op::Mul, type, value_of(e[1])[0], Scalar::of(type, lane));
    result.push_back(apply_to_lanes(Op::Add, type, value_of(e[0])[0], offset));
  }
  return result;
}

Lanes Evaluator::shuffle(Expr e) {
  Lanes all;
  for (Expr operand : e.operands()) {
    const Lanes& lanes = value_of(operand);
    all.insert(all.end(), lanes.begin(), lanes.end());
  }
  Lanes result;
  for (int lane : e.shuffled_lanes()) result.push_back(all[lane]);
  return result;
}

Lanes Evaluator::reduce(Expr e, Op step) {
  const Lanes& all = value_of(e[0]);
  const size_t group = all.size() / e.type().lanes;
  Lanes result;
  for (size_t at = 0; at < all.size(); ++at) {
    if (at % group == 0) {
      result.push_back(all[at]);
    } else {
      result.back() = apply_to_lanes(step, e.type(), result.back(), all[at]);
    }
  }
  return result;
}

/// Lane 0 holds the lowest bits.
Lanes Evaluator::reinterpret(Expr e) {
  const std::optional<Value> from = if_specified(value_of(e[0]));
  if (!from) return Lanes(e.type().lanes);
  const size_t from_bits = e[0].type().bits;
  Lanes result;
  for (size_t lane = 0, at = 0; lane < e.type().lanes; ++lane) {
    uint64_t bits = 0;
    for (int bit = 0; bit < e.type().bits; ++bit, ++at) {
      bits |= (((*from)[at / from_bits].bits() >> (at % from_bits)) & 1) << bit;
    }
    result.emplace_back(Scalar::of_bits(e.type(), bits));
  }
  return result;
}

std::optional<Scalar> apply(Op op, Type result, std::span<const Scalar> operands) {
  const Type type = result.element();
  const Scalar& x = operands.front();
  const Scalar& y = operands[operands.size() > 1 ? 1 : 0];
  const Scalar& z = operands.back();
  switch (op) {
  case Op::Min: return less(x, y) ? x : y;
  case Op::Max: return less(y, x) ? x : y;
  case Op::Eq: return truth(equal(x, y));
  case Op::Ne: return truth(!equal(x, y));
  case Op::Lt: return truth(less(x, y));
  case Op::Le: return truth(less(x, y) || equal(x, y));
  case Op::Select: return x.integer != 0 ? y : z;
  case Op::Cast: return cast(type, x);
  case Op::Reinterpret: return Scalar::of_bits(type, x.bits());
  case Op::Data: return type.can_store(x.integer) ? Lane(cast(type, x)) : std::nullopt;
  default: break;
  }
  if (info(op).category == Category::Derived) return apply_derived(op, type, operands);
  if (!type.is_floating()) return apply_to_integers(op, type, x, y.integer);
  return Scalar::of_float(type, apply_to_floats(op, type, x.floating, y.floating, z.floating));
}

std::optional<Value> evaluate(Expr e, const Environment& environment) {
  return EnvironmentEvaluator(environment)(e);
}

} // namespace sylvite::ir
