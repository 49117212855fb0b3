// An LLVM value, with operators that append instructions where its builder stands.
//
// The back end uses LLVM's C interface: it is stable, and it compiles in a small part of the time
// that the C++ headers take.
#pragma once

#include "ir/core/type.h"

#include <llvm-c/Core.h>

#include <initializer_list>
#include <span>
#include <string_view>
#include <vector>

namespace sylvite::codegen {

/// A scalar counts as a vector of one lane throughout. A default value is null and tests false.
class Value {
public:
  Value() = default;
  Value(LLVMBuilderRef builder, LLVMValueRef ref) : builder_(builder), ref_(ref) {}
  explicit operator bool() const { return ref_ != nullptr; }

  LLVMValueRef ref() const { return ref_; }
  LLVMTypeRef type() const { return LLVMTypeOf(ref_); }
  LLVMTypeRef element_type() const;
  LLVMContextRef context() const { return LLVMGetTypeContext(type()); }
  int lanes() const;
  /// Of one lane of an integer.
  int bits() const { return static_cast<int>(LLVMGetIntTypeWidth(element_type())); }

  // Constants of this value's type.
  Value constant(ir::Integer value) const;
  Value floating(double value) const;
  Value poison() const { return with(LLVMGetPoison(type())); }

  // Integer arithmetic, which wraps. `>>` is logical.
  Value binary(LLVMOpcode opcode, Value y) const;
  Value binary(LLVMOpcode opcode, ir::Integer y) const { return binary(opcode, constant(y)); }
  Value operator+(auto y) const { return binary(LLVMAdd, y); }
  Value operator-(auto y) const { return binary(LLVMSub, y); }
  Value operator*(auto y) const { return binary(LLVMMul, y); }
  Value operator&(auto y) const { return binary(LLVMAnd, y); }
  Value operator|(auto y) const { return binary(LLVMOr, y); }
  Value operator^(auto y) const { return binary(LLVMXor, y); }
  Value operator<<(auto y) const { return binary(LLVMShl, y); }
  Value operator>>(auto y) const { return binary(LLVMLShr, y); }
  Value operator-() const { return constant(0) - *this; }
  Value operator~() const { return *this ^ -1; }

  Value is(LLVMIntPredicate predicate, Value y) const;
  Value is(LLVMIntPredicate predicate, ir::Integer y) const { return is(predicate, constant(y)); }
  Value is(LLVMRealPredicate predicate, Value y) const;
  Value select(Value if_true, Value if_false) const;
  Value float_negated() const { return with(LLVMBuildFNeg(builder_, ref_, "")); }
  /// Turns poison into some fixed value.
  Value frozen() const { return with(LLVMBuildFreeze(builder_, ref_, "")); }

  /// Converts each lane to the scalar type `element`.
  Value convert(LLVMOpcode opcode, LLVMTypeRef element) const;
  Value resize(int bits, bool is_signed) const;
  Value bitcast(LLVMTypeRef type) const { return with(LLVMBuildBitCast(builder_, ref_, type, "")); }

  /// Calls an intrinsic that is overloaded on the type of its first argument, which is this value.
  Value intrinsic(std::string_view name, std::initializer_list<Value> rest = {}) const;

  // Promises about the instruction that made this value. They do nothing to a constant.
  Value without_signed_wrap() const;
  Value without_unsigned_wrap() const;
  Value with_fast_math(LLVMFastMathFlags flags) const;

  Value lane(int index) const;
  Value lane(Value index) const;
  /// A negative index gives a lane that must not be used.
  Value shuffle(std::span<const int> indices) const;
  /// Lanes past the end must not be used.
  Value slice(int first, int count, int stride = 1) const;
  Value reversed() const { return slice(lanes() - 1, lanes(), -1); }
  Value broadcast(int count) const;
  /// A scalar as an LLVM vector of one lane, and a vector as it is.
  Value as_vector() const;
  /// The constant 0, 1, 2 and so on, of this value's type.
  Value lane_numbers() const;

  /// A pointer moved on by `count` values of the type `element`.
  Value advance(LLVMTypeRef element, Value count) const;

  friend Value concatenate(std::span<const Value> parts);

private:
  Value with(LLVMValueRef ref) const { return {builder_, ref}; }
  Value splat(LLVMValueRef scalar) const;
  Value shuffle_with(Value second, std::span<const int> indices) const;
  LLVMValueRef index(int value) const;

  LLVMBuilderRef builder_ = nullptr;
  LLVMValueRef ref_ = nullptr;
};

Value concatenate(std::span<const Value> parts);

/// The scalar type itself if there is one lane.
LLVMTypeRef with_lanes(LLVMTypeRef element, int lanes);

/// Calls an intrinsic. `overloads` are the types that complete its name, if it needs any.
Value call_intrinsic(LLVMBuilderRef builder, std::string_view name,
                     std::vector<LLVMTypeRef> overloads, std::span<const Value> arguments);

Value call(LLVMBuilderRef builder, LLVMTypeRef signature, LLVMValueRef function,
           std::span<const Value> arguments);

} // namespace sylvite::codegen
