#include "frontend/tuner/analysis/weights.h"

namespace sylvite::tuner {
namespace {

using ir::Op;

double weight_of(Op op, ir::Type type, bool by_constant) {
  const bool is_float = type.is_floating();
  switch (op) {
  case Op::Data:
  case Op::Likely:
  case Op::PromiseClamped:
  case Op::Reinterpret: return 0;
  // Most products of floats are fused with a sum.
  case Op::Mul: return is_float ? 0.5 : type.bits == 16 ? 1 : type.bits == 32 ? 1.5 : 4;
  case Op::Div: return is_float ? (by_constant ? 1 : 10) : by_constant ? 3 : 16;
  case Op::Mod: return is_float ? 14 : by_constant ? 4 : 16;
  case Op::Sqrt: return 12;
  case Op::Popcount:
  case Op::CountLeadingZeros:
  case Op::CountTrailingZeros: return 6;
  case Op::MulShiftRight:
  case Op::RoundingMulShiftRight: return 3;
  case Op::Select: return 1.5;
  default: return 1;
  }
}

} // namespace

Arithmetic weigh(const Term& term, bool has_constant_operand) {
  int bytes = term.type.bytes();
  for (const TermPtr& operand : term.operands) bytes = std::max(bytes, operand->type.bytes());
  if (const auto* call = term.as<Term::ExternCall>()) {
    return {.bytes = bytes, .is_scalar = !call->is_pure || bytes == 8, .weight = 40};
  }
  const Op op = term.as<Term::Operation>()->op;
  // A narrow integer is widened first.
  const bool is_two_steps =
      op == Op::Cast && term.type.is_floating() && term.operands[0]->type.bits < 32;
  if (is_two_steps) return {.bytes = bytes, .weight = 3};
  const bool divides = (op == Op::Div || op == Op::Mod) && term.type.is_integer();
  return {.bytes = bytes,
          .is_scalar = divides && !has_constant_operand,
          .weight = weight_of(op, term.type, has_constant_operand)};
}

} // namespace sylvite::tuner
