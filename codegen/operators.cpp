#include "codegen/operators.h"

#include "codegen/halves.h"
#include "ir/algebra/division_laws.h"
#include "ir/algebra/laws.h"
#include "ir/algebra/rounding_laws.h"
#include "ir/core/definitions.h"

#include <algorithm>
#include <array>
#include <bit>

namespace sylvite::codegen {
namespace {

using ir::Expr;
using ir::Op;
using ir::Type;

[[noreturn]] void unexpected(Expr e) {
  ir::internal_error("the back end cannot apply " + std::string(info(e.op()).name) + " to " +
                     to_string(e[0].type()));
}

bool is_never_negative(Expr e) {
  return !e.type().is_signed_integer() || e.facts().min >= 0;
}

/// Both parts of a Euclidean division. LLVM drops the one that is not used.
struct Division {
  Value quotient;
  Value remainder;

  Value part(Op op) const { return op == Op::Div ? quotient : remainder; }
};

/// Divides by a number that is not zero, taken as unsigned. If it is constant, LLVM multiplies.
Division divide_by_magnitude(Value x, Value y, bool x_is_never_negative) {
  if (x_is_never_negative) return {x.binary(LLVMUDiv, y), x.binary(LLVMURem, y)};
  // The complement of a negative number is not negative, and turns rounding up into rounding down.
  const Value sign = x.binary(LLVMAShr, x.bits() - 1);
  // LLVM does not see that the top bit is clear, and would allow for it when it multiplies.
  const Value magnitude = (x ^ sign) & (x.constant(-1) >> 1);
  const Value quotient = magnitude.binary(LLVMUDiv, y) ^ sign;
  return {quotient, x - quotient * y};
}

bool division_is_proved() {
  using namespace ir::laws;
  return std::ranges::all_of(
      std::array{remainder_of_quotient, divide_complement, divide_by_negation},
      [](ir::TypeSet proved) { return proved.has(ir::types::exact); });
}

bool divides_by_bits(Expr e) {
  using namespace ir::laws;
  return (e.is(Op::Div) ? divide_by_shifting : remainder_by_masking).has(e.type().storage());
}

Value divide(Expr e, Value x, Value y) {
  ir::ensure(division_is_proved(), "rules/ proves the laws of division");
  const ir::Facts& divisor = e[1].facts();
  const auto least = static_cast<uint64_t>(divisor.min);
  if (divisor.min > 0 && divisor.min == divisor.max && std::has_single_bit(least) &&
      divides_by_bits(e)) {
    if (e.is(Op::Mod)) return x & (least - 1);
    return x.binary(is_never_negative(e[0]) ? LLVMLShr : LLVMAShr, std::countr_zero(least));
  }
  if (divisor.min > 0) return divide_by_magnitude(x, y, is_never_negative(e[0])).part(e.op());

  const Value zero = y.constant(0);
  const Value is_zero = y.is(LLVMIntEQ, zero);
  const Value is_negative = y.is(e.type().is_signed_integer() ? LLVMIntSLT : LLVMIntULT, zero);
  const Value magnitude = is_negative.select(-y, y);
  Division division =
      divide_by_magnitude(x, is_zero.select(y.constant(1), magnitude), is_never_negative(e[0]));
  division.quotient = is_negative.select(-division.quotient, division.quotient);
  return is_zero.select(zero, division.part(e.op()));
}

Value shift(Expr e, Value x, Value amount) {
  const int bits = x.bits();
  const ir::Facts& range = e[1].facts();
  const bool in_range = -bits < range.min && range.max < bits;
  const auto shift_by = [&](bool left, Value count) {
    // An exact value has no width for the count to exceed.
    if (!in_range && e.type().is_exact()) {
      count = count.intrinsic("llvm.umin", {count.constant(bits - 1)});
    }
    const Value result = x.binary(left                      ? LLVMShl
                                  : is_never_negative(e[0]) ? LLVMLShr
                                                            : LLVMAShr,
                                  count);
    return in_range ? result : result.frozen();
  };
  const bool left = e.is(Op::Shl);
  amount = amount.resize(bits, e[1].type().is_signed_integer());
  if (is_never_negative(e[1])) return shift_by(left, amount);
  const Value backwards = shift_by(!left, -amount);
  if (range.max <= 0) return backwards;
  const Value forwards = shift_by(left, amount);
  return amount.is(LLVMIntSLT, 0).select(backwards, forwards);
}

Value integer_operator(const Unit& unit, Expr e, Value x, Value y) {
  const Type type = e[0].type();
  const bool is_signed = type.is_signed_integer();
  const Value no = unit.zero(ir::types::boolean);
  // The lanes of an exact vector are narrow, so a part of a sum may overflow where the whole fits.
  const auto arithmetic = [&](Value result) {
    return type.is_exact() && !type.is_vector() ? result.without_signed_wrap() : result;
  };
  const auto count_bits = [&](std::string_view name, std::initializer_list<Value> rest) {
    return x.resize(type.bits, false).intrinsic(name, rest).resize(x.bits(), false);
  };
  switch (e.op()) {
  case Op::Add: return arithmetic(x + y);
  case Op::Sub: return arithmetic(x - y);
  case Op::Mul: return arithmetic(x * y);
  case Op::Div:
  case Op::Mod: return divide(e, x, y);
  case Op::Min: return x.intrinsic(is_signed ? "llvm.smin" : "llvm.umin", {y});
  case Op::Max: return x.intrinsic(is_signed ? "llvm.smax" : "llvm.umax", {y});
  case Op::Eq: return x.is(LLVMIntEQ, y);
  case Op::Ne: return x.is(LLVMIntNE, y);
  case Op::Lt: return x.is(is_signed ? LLVMIntSLT : LLVMIntULT, y);
  case Op::Le: return x.is(is_signed ? LLVMIntSLE : LLVMIntULE, y);
  case Op::And:
  case Op::BitAnd: return x & y;
  case Op::Or:
  case Op::BitOr: return x | y;
  case Op::BitXor: return x ^ y;
  case Op::Not:
  case Op::BitNot: return ~x;
  case Op::Shl:
  case Op::Shr: return shift(e, x, y);
  case Op::Popcount: return count_bits("llvm.ctpop", {});
  case Op::CountLeadingZeros: return count_bits("llvm.ctlz", {no});
  case Op::CountTrailingZeros: return count_bits("llvm.cttz", {no});
  case Op::Abs: return is_signed ? x.intrinsic("llvm.abs", {no}) : x;
  case Op::SaturatingAdd: return x.intrinsic(is_signed ? "llvm.sadd.sat" : "llvm.uadd.sat", {y});
  case Op::SaturatingSub: return x.intrinsic(is_signed ? "llvm.ssub.sat" : "llvm.usub.sat", {y});
  case Op::ReduceAdd: return x.intrinsic("llvm.vector.reduce.add");
  case Op::ReduceMul: return x.intrinsic("llvm.vector.reduce.mul");
  case Op::ReduceAnd: return x.intrinsic("llvm.vector.reduce.and");
  case Op::ReduceOr: return x.intrinsic("llvm.vector.reduce.or");
  case Op::ReduceMin:
    return x.intrinsic(is_signed ? "llvm.vector.reduce.smin" : "llvm.vector.reduce.umin");
  case Op::ReduceMax:
    return x.intrinsic(is_signed ? "llvm.vector.reduce.smax" : "llvm.vector.reduce.umax");
  default: unexpected(e);
  }
}

bool rounding_is_proved(Type type) {
  using namespace ir::laws;
  return std::ranges::all_of(std::array{round_by_adding, round_by_size, trunc_by_size,
                                        floor_from_nearest, ceil_from_floor},
                             [&](ir::TypeSet proved) { return proved.has(type); });
}

/// Applies rules/rounding_laws.rules. Without SSE4.1, LLVM would call the maths library for each
/// lane.
Value round_by_laws(Op op, Value x) {
  const bool is_double = LLVMGetTypeKind(x.element_type()) == LLVMDoubleTypeKind;
  ir::ensure(rounding_is_proved(is_double ? ir::types::f64 : ir::types::f32),
             "rules/ proves the laws of rounding");
  if (op == Op::Ceil) return round_by_laws(Op::Floor, x.float_negated()).float_negated();
  if (op == Op::Floor) {
    const Value nearest = round_by_laws(Op::Round, x);
    return x.is(LLVMRealOLT, nearest).select(nearest.binary(LLVMFSub, x.floating(1)), nearest);
  }
  const Value size = x.intrinsic("llvm.fabs");
  const auto signed_as_x = [&](Value y) { return y.intrinsic("llvm.copysign", {x}); };
  if (op == Op::Trunc) return signed_as_x(round_by_laws(Op::Floor, size));
  const Value whole = x.floating(is_double ? 0x1p52 : 0x1p23);
  const Value sum = size.binary(LLVMFAdd, whole).binary(LLVMFSub, whole);
  return signed_as_x(size.is(LLVMRealOLT, whole).select(sum, size));
}

Value float_operator(const Unit& unit, Expr e, Value x, Value y, Value z) {
  // NaNs and infinities are left alone, since LLVM would take them as undefined behaviour.
  const bool is_real = e[0].type().kind == ir::Kind::Real;
  const LLVMFastMathFlags freedom =
      is_real ? LLVMFastMathAllowReassoc | LLVMFastMathAllowContract | LLVMFastMathNoSignedZeros
              : 0;
  // A comparison and a select are one instruction on x86, but two on ARM.
  const bool may_ignore_nan = is_real && unit.machine().is_arm();
  const auto round = [&](const char* intrinsic) {
    const bool is_native =
        unit.machine().is_arm() || unit.machine().target().has_feature(Target::SSE41);
    return is_native ? x.intrinsic(intrinsic) : round_by_laws(e.op(), x);
  };
  switch (e.op()) {
  case Op::Add: return x.binary(LLVMFAdd, y).with_fast_math(freedom);
  case Op::Sub: return x.binary(LLVMFSub, y).with_fast_math(freedom);
  case Op::Mul: return x.binary(LLVMFMul, y).with_fast_math(freedom);
  case Op::Div: return x.binary(LLVMFDiv, y).with_fast_math(freedom);
  case Op::Neg: return x.float_negated().with_fast_math(freedom);
  case Op::Min:
    return may_ignore_nan ? x.intrinsic("llvm.minnum", {y}) : x.is(LLVMRealOLT, y).select(x, y);
  case Op::Max:
    return may_ignore_nan ? x.intrinsic("llvm.maxnum", {y}) : x.is(LLVMRealOGT, y).select(x, y);
  case Op::Eq: return x.is(LLVMRealOEQ, y);
  case Op::Ne: return x.is(LLVMRealUNE, y);
  case Op::Lt: return x.is(LLVMRealOLT, y);
  case Op::Le: return x.is(LLVMRealOLE, y);
  case Op::Sqrt: return x.intrinsic("llvm.sqrt");
  case Op::Floor: return round("llvm.floor");
  case Op::Ceil: return round("llvm.ceil");
  case Op::Round: return round("llvm.roundeven");
  case Op::Trunc: return round("llvm.trunc");
  case Op::Abs: return x.intrinsic("llvm.fabs");
  case Op::Fma:
    return is_half(e.type()) ? half_multiply_add(unit, x, y, z) : x.intrinsic("llvm.fma", {y, z});
  default: unexpected(e);
  }
}

/// A scalar as a lane of a vector of this type, or the reverse: exact ones differ in width.
Value fit(const Unit& unit, Value value, Type type) {
  return type.is_exact() ? value.resize(unit.zero(type).bits(), true) : value;
}

Value shuffle(const Unit& unit, Expr e, std::span<const Value> operands) {
  std::vector<Value> parts;
  for (const Value operand : operands) parts.push_back(fit(unit, operand, e.type().with_lanes(2)));
  return fit(unit, concatenate(parts).shuffle(e.shuffled_lanes()), e.type());
}

/// The same scalar integer, at no cost, but LLVM knows nothing of its bits.
Value opaque(const Unit& unit, Value x) {
  LLVMTypeRef integer = x.type();
  LLVMTypeRef signature = LLVMFunctionType(integer, &integer, 1, /*IsVarArg=*/0);
  constexpr std::string_view same_register = "=r,0";
  LLVMValueRef nothing =
      LLVMGetInlineAsm(signature, "", 0, same_register.data(), same_register.size(),
                       /*HasSideEffects=*/0, /*IsAlignStack=*/0, LLVMInlineAsmDialectATT,
                       /*CanThrow=*/0);
  const Value result = call(unit.builder(), signature, nothing, {&x, 1});
  // With a value of 0, `memory` says that it touches none.
  for (const char* name : {"memory", "nounwind", "willreturn"}) unit.annotate(result.ref(), name);
  return result;
}

/// If LLVM 22 for x86 knows that a mask changes nothing in the low half of a word, it may drop the
/// mask and keep the high half too. So it is not told the bits of a word that is made of lanes.
Value hide_packed_lanes(const Unit& unit, Expr e, Value value) {
  const Expr words = e.is(Op::Shuffle) ? e[0] : e;
  const bool is_packed = words.is(Op::Reinterpret) && words[0].type().bits < e.type().bits;
  return is_packed && e.type() == ir::types::i64 && !unit.machine().is_arm() ? opaque(unit, value)
                                                                             : value;
}

Value ramp(const Unit& unit, Type type, Value base, Value stride) {
  const Value bases = fit(unit, base, type).broadcast(type.lanes);
  const Value strides = fit(unit, stride, type).broadcast(type.lanes);
  if (!type.is_floating()) return bases + strides * strides.lane_numbers();
  const Value wide_bases = widen_half(unit, bases, type);
  const Value offsets = widen_half(unit, strides, type).binary(LLVMFMul, wide_bases.lane_numbers());
  const Value rounded = widen_half(unit, narrow_half(unit, offsets, type), type);
  return narrow_half(unit, wide_bases.binary(LLVMFAdd, rounded), type);
}

Expr slice(ir::Arena& arena, Expr vector, int first, int count, int stride) {
  std::vector<int> lanes(count);
  for (int at = 0; at < count; ++at) lanes[at] = first + at * stride;
  return arena.make(Op::Shuffle, vector.type().with_lanes(count), {vector},
                    arena.lanes_payload(std::move(lanes)));
}

Expr expand_reduction(ir::Arena& arena, Expr e, Op step) {
  const Type type = e.type();
  const Expr all = e[0];
  const int half = all.type().lanes / 2;
  const int group = all.type().lanes / type.lanes;
  if (group == 1) return all;
  if (!type.is_vector() && !type.is_floating() && !type.is_exact()) return {};

  // An associative operator may pair neighbours, and one that commutes may pair any lanes.
  const bool pairs =
      ir::is_associative(step, type) && (type.is_vector() || ir::is_commutative(step, type));
  if (group % 2 == 0 && pairs) {
    // With one group, the halves of a register are the cheapest.
    const int stride = type.is_vector() ? 2 : 1;
    const Expr low = slice(arena, all, 0, half, stride);
    const Expr high = slice(arena, all, type.is_vector() ? 1 : half, half, stride);
    return arena.make(e.op(), type, {arena.make(step, {low, high})});
  }
  Expr result = slice(arena, all, 0, type.lanes, group);
  for (int first = 1; first < group; ++first) {
    result = arena.make(step, {result, slice(arena, all, first, type.lanes, group)});
  }
  return result;
}

} // namespace

Expr expansion_of(ir::Arena& arena, Expr e) {
  if (const auto step = reduced_op(e.op())) return expand_reduction(arena, e, *step);
  if (e.is(Op::Mod) && e.type().is_floating()) {
    const Expr times = arena.make(Op::Floor, {arena.make(Op::Div, {e[0], e[1]})});
    return arena.make(Op::Sub, {e[0], arena.make(Op::Mul, {e[1], times})});
  }
  const bool saturates = e.is(Op::SaturatingAdd) || e.is(Op::SaturatingSub);
  const bool llvm_has_it = e.is(Op::Abs) || (saturates && e.type().is_wrapping());
  if (info(e.op()).category != ir::Category::Derived || llvm_has_it) return {};
  return definition_of(arena, e);
}

Value emit_operator(const Unit& unit, Expr e, std::span<const Value> operands) {
  const Type type = e[0].type();
  switch (e.op()) {
  case Op::Select: return operands[0].select(operands[1], operands[2]);
  case Op::Cast:
  case Op::Data: return emit_cast(unit, operands[0], type, e.type(), e[0].facts());
  case Op::Reinterpret:
    return hide_packed_lanes(unit, e, emit_reinterpret(unit, operands[0], type, e.type()));
  case Op::Broadcast: return fit(unit, operands[0], e.type()).broadcast(e.type().lanes);
  case Op::Ramp: return ramp(unit, e.type(), operands[0], operands[1]);
  case Op::Shuffle: return hide_packed_lanes(unit, e, shuffle(unit, e, operands));
  default: break;
  }
  if (!type.is_floating()) return integer_operator(unit, e, operands.front(), operands.back());
  std::array<Value, 3> wide;
  for (size_t i = 0; i < operands.size(); ++i) wide[i] = widen_half(unit, operands[i], type);
  return narrow_half(unit, float_operator(unit, e, wide[0], wide[1], wide[2]), e.type());
}

} // namespace sylvite::codegen
