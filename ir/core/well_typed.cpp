#include "ir/core/well_typed.h"

#include "ir/core/spelling.h"

#include <fmt/core.h>

namespace sylvite::ir {
namespace {

bool accepts(Op op, Type type) {
  const bool is_number = type.is_integer() || type.is_floating();
  switch (reduced_op(op).value_or(op)) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
  case Op::Div:
  case Op::Mod:
  case Op::Abs:
  case Op::Absd:
  case Op::WideningAdd:
  case Op::WideningSub:
  case Op::WideningMul:
  case Op::SaturatingCast:
  case Op::Ramp: return is_number;
  case Op::Min:
  case Op::Max:
  case Op::Lt:
  case Op::Le: return !type.is_handle();
  case Op::BitAnd:
  case Op::BitOr:
  case Op::BitXor:
  case Op::BitNot: return type.is_integer() || type.is_bool();
  case Op::Shl:
  case Op::Shr:
  case Op::Popcount:
  case Op::CountLeadingZeros:
  case Op::CountTrailingZeros:
  case Op::SaturatingAdd:
  case Op::SaturatingSub:
  case Op::HalvingAdd:
  case Op::HalvingSub:
  case Op::RoundingHalvingAdd:
  case Op::RoundingShiftRight:
  case Op::Load:
  case Op::Address: return type.is_integer();
  case Op::MulShiftRight:
  case Op::RoundingMulShiftRight: return type.is_integer() && type.bits <= 32;
  case Op::Data: return type.is_exact();
  case Op::Neg:
  case Op::Sqrt:
  case Op::Floor:
  case Op::Ceil:
  case Op::Round:
  case Op::Trunc:
  case Op::Fma: return type.is_floating();
  default: return true;
  }
}

bool accepts(Query query, Type type) {
  const bool needs_integer = query == Query::Modulus || query == Query::Remainder;
  return !needs_integer || !type.is_floating();
}

std::optional<std::string> misfit_of_shuffle(Expr e) {
  int available = 0;
  for (const Expr operand : e.operands()) {
    if (operand.type().has_symbolic_lanes()) return "`shuffle` needs to know its operands' lanes";
    available += operand.type().lanes;
  }
  for (const int lane : e.shuffled_lanes()) {
    if (lane < 0 || lane >= available) {
      return fmt::format("`shuffle` can pick only lanes 0 to {} here", available - 1);
    }
  }
  return std::nullopt;
}

/// Whether a value of one type can give the other, by an operator that is told its result's type.
bool converts(Expr e) {
  const Type from = e[0].type();
  const Type to = e.type();
  const bool is_symbolic = from.has_symbolic_lanes() || to.has_symbolic_lanes();
  if (e.is(Op::Reinterpret)) {
    return is_symbolic ? from.lanes == to.lanes && from.bits == to.bits
                       : from.lanes * from.bits == to.lanes * to.bits;
  }
  if (e.is(Op::Broadcast)) return !from.is_vector();
  if (e.is(Op::Query) && e.query() == Query::Fold) {
    return from.is_bool() == to.is_bool() && from.is_floating() == to.is_floating();
  }
  return !reduced_op(e.op()) || is_symbolic || from.lanes % to.lanes == 0;
}

} // namespace

bool has_own_sign(Op op, size_t operand) {
  switch (op) {
  case Op::Shl:
  case Op::Shr:
  case Op::RoundingShiftRight:
  case Op::WideningMul: return operand == 1;
  case Op::MulShiftRight:
  case Op::RoundingMulShiftRight: return operand == 2;
  default: return false;
  }
}

std::optional<std::string> misapplication(Expr e) {
  if (e.operands().empty()) return std::nullopt;
  if (e.is(Op::Shuffle)) return misfit_of_shuffle(e);
  const OpInfo& op = info(e.op());
  const auto name = e.is(Op::Query) ? name_of(e.query()) : op.token.empty() ? op.name : op.token;
  const bool has_one_width = op.typing == Typing::Same || op.typing == Typing::Widening;

  for (const Expr operand : e.operands()) {
    const Type type = operand.type();
    if (e.is(Op::Query) ? !accepts(e.query(), type) : !accepts(op.op, type)) {
      return fmt::format("`{}` does not apply to `{}`", name, to_string(type));
    }
    const Type first = e[0].type();
    if (has_one_width && !e.is(Op::Print) &&
        (type.bits != first.bits || type.is_floating() != first.is_floating())) {
      return fmt::format("the operands of `{}` need one width, but are `{}` and `{}`", name,
                         to_string(first), to_string(type));
    }
  }
  if (converts(e)) return std::nullopt;
  return fmt::format("`{}` cannot make `{}` from `{}`", name, to_string(e.type()),
                     to_string(e[0].type()));
}

} // namespace sylvite::ir
