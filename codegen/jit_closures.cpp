#include "codegen/jit_closures.h"

#include <array>

namespace sylvite::codegen {
namespace {

// No C function has a name with a dot in it.
constexpr const char* invoke_symbol = "sylvite.invoke";

int invoke(const Closure* closure, const void* const* arguments) {
  return (*closure)(arguments);
}

/// Returns an array that holds the address of a copy of each parameter.
Value spill_parameters(const Unit& unit, LLVMValueRef function) {
  LLVMTypeRef pointer = unit.memory_type(ir::types::handle);
  const auto allocate = [&](LLVMTypeRef type) {
    return unit.value(LLVMBuildAlloca(unit.builder(), type, ""));
  };
  const Value addresses = allocate(LLVMArrayType2(pointer, LLVMCountParams(function)));
  for (unsigned i = 0; i < LLVMCountParams(function); ++i) {
    const Value parameter = unit.value(LLVMGetParam(function, i));
    const Value copy = allocate(parameter.type());
    unit.store(parameter, copy, 1);
    unit.store(copy, addresses.advance(pointer, unit.integer(ir::types::i64, i)), 1);
  }
  return addresses;
}

} // namespace

void define_closures(const Unit& unit, const Closures& closures,
                     std::map<std::string, void*>& symbols) {
  for (const auto& [name, closure] : closures) {
    LLVMValueRef function = LLVMGetNamedFunction(unit.module(), name.c_str());
    if (function == nullptr) continue;
    // The object's address comes as a symbol, so that the code is the same in every process.
    const std::string object = name + ".closure";
    symbols[object] = const_cast<Closure*>(&closure);
    symbols[invoke_symbol] = reinterpret_cast<void*>(invoke);

    LLVMPositionBuilderAtEnd(unit.builder(),
                             LLVMAppendBasicBlockInContext(unit.context(), function, ""));
    const std::array arguments{unit.value(unit.define(object, {})),
                               spill_parameters(unit, function)};
    LLVMBuildRet(unit.builder(),
                 unit.call(invoke_symbol, unit.memory_type(ir::types::i32), arguments).ref());
  }
}

} // namespace sylvite::codegen
