#include "codegen/halves.h"

namespace sylvite::codegen {
namespace {

using namespace ir::types;

/// How many more fraction bits an f32 has than an f16, and how much greater its exponent's bias is.
constexpr int extra_digits = 13;
constexpr int extra_bias = 112;
constexpr int f16_infinity = 0x7c00;
constexpr int f32_infinity = 0x7f800000;

Value as(const Unit& unit, ir::Type element, Value value) {
  return value.convert(LLVMBitCast, unit.memory_type(element));
}

/// `rounded` is a true value less `error`. If that is inexact, picks whichever neighbour of the
/// true value has its last bit set, so that a later rounding sees no false tie.
Value round_to_odd(const Unit& unit, ir::Type type, Value rounded, Value error) {
  const Value bits = as(unit, type.with_kind(ir::Kind::Int), rounded);
  const Value inexact = error.is(LLVMRealONE, error.floating(0));
  const Value overshot = error.is(LLVMRealOLT, error.floating(0)) ^ bits.is(LLVMIntSLT, 0);
  return as(unit, type, inexact.select((bits - overshot.resize(type.bits, false)) | 1, bits));
}

/// Drops low bits, rounding to the nearest and ties to even.
Value round_off(Value bits, int count) {
  return (bits + ((bits >> count) & 1) + ((1 << (count - 1)) - 1)) >> count;
}

Value decode_f16(const Unit& unit, Value half) {
  const Value bits = half.resize(32, false);
  const Value magnitude = (bits & 0x7fff) << extra_digits;
  const Value unscaled = as(unit, f32, magnitude);
  const Value finite = as(unit, u32, unscaled.binary(LLVMFMul, unscaled.floating(0x1p112)));
  const Value is_finite = magnitude.is(LLVMIntULT, f16_infinity << extra_digits);
  const Value unsigned_result = is_finite.select(finite, magnitude | f32_infinity);
  return as(unit, f32, unsigned_result | (bits & 0x8000) << 16);
}

Value encode_f16(const Unit& unit, Value value) {
  const Value bits = as(unit, u32, value);
  const Value magnitude = bits & 0x7fffffff;
  // The last place of one half in an f32 is that of a subnormal f16, so the sum does the rounding.
  const Value one_half = value.floating(0.5);
  const Value sum = as(unit, f32, magnitude).binary(LLVMFAdd, one_half);
  const Value subnormal = as(unit, u32, sum) - as(unit, u32, one_half);
  const Value normal = round_off(magnitude - (extra_bias << 23), extra_digits)
                           .intrinsic("llvm.umin", {bits.constant(f16_infinity)});
  const Value number = magnitude.is(LLVMIntULT, (extra_bias + 1) << 23).select(subnormal, normal);
  const Value result = magnitude.is(LLVMIntUGT, f32_infinity).select(bits.constant(0x7e00), number);
  return (result | ((bits >> 16) & 0x8000)).resize(16, false);
}

Value encode_bf16(const Unit& unit, Value value) {
  const Value bits = as(unit, u32, value);
  const Value rounded = round_off(bits, 16);
  return value.is(LLVMRealUNO, value).select(bits.constant(0x7fc0), rounded).resize(16, false);
}

} // namespace

Value widen_half(const Unit& unit, Value value, ir::Type type) {
  if (!is_half(type)) return value;
  if (type.kind == ir::Kind::BFloat) return as(unit, f32, value.resize(32, false) << 16);
  if (!unit.machine().converts_halves()) return decode_f16(unit, value);
  return value.convert(LLVMBitCast, LLVMHalfTypeInContext(unit.context()))
      .convert(LLVMFPExt, unit.memory_type(f32));
}

Value narrow_half(const Unit& unit, Value value, ir::Type type) {
  if (!is_half(type)) return value;
  if (value.element_type() == unit.memory_type(f64)) {
    const Value rounded = value.convert(LLVMFPTrunc, unit.memory_type(f32));
    const Value error = value.binary(LLVMFSub, rounded.convert(LLVMFPExt, value.element_type()));
    value = round_to_odd(unit, f32, rounded, error);
  }
  if (type.kind == ir::Kind::BFloat) return encode_bf16(unit, value);
  if (!unit.machine().converts_halves()) return encode_f16(unit, value);
  return as(unit, u16, value.convert(LLVMFPTrunc, LLVMHalfTypeInContext(unit.context())));
}

/// The product is exact in an f64, and Knuth's two-sum finds what the addition loses.
Value half_multiply_add(const Unit& unit, Value x, Value y, Value z) {
  for (Value* operand : {&x, &y, &z}) *operand = operand->convert(LLVMFPExt, unit.memory_type(f64));
  const Value product = x.binary(LLVMFMul, y);
  const Value sum = product.binary(LLVMFAdd, z);
  const Value z_share = sum.binary(LLVMFSub, product);
  const Value product_lost = product.binary(LLVMFSub, sum.binary(LLVMFSub, z_share));
  return round_to_odd(unit, f64, sum, product_lost.binary(LLVMFAdd, z.binary(LLVMFSub, z_share)));
}

Value integer_for_half(const Unit& unit, Value value, ir::Type type) {
  const LLVMOpcode conversion = type.is_signed_integer() ? LLVMSIToFP : LLVMUIToFP;
  const Value near = value.convert(conversion, unit.memory_type(type.bits <= 16 ? f32 : f64));
  if (type.bits < 64) return near;
  // An f64 holds any multiple of 2^11 exactly, so a larger number rounds to an odd one of those.
  const Value odd = (value | ((value & 0x7ff) + 0x7ff)) & ~0x7ff;
  const Value fits = near.intrinsic("llvm.fabs").is(LLVMRealOLT, near.floating(0x1p53));
  return fits.select(near, odd.convert(conversion, near.element_type()));
}

} // namespace sylvite::codegen
