#include "codegen/entry_points.h"

#include "codegen/function_writer.h"
#include "codegen/selection.h"
#include "codegen/strided_loads.h"
#include "ir/pipeline/parameter.h"

#include <sylvite/abi.h>

#include <array>

namespace sylvite::codegen {
namespace {

using namespace ir::types;
using lowering::Argument;

constexpr int constant_alignment = 128;

bool is_scalar(const Argument& argument) {
  return argument.parameter->kind == pipeline::Parameter::Kind::Scalar;
}

ir::Type type_of(const Argument& argument) {
  return is_scalar(argument) ? argument.symbol->type : handle;
}

/// An entry of `array` is the address of a scalar or of a halide_buffer_t.
Value unpack(const Unit& unit, Value array, int index, ir::Type type, bool is_scalar) {
  const Value slot = array.advance(array.type(), unit.integer(i64, index));
  const Value address = unit.load(array.type(), slot, handle.bytes());
  return is_scalar ? unit.load(unit.memory_type(type), address, type.bytes()) : address;
}

LLVMValueRef bytes_of(const Unit& unit, const void* start, size_t count) {
  return LLVMConstStringInContext2(unit.context(), static_cast<const char*>(start), count, 1);
}

/// A copy of the buffer and its elements. The layout is the same on every supported target.
Value embed(const Unit& unit, const pipeline::Parameter& parameter) {
  if (!parameter.bound || parameter.bound->host == nullptr) {
    ir::fail(
        {.location = parameter.location,
         .message = "`" + parameter.name + "` is not an argument, and has no contents to embed",
         .help = "add it to the list of arguments"});
  }
  const halide_buffer_t& buffer = *parameter.bound;
  const auto copy = [&](const void* start, size_t count) {
    return unit.global(bytes_of(unit, start, count), constant_alignment, true);
  };
  const Value lowest = copy(buffer.begin(), buffer.size_in_bytes());
  const Value dimensions = copy(buffer.dim, buffer.dimensions * sizeof(halide_dimension_t));
  const Value null = unit.zero(handle);
  std::array fields{
      unit.zero(u64).ref(),
      null.ref(),
      lowest.advance(unit.memory_type(u8), unit.integer(i64, buffer.host - buffer.begin())).ref(),
      unit.zero(u64).ref(),
      unit.integer(u32, buffer.type.as_u32()).ref(),
      unit.integer(i32, buffer.dimensions).ref(),
      dimensions.ref(),
      null.ref()};
  return unit.global(LLVMConstStructInContext(unit.context(), fields.data(), fields.size(), 0),
                     alignof(halide_buffer_t), false);
}

ir::Block selected_body(const Unit& unit, const lowering::Module& module) {
  ir::Block body = module.body;
  share_strided_loads(unit.arena(), body);
  select_instructions(unit.arena(), body, unit.machine().target());
  return body;
}

void write_argv_entry(const Unit& unit, const lowering::Module& module, LLVMValueRef pipeline,
                      bool takes_context) {
  LLVMValueRef function = unit.define(module.name + "_argv", {unit.memory_type(handle)});
  LLVMPositionBuilderAtEnd(unit.builder(),
                           LLVMAppendBasicBlockInContext(unit.context(), function, "entry"));
  const Value array = unit.value(LLVMGetParam(function, 0));
  std::vector<Value> arguments;
  const auto add = [&](ir::Type type, bool is_scalar) {
    arguments.push_back(unpack(unit, array, static_cast<int>(arguments.size()), type, is_scalar));
  };
  if (takes_context) add(handle, true);
  for (const Argument& argument : module.arguments) add(type_of(argument), is_scalar(argument));
  const Value code = call(unit.builder(), LLVMGlobalGetValueType(pipeline), pipeline, arguments);
  LLVMBuildRet(unit.builder(), code.ref());
}

} // namespace

void write_jit_entry(Unit& unit, const lowering::Module& module, const std::string& name) {
  LLVMTypeRef pointer = unit.memory_type(handle);
  FunctionWriter writer(unit, unit.define(name, {pointer, pointer}));
  int index = 0;
  for (const auto* list : {&module.arguments, &module.constants}) {
    for (const Argument& argument : *list) {
      const ir::Type type = type_of(argument);
      const Value value = unpack(unit, writer.parameter(1), index++, type, is_scalar(argument));
      writer.bind(argument.symbol, unit.from_memory(value, type));
    }
  }
  writer.write_pipeline(selected_body(unit, module), module.context, writer.parameter(0));
}

void write_c_entries(Unit& unit, const lowering::Module& module) {
  const bool takes_context = unit.machine().target().has_feature(Target::UserContext);
  std::vector<LLVMTypeRef> parameters(takes_context ? 1 : 0, unit.memory_type(handle));
  for (const Argument& argument : module.arguments) {
    parameters.push_back(unit.memory_type(type_of(argument)));
  }
  LLVMValueRef function = unit.define(module.name, std::move(parameters));
  FunctionWriter writer(unit, function);
  for (int index = takes_context ? 1 : 0; const Argument& argument : module.arguments) {
    writer.bind(argument.symbol, unit.from_memory(writer.parameter(index++), type_of(argument)));
  }
  for (const Argument& constant : module.constants) {
    writer.bind(constant.symbol, embed(unit, *constant.parameter));
  }
  writer.write_pipeline(selected_body(unit, module), module.context,
                        takes_context ? writer.parameter(0) : unit.zero(handle));
  write_argv_entry(unit, module, function, takes_context);
}

} // namespace sylvite::codegen
