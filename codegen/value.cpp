#include "codegen/value.h"

#include "ir/core/diagnostic.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace sylvite::codegen {
namespace {

bool is_vector(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind;
}

} // namespace

LLVMTypeRef with_lanes(LLVMTypeRef element, int lanes) {
  return lanes == 1 ? element : LLVMVectorType(element, lanes);
}

LLVMTypeRef Value::element_type() const {
  return is_vector(type()) ? LLVMGetElementType(type()) : type();
}

int Value::lanes() const {
  return is_vector(type()) ? static_cast<int>(LLVMGetVectorSize(type())) : 1;
}

Value Value::splat(LLVMValueRef scalar) const {
  if (!is_vector(type())) return with(scalar);
  std::vector<LLVMValueRef> all(lanes(), scalar);
  return with(LLVMConstVector(all.data(), all.size()));
}

LLVMValueRef Value::index(int value) const {
  LLVMTypeRef type = LLVMInt32TypeInContext(context());
  return value < 0 ? LLVMGetPoison(type) : LLVMConstInt(type, value, 0);
}

Value Value::constant(ir::Integer value) const {
  const std::array words{static_cast<uint64_t>(value), static_cast<uint64_t>(value >> 64)};
  return splat(LLVMConstIntOfArbitraryPrecision(element_type(), words.size(), words.data()));
}

Value Value::floating(double value) const {
  return splat(LLVMConstReal(element_type(), value));
}

Value Value::binary(LLVMOpcode opcode, Value y) const {
  return with(LLVMBuildBinOp(builder_, opcode, ref_, y.ref_, ""));
}

Value Value::is(LLVMIntPredicate predicate, Value y) const {
  return with(LLVMBuildICmp(builder_, predicate, ref_, y.ref_, ""));
}

Value Value::is(LLVMRealPredicate predicate, Value y) const {
  return with(LLVMBuildFCmp(builder_, predicate, ref_, y.ref_, ""));
}

Value Value::select(Value if_true, Value if_false) const {
  return with(LLVMBuildSelect(builder_, ref_, if_true.ref_, if_false.ref_, ""));
}

Value Value::convert(LLVMOpcode opcode, LLVMTypeRef element) const {
  if (element == element_type()) return *this;
  return with(LLVMBuildCast(builder_, opcode, ref_, with_lanes(element, lanes()), ""));
}

Value Value::resize(int new_bits, bool is_signed) const {
  const LLVMOpcode extension = is_signed ? LLVMSExt : LLVMZExt;
  return convert(new_bits < bits() ? LLVMTrunc : extension,
                 LLVMIntTypeInContext(context(), new_bits));
}

Value Value::intrinsic(std::string_view name, std::initializer_list<Value> rest) const {
  std::vector<Value> arguments{*this};
  arguments.insert(arguments.end(), rest);
  return call_intrinsic(builder_, name, {type()}, arguments);
}

Value Value::without_signed_wrap() const {
  if (LLVMIsAInstruction(ref_) != nullptr) LLVMSetNSW(ref_, 1);
  return *this;
}

Value Value::without_unsigned_wrap() const {
  if (LLVMIsAInstruction(ref_) != nullptr) LLVMSetNUW(ref_, 1);
  return *this;
}

Value Value::with_fast_math(LLVMFastMathFlags flags) const {
  if (LLVMIsAInstruction(ref_) != nullptr) LLVMSetFastMathFlags(ref_, flags);
  return *this;
}

Value Value::lane(int at) const {
  return lane(with(index(at)));
}

Value Value::lane(Value at) const {
  return is_vector(type()) ? with(LLVMBuildExtractElement(builder_, ref_, at.ref_, "")) : *this;
}

Value Value::as_vector() const {
  if (is_vector(type())) return *this;
  LLVMValueRef empty = LLVMGetPoison(LLVMVectorType(type(), 1));
  return with(LLVMBuildInsertElement(builder_, empty, ref_, index(0), ""));
}

Value Value::shuffle_with(Value second, std::span<const int> indices) const {
  std::vector<LLVMValueRef> mask;
  for (const int at : indices) mask.push_back(index(at));
  return with(LLVMBuildShuffleVector(builder_, ref_, second.ref_,
                                     LLVMConstVector(mask.data(), mask.size()), ""));
}

Value Value::shuffle(std::span<const int> indices) const {
  if (indices.size() == 1) return lane(indices[0]);
  const Value vector = as_vector();
  return vector.shuffle_with(vector.poison(), indices);
}

Value Value::slice(int first, int count, int stride) const {
  if (first == 0 && count == lanes() && stride == 1) return *this;
  std::vector<int> indices;
  for (int at = first; std::ssize(indices) < count; at += stride) {
    indices.push_back(at < lanes() ? at : -1);
  }
  return shuffle(indices);
}

Value Value::broadcast(int count) const {
  return slice(0, count, 0);
}

Value Value::lane_numbers() const {
  std::vector<LLVMValueRef> numbers;
  for (int at = 0; at < lanes(); ++at) {
    const bool is_integer = LLVMGetTypeKind(element_type()) == LLVMIntegerTypeKind;
    numbers.push_back(is_integer ? poison().lane(0).constant(at).ref_
                                 : LLVMConstReal(element_type(), at));
  }
  return with(lanes() == 1 ? numbers[0] : LLVMConstVector(numbers.data(), numbers.size()));
}

Value Value::advance(LLVMTypeRef element, Value count) const {
  return with(LLVMBuildGEP2(builder_, element, ref_, &count.ref_, 1, ""));
}

Value concatenate(std::span<const Value> parts) {
  const Value& first = parts.front();
  if (parts.size() == 1) return first;
  if (std::ranges::none_of(parts, [](Value part) { return is_vector(part.type()); })) {
    LLVMValueRef whole = LLVMGetPoison(LLVMVectorType(first.type(), parts.size()));
    for (int at = 0; const Value part : parts) {
      whole = LLVMBuildInsertElement(first.builder_, whole, part.ref_, first.index(at++), "");
    }
    return first.with(whole);
  }

  // LLVM shuffles two vectors of one length, so the shorter half is padded.
  const size_t half = (parts.size() + 1) / 2;
  const Value low = concatenate(parts.first(half));
  const Value high = concatenate(parts.subspan(half));
  const int width = std::max(low.lanes(), high.lanes());
  std::vector<int> indices(low.lanes() + high.lanes());
  std::iota(indices.begin(), indices.begin() + low.lanes(), 0);
  std::iota(indices.begin() + low.lanes(), indices.end(), width);
  const Value padded_low = low.slice(0, width);
  return padded_low.shuffle_with(high.slice(0, width), indices);
}

Value call(LLVMBuilderRef builder, LLVMTypeRef signature, LLVMValueRef function,
           std::span<const Value> arguments) {
  std::vector<LLVMValueRef> refs;
  for (const Value argument : arguments) refs.push_back(argument.ref());
  return {builder, LLVMBuildCall2(builder, signature, function, refs.data(), refs.size(), "")};
}

Value call_intrinsic(LLVMBuilderRef builder, std::string_view name,
                     std::vector<LLVMTypeRef> overloads, std::span<const Value> arguments) {
  const unsigned id = LLVMLookupIntrinsicID(name.data(), name.size());
  if (id == 0) ir::internal_error("LLVM has no intrinsic " + std::string(name));
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  LLVMValueRef function =
      LLVMGetIntrinsicDeclaration(module, id, overloads.data(), overloads.size());
  return call(builder, LLVMGlobalGetValueType(function), function, arguments);
}

} // namespace sylvite::codegen
