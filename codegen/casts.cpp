// Conversions between types. operators.h declares them.
#include "codegen/halves.h"
#include "codegen/operators.h"

#include <array>

namespace sylvite::codegen {
namespace {

using ir::Type;

bool is_within(const ir::Facts& facts, Type type) {
  return facts.has_min() && facts.has_max() && type.can_store(facts.min) &&
         type.can_store(facts.max);
}

/// Knowing that a narrowing loses nothing lets LLVM use a pack instruction for it.
Value integer_to_integer(Value value, Type from, int bits, const ir::Facts& facts) {
  const Value result = value.resize(bits, from.is_signed_integer());
  if (bits >= value.bits()) return result;
  if (is_within(facts, ir::types::u8.with_bits(bits))) result.without_unsigned_wrap();
  if (from.is_signed_integer() && is_within(facts, ir::types::i8.with_bits(bits))) {
    result.without_signed_wrap();
  }
  return result;
}

/// On x86, LLVM's own saturating conversion goes lane by lane.
Value clamp_and_truncate(const Unit& unit, Value x, Type from, Type to) {
  const Value low = x.floating(static_cast<double>(to.min()));
  const Value raised = x.is(LLVMRealOGT, low).select(x, low);
  const bool is_signed = to.is_signed_integer();
  Value result;
  if (to.bits < 32 || (to.bits == 32 && from.bits == 64)) {
    const Value high = x.floating(static_cast<double>(to.max()));
    const Type wide = to.element() == ir::types::u32 ? ir::types::i64 : ir::types::i32;
    const Value clamped = raised.is(LLVMRealOLT, high).select(raised, high);
    result = integer_to_integer(clamped.convert(LLVMFPToSI, unit.memory_type(wide)), wide, to.bits,
                                {static_cast<int64_t>(to.min()), static_cast<int64_t>(to.max())});
  } else {
    // The float cannot hold the greatest integer, but it can hold the power of two above it.
    result = raised.convert(is_signed ? LLVMFPToSI : LLVMFPToUI, unit.memory_type(to.element()));
    const Value too_high = x.is(LLVMRealOGE, x.floating(static_cast<double>(to.max() + 1)));
    result = too_high.select(result.constant(to.max()), result);
  }
  return is_signed ? x.is(LLVMRealORD, x).select(result, result.constant(0)) : result;
}

Value float_to_integer(const Unit& unit, Value x, Type from, Type to) {
  if (!unit.machine().is_arm() || to.is_bool()) return clamp_and_truncate(unit, x, from, to);
  return call_intrinsic(unit.builder(),
                        to.is_signed_integer() ? "llvm.fptosi.sat" : "llvm.fptoui.sat",
                        {unit.memory_type(to), x.type()}, std::array{x});
}

Value integer_to_float(const Unit& unit, Value value, Type from, Type to, const ir::Facts& facts) {
  if (is_half(to)) return narrow_half(unit, integer_for_half(unit, value, from), to);
  // Before AVX-512, x86 converts only signed integers.
  const bool as_signed = from.is_signed_integer() ||
                         (!from.is_bool() && is_within(facts, from.with_kind(ir::Kind::Int)));
  return value.convert(as_signed ? LLVMSIToFP : LLVMUIToFP, unit.memory_type(to.element()));
}

} // namespace

Value emit_cast(const Unit& unit, Value value, Type from, Type to, const ir::Facts& facts) {
  if (from.storage() == to.storage() && !from.is_integer()) {
    // LLVM reassociates into the operands of a relaxed operation, even if they are strict.
    const bool is_exposed =
        to.kind == ir::Kind::Real && LLVMIsABinaryOperator(value.ref()) != nullptr;
    return is_exposed ? value.intrinsic("llvm.arithmetic.fence") : value;
  }
  const Type address = ir::types::u64.with_lanes(to.lanes);
  if (from.is_handle()) {
    return emit_cast(unit, emit_reinterpret(unit, value, from, address), address, to);
  }
  if (to.is_handle()) {
    return emit_reinterpret(unit, emit_cast(unit, value, from, address), address, to);
  }
  if (!from.is_floating()) {
    return to.is_floating() ? integer_to_float(unit, value, from, to, facts)
                            : integer_to_integer(value, from, unit.zero(to).bits(), facts);
  }
  const Value wide = widen_half(unit, value, from);
  if (!to.is_floating()) {
    return float_to_integer(unit, wide, from, to).resize(unit.zero(to).bits(), true);
  }
  if (is_half(to)) return narrow_half(unit, wide, to);
  return wide.convert(to.bits < from.bits ? LLVMFPTrunc : LLVMFPExt,
                      unit.memory_type(to.element()));
}

Value emit_reinterpret(const Unit& unit, Value value, Type from, Type to) {
  if (from.is_exact()) value = unit.to_memory(value, from);
  if (from.is_handle()) value = value.convert(LLVMPtrToInt, unit.memory_type(ir::types::u64));
  if (to.is_handle()) {
    return value.bitcast(unit.memory_type(to.with_kind(ir::Kind::UInt)))
        .convert(LLVMIntToPtr, unit.memory_type(to.element()));
  }
  return to.is_exact() ? unit.from_memory(value.bitcast(unit.memory_type(to)), to)
                       : value.bitcast(unit.register_type(to));
}

} // namespace sylvite::codegen
