#include "codegen/entry_points.h"

#include "codegen/aot/metadata.h"
#include "codegen/block_order.h"
#include "codegen/explain/line_table.h"
#include "codegen/function_writer.h"
#include "codegen/invariant_terms.h"
#include "codegen/loads/byte_tables.h"
#include "codegen/loads/clamped_loads.h"
#include "codegen/loads/gathers.h"
#include "codegen/loads/repeated_words.h"
#include "codegen/loads/strided_loads.h"
#include "codegen/runtime/calls.h"
#include "codegen/selection.h"
#include "ir/pipeline/parameter.h"

#include <sylvite/cpu_features.h>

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
  const Value host =
      lowest.advance(unit.memory_type(u8), unit.integer(i64, buffer.host - buffer.begin()));
  const Value fields = unit.structure({unit.zero(u64), null, host, unit.zero(u64),
                                       unit.integer(u32, buffer.type.as_u32()),
                                       unit.integer(i32, buffer.dimensions), dimensions, null});
  return unit.global(fields.ref(), alignof(halide_buffer_t), false);
}

LLVMValueRef define(const Unit& unit, const std::string& symbol, const Signature& signature) {
  std::vector<LLVMTypeRef> parameters;
  for (const Signature::Argument& argument : signature.arguments) {
    parameters.push_back(unit.memory_type(argument.passed_type()));
  }
  return unit.define(symbol, std::move(parameters));
}

void write_argv_entry(const Unit& unit, LLVMValueRef pipeline, const Signature& signature) {
  LLVMValueRef function = unit.define(signature.argv_symbol(), {unit.memory_type(handle)});
  unit.begin(function);
  const Value array = unit.value(LLVMGetParam(function, 0));
  std::vector<Value> arguments;
  for (int index = 0; const Signature::Argument& argument : signature.arguments) {
    arguments.push_back(unpack(unit, array, index++, argument.type, argument.is_scalar()));
  }
  const Value code = call(unit.builder(), LLVMGlobalGetValueType(pipeline), pipeline, arguments);
  LLVMBuildRet(unit.builder(), code.ref());
}

/// The other symbols that come with a pipeline's function.
void write_companions(Unit& unit, LLVMValueRef pipeline, const Signature& signature) {
  if (const std::vector<std::string> symbols = signature.symbols(); symbols.size() > 1) {
    LLVMAddAlias2(unit.module(), LLVMGlobalGetValueType(pipeline), 0, pipeline, symbols[1].c_str());
  }
  if (signature.has_argv) write_argv_entry(unit, pipeline, signature);
  if (signature.has_metadata) write_metadata_entry(unit, signature);
}

/// A runtime::Variant.
Value describe(const Unit& unit, const Variant& variant, const Signature& signature) {
  static_assert(int{Target::FeatureEnd} == halide_target_feature_end);
  static_assert(Target::FeatureEnd <= 64 * runtime::Variant::word_count);
  const Target target = variant.target.with_implied_features();
  std::array<uint64_t, runtime::Variant::word_count> words{};
  for (int feature = 0; feature < Target::FeatureEnd; ++feature) {
    words[feature / 64] |= uint64_t{target.get_features_bitset()[feature]} << feature % 64;
  }
  std::vector<Value> fields{unit.value(define(unit, variant.symbol, signature))};
  for (const uint64_t word : words) fields.push_back(unit.integer(u64, word));
  return unit.structure(fields);
}

} // namespace

ir::Block selected_body(const lowering::Module& module, const Machine& machine, RuleTrail* trail) {
  ir::Arena& arena = *module.arena;
  ir::Builder builder(arena, trail ? trail->monitor() : ir::monitor_from_environment());
  ir::Block body = module.body;
  speculate_clamped_loads(builder, body);
  shuffle_byte_tables(arena, body, machine.target());
  split_gathers(builder, body);
  share_strided_loads(arena, body);
  select_instructions(builder, body, machine.target(), trail);
  const ir::Block selected = trail ? body : ir::Block();
  gather_invariant_terms(arena, body);
  if (machine.target().has_feature(Target::ARMDotProd)) index_repeated_words(builder, body);
  if (machine.vector_bytes() == 32) order_by_blocks(arena, body);
  if (trail) trail->follow(selected, body);
  return body;
}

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
  writer.write_pipeline(selected_body(module, unit.machine()), module.context, writer.parameter(0));
}

void write_c_entries(Unit& unit, const lowering::Module& module, const Signature& signature) {
  const bool takes_context = unit.machine().target().has_feature(Target::UserContext);
  LLVMValueRef function = define(unit, signature.symbols().front(), signature);
  FunctionWriter writer(unit, function);
  for (int index = takes_context ? 1 : 0; const Argument& argument : module.arguments) {
    writer.bind(argument.symbol, unit.from_memory(writer.parameter(index++), type_of(argument)));
  }
  for (const Argument& constant : module.constants) {
    writer.bind(constant.symbol, embed(unit, *constant.parameter));
  }
  RuleTrail* const trail = unit.lines() ? &unit.lines()->trail() : nullptr;
  writer.write_pipeline(selected_body(module, unit.machine(), trail), module.context,
                        takes_context ? writer.parameter(0) : unit.zero(handle));
  write_companions(unit, function, signature);
}

void write_dispatching_entries(Unit& unit, std::span<const Variant> variants,
                               const Signature& signature) {
  std::vector<Value> rows;
  for (const Variant& variant : variants) rows.push_back(describe(unit, variant, signature));
  const Value choice = unit.global(unit.zero(handle).ref(), handle.bytes(), false);

  LLVMValueRef function = define(unit, signature.symbols().front(), signature);
  unit.begin(function);
  const Value chosen = unit.call_runtime("choose_variant",
                                         {unit.table(rows), unit.integer(i32, rows.size()), choice},
                                         unit.memory_type(handle));
  std::vector<Value> arguments;
  for (size_t i = 0; i < signature.arguments.size(); ++i) {
    arguments.push_back(unit.value(LLVMGetParam(function, i)));
  }
  const Value code =
      call(unit.builder(), LLVMGlobalGetValueType(function), chosen.ref(), arguments);
  LLVMBuildRet(unit.builder(), code.ref());
  write_companions(unit, function, signature);
}

} // namespace sylvite::codegen
