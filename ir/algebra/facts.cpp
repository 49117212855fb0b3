#include "ir/algebra/facts.h"

#include "ir/algebra/generated.h"

#include <array>

namespace sylvite::ir {
namespace {

/// The `alignment` rules say how far a node is from its value at its operands' remainders.
Number value_at_remainders(Expr e) {
  if (e.type().is_exact()) {
    if (e.is(Op::Add)) return remainder(e[0]) + remainder(e[1]);
    if (e.is(Op::Mul)) return remainder(e[0]) * remainder(e[1]);
  }
  if (e.is(Op::Broadcast)) return remainder(e[0]);
  std::array<Scalar, 3> operands;
  for (size_t i = 0; i < e.operands().size(); ++i) {
    const Scalar operand{e[i].type().element(), e[i].facts().remainder};
    if (!operand.type.is_exact() && !operand.type.can_store(operand.integer)) return {};
    operands.at(i) = operand;
  }
  return value_of(apply(e.op(), e.type(), std::span(operands).first(e.operands().size())));
}

bool fits_in_facts(Number n) {
  return Facts::no_min < n && n < Facts::no_max;
}

int64_t narrow(Number n) {
  return static_cast<int64_t>(n.value());
}

} // namespace

Facts infer_facts(RuleContext& context, Expr e) {
  const Type type = e.type();
  if (!type.is_integer() && !type.is_bool()) return {};
  if (e.is(Op::If) && !type.is_vector()) {
    return infer_facts(context, context.builder().arena().intern(Op::Select, type, e.operands()));
  }
  Number least = generated::constant_lower(context, e);
  Number greatest = generated::constant_upper(context, e);
  const Number step = generated::constant_modulus(context, e);
  if (type.is_exact() && !least.is_known() && !greatest.is_known() && step == 1) return {};
  if (!type.is_exact() && !least.is_known()) least = type.min();
  if (!type.is_exact() && !greatest.is_known()) greatest = type.max();

  Facts facts;
  if (step != 1 && fits_in_facts(step)) {
    const Number sample = value_at_remainders(e);
    if (step == 0 && sample.is_known()) {
      least = greatest = sample;
    } else if (0 < step && sample.is_known()) {
      facts.modulus = narrow(step);
      facts.remainder = narrow(sample % step);
      least = least + (sample - least) % step;
      greatest = greatest - (greatest - sample) % step;
    }
  }
  if (fits_in_facts(least)) facts.min = narrow(least);
  if (fits_in_facts(greatest)) facts.max = narrow(greatest);
  return facts;
}

} // namespace sylvite::ir
