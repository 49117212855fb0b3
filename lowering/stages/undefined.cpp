#include "lowering/stages/undefined.h"

namespace sylvite::lowering {

Expr UndefinedValues::make(ir::Type type) {
  if (!marker_) marker_ = builder_.arena().declare({"undef", ir::Callee::Linkage::Function});
  return builder_.make(Op::Call, type, {}, ir::payload_of(marker_));
}

UndefinedValues::Separated UndefinedValues::separate(Expr e) {
  if (!marker_ || !e.has(ir::HasEffect)) return {e, builder_.boolean(true)};
  if (e.is(Op::Call) && &e.callee() == marker_) {
    return {builder_.literal(e.type(), 0), builder_.boolean(false)};
  }
  if (const Separated* known = memo_.find(e)) return *known;

  Separated result{.defined = builder_.boolean(true)};
  if (e.is(Op::Select) || e.is(Op::If)) {
    result = separate_choice(e);
  } else {
    result.value = ir::map_operands(builder_, e, [&](Expr operand) {
      const Separated part = separate(operand);
      result.defined = builder_.both(result.defined, part.defined);
      return part.value;
    });
  }
  memo_.set(e, result);
  return result;
}

UndefinedValues::Separated UndefinedValues::separate_choice(Expr choice) {
  const Separated condition = separate(choice[0]);
  const Separated a = separate(choice[1]);
  const Separated b = separate(choice[2]);
  const Expr defined =
      builder_.both(condition.defined, builder_.select(condition.value, a.defined, b.defined));
  if (a.defined.is_false()) return {b.value, defined};
  if (b.defined.is_false()) return {a.value, defined};
  return {builder_.make(choice.op(), {condition.value, a.value, b.value}), defined};
}

} // namespace sylvite::lowering
