#include "codegen/unit.h"

#include "ir/core/evaluate.h"

#include <fmt/core.h>

namespace sylvite::codegen {

Unit::Unit(const std::string& name, ir::Arena& arena, const Machine& machine)
    : arena_(arena), machine_(machine), context_(LLVMContextCreate()),
      module_(LLVMModuleCreateWithNameInContext(name.c_str(), context())),
      builder_(LLVMCreateBuilderInContext(context())) {
  machine.describe(module());
}

LLVMTypeRef Unit::register_type(ir::Type type) const {
  if (type.is_bool()) return with_lanes(LLVMInt1TypeInContext(context()), type.lanes);
  return memory_type(type == ir::types::exact ? ir::types::exact64 : type);
}

LLVMTypeRef Unit::memory_type(ir::Type type) const {
  LLVMTypeRef element = LLVMIntTypeInContext(context(), 8 * type.bytes());
  if (type.is_handle()) element = LLVMPointerTypeInContext(context(), 0);
  if (type.is_floating() && type.bits == 32) element = LLVMFloatTypeInContext(context());
  if (type.is_floating() && type.bits == 64) element = LLVMDoubleTypeInContext(context());
  return with_lanes(element, type.lanes);
}

Value Unit::to_memory(Value value, ir::Type type) const {
  return type.is_bool() || type.is_exact() ? value.resize(8 * type.bytes(), false) : value;
}

Value Unit::from_memory(Value value, ir::Type type) const {
  if (type.is_bool()) return value.is(LLVMIntNE, 0);
  return type == ir::types::exact ? value.resize(64, true) : value;
}

Value Unit::literal(ir::Expr e) const {
  const ir::Type type = e.type();
  if (type.is_handle()) {
    return integer(ir::types::u64.with_lanes(type.lanes), e.integer())
        .convert(LLVMIntToPtr, register_type(type.element()));
  }
  if (!type.is_floating()) return integer(type, e.integer());
  return type.bits == 16 ? integer(type, ir::Scalar::of_literal(e).bits())
                         : zero(type).floating(e.floating());
}

Value Unit::global(LLVMValueRef contents, int alignment, bool is_constant) const {
  LLVMValueRef global = LLVMAddGlobal(module(), LLVMTypeOf(contents), "");
  LLVMSetInitializer(global, contents);
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  LLVMSetGlobalConstant(global, is_constant ? 1 : 0);
  LLVMSetAlignment(global, alignment);
  return value(global);
}

Value Unit::structure(const std::vector<Value>& fields) const {
  std::vector<LLVMValueRef> refs;
  for (const Value field : fields) refs.push_back(field.ref());
  return value(LLVMConstStructInContext(context(), refs.data(), refs.size(), 0));
}

Value Unit::table(const std::vector<Value>& fields) const {
  return global(structure(fields).ref(), ir::types::handle.bytes(), true);
}

Value Unit::string(const std::string& text) {
  Value& known = strings_[text];
  if (!known) {
    known = global(LLVMConstStringInContext2(context(), text.data(), text.size(), 0), 1, true);
  }
  return known;
}

Value Unit::load(LLVMTypeRef type, Value address, int alignment) const {
  LLVMValueRef load = LLVMBuildLoad2(builder(), type, address.ref(), "");
  LLVMSetAlignment(load, alignment);
  return value(load);
}

Value Unit::store(Value stored, Value address, int alignment) const {
  LLVMValueRef store = LLVMBuildStore(builder(), stored.ref(), address.ref());
  LLVMSetAlignment(store, alignment);
  return value(store);
}

LLVMMetadataRef Unit::node(std::vector<LLVMMetadataRef> parts) const {
  return LLVMMDNodeInContext2(context(), parts.data(), parts.size());
}

LLVMMetadataRef Unit::text(std::string_view text) const {
  return LLVMMDStringInContext2(context(), text.data(), text.size());
}

void Unit::attach(LLVMValueRef instruction, std::string_view kind, LLVMMetadataRef node) const {
  LLVMSetMetadata(instruction, LLVMGetMDKindIDInContext(context(), kind.data(), kind.size()),
                  LLVMMetadataAsValue(context(), node));
}

/// Each buffer is a type of its own to LLVM's type-based alias analysis. That takes one node a
/// buffer, where alias scopes would take a list of all the others.
Value Unit::tag(Value access, const ir::Symbol* buffer) {
  LLVMMetadataRef& tag = alias_tags_[buffer];
  if (tag == nullptr) {
    LLVMMetadataRef offset = LLVMValueAsMetadata(zero(ir::types::i64).ref());
    const std::string name = fmt::format("{} {}", buffer->name, alias_tags_.size());
    LLVMMetadataRef type = node({text(name), node({text("buffers")}), offset});
    tag = node({type, type, offset});
  }
  attach(access.ref(), "tbaa", tag);
  return access;
}

void Unit::expect_taken(LLVMValueRef branch) const {
  const auto weight = [&](int count) {
    return LLVMValueAsMetadata(integer(ir::types::i32, count).ref());
  };
  attach(branch, "prof", node({text("branch_weights"), weight(1 << 20), weight(1)}));
}

LLVMValueRef Unit::define(const std::string& name, std::vector<LLVMTypeRef> parameters,
                          ir::Type result) const {
  LLVMTypeRef signature =
      LLVMFunctionType(memory_type(result), parameters.data(), parameters.size(), 0);
  LLVMValueRef function = LLVMAddFunction(module(), name.c_str(), signature);
  machine_.describe(function);
  annotate(function, "nounwind");
  return function;
}

void Unit::begin(LLVMValueRef function) const {
  LLVMPositionBuilderAtEnd(builder(), LLVMAppendBasicBlockInContext(context(), function, "entry"));
}

Value Unit::call(const std::string& name, LLVMTypeRef result,
                 std::span<const Value> arguments) const {
  std::vector<LLVMTypeRef> parameters;
  for (const Value argument : arguments) parameters.push_back(argument.type());
  LLVMTypeRef signature = LLVMFunctionType(result, parameters.data(), parameters.size(), 0);
  LLVMValueRef function = LLVMGetOrInsertFunction(module(), name.data(), name.size(), signature);
  if (LLVMIsDeclaration(function) == 0) {
    ir::fail({.message = fmt::format("the pipeline `{}` calls a C function of the same name", name),
              .help = "give the pipeline's function another name"});
  }
  return codegen::call(builder(), signature, function, arguments);
}

Value Unit::call_runtime(const std::string& name, std::initializer_list<Value> arguments,
                         LLVMTypeRef result) const {
  return call(std::string(runtime_prefix) + name,
              result != nullptr ? result : LLVMVoidTypeInContext(context()), arguments);
}

void Unit::annotate(LLVMValueRef target, std::string_view attribute, uint64_t value,
                    LLVMAttributeIndex index) const {
  const unsigned kind = LLVMGetEnumAttributeKindForName(attribute.data(), attribute.size());
  const auto add =
      LLVMIsAFunction(target) != nullptr ? LLVMAddAttributeAtIndex : LLVMAddCallSiteAttribute;
  add(target, index, LLVMCreateEnumAttribute(context(), kind, value));
}

} // namespace sylvite::codegen
