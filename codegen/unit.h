// The LLVM module that one pipeline is written into, and what its functions share.
#pragma once

#include "codegen/machine.h"
#include "codegen/value.h"
#include "ir/core/arena.h"

#include <string>
#include <unordered_map>

namespace sylvite::codegen {

class LineTable;

class Unit {
public:
  Unit(const std::string& name, ir::Arena& arena, const Machine& machine);

  ir::Arena& arena() const { return arena_; }
  const Machine& machine() const { return machine_; }
  LLVMContextRef context() const { return context_.get(); }
  LLVMModuleRef module() const { return module_.get(); }
  LLVMBuilderRef builder() const { return builder_.get(); }
  /// Null unless a report wants to know where each instruction comes from.
  LineTable* lines() const { return lines_; }
  void mark_lines_in(LineTable* table) { lines_ = table; }

  /// In registers, a scalar `exact` has 64 bits, and a 16-bit float is the integer of its bits.
  LLVMTypeRef register_type(ir::Type type) const;
  /// In memory and in calls, `exact` has its own width, and a bool is a byte.
  LLVMTypeRef memory_type(ir::Type type) const;
  Value to_memory(Value value, ir::Type type) const;
  Value from_memory(Value value, ir::Type type) const;

  Value value(LLVMValueRef ref) const { return {builder(), ref}; }
  Value zero(ir::Type type) const { return value(LLVMConstNull(register_type(type))); }
  Value integer(ir::Type type, ir::Integer number) const { return zero(type).constant(number); }
  Value literal(ir::Expr e) const;
  Value string(const std::string& text);
  /// A private global variable.
  Value global(LLVMValueRef contents, int alignment, bool is_constant) const;
  /// A constant with these fields, laid out as C would.
  Value structure(const std::vector<Value>& fields) const;
  /// The address of such a constant.
  Value table(const std::vector<Value>& fields) const;

  Value load(LLVMTypeRef type, Value address, int alignment) const;
  Value store(Value value, Value address, int alignment) const;
  /// Tells LLVM that an access touches this buffer, and so no other.
  Value tag(Value access, const ir::Symbol* buffer);
  /// Tells LLVM that the condition of a branch almost always holds.
  void expect_taken(LLVMValueRef branch) const;

  /// A function, which by default returns an error code.
  LLVMValueRef define(const std::string& name, std::vector<LLVMTypeRef> parameters,
                      ir::Type result = ir::types::i32) const;
  /// Moves the builder into a function that has no code yet.
  void begin(LLVMValueRef function) const;
  /// Calls the C function of that name, and declares it if need be.
  Value call(const std::string& name, LLVMTypeRef result, std::span<const Value> arguments) const;
  /// Calls a function of runtime/calls.h. Without a result type, it returns nothing.
  Value call_runtime(const std::string& name, std::initializer_list<Value> arguments,
                     LLVMTypeRef result = nullptr) const;
  /// Adds an attribute to a function or a call: to a parameter if there is an index, from 1.
  void annotate(LLVMValueRef target, std::string_view attribute, uint64_t value = 0,
                LLVMAttributeIndex index = LLVMAttributeFunctionIndex) const;

private:
  LLVMMetadataRef node(std::vector<LLVMMetadataRef> parts) const;
  LLVMMetadataRef text(std::string_view text) const;
  void attach(LLVMValueRef instruction, std::string_view kind, LLVMMetadataRef node) const;

  ir::Arena& arena_;
  const Machine& machine_;
  Owned<LLVMContextRef, LLVMContextDispose> context_;
  Owned<LLVMModuleRef, LLVMDisposeModule> module_;
  Owned<LLVMBuilderRef, LLVMDisposeBuilder> builder_;
  LineTable* lines_ = nullptr;
  std::unordered_map<std::string, Value> strings_;
  std::unordered_map<const ir::Symbol*, LLVMMetadataRef> alias_tags_;
};

/// The prefix of the C symbols of runtime/calls.h.
inline constexpr std::string_view runtime_prefix = "sylvite_";

} // namespace sylvite::codegen
