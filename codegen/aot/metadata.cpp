#include "codegen/aot/metadata.h"

namespace sylvite::codegen {
namespace {

using namespace ir::types;

/// Every supported target is little-endian, so one word serves as a value of any type.
Value address_of(const Unit& unit, Signature::Constant constant) {
  return constant ? unit.table({unit.integer(u64, *constant)}) : unit.zero(handle);
}

Value buffer_estimates(const Unit& unit, const std::vector<Signature::Constant>& estimates) {
  if (estimates.empty()) return unit.zero(handle);
  std::vector<Value> addresses;
  for (const Signature::Constant& bound : estimates) addresses.push_back(address_of(unit, bound));
  return unit.table(addresses);
}

/// A halide_filter_argument_t.
Value describe(Unit& unit, const Signature::Argument& argument) {
  return unit.structure({unit.string(argument.name), unit.integer(i32, argument.kind),
                         unit.integer(i32, argument.dimensions),
                         unit.integer(u32, argument.abi_type().as_u32()),
                         address_of(unit, argument.default_value), address_of(unit, argument.min),
                         address_of(unit, argument.max), address_of(unit, argument.estimate),
                         buffer_estimates(unit, argument.buffer_estimates)});
}

} // namespace

void write_metadata_entry(Unit& unit, const Signature& signature) {
  std::vector<Value> arguments;
  for (const auto& argument : signature.arguments) arguments.push_back(describe(unit, argument));
  const Value metadata = unit.table({unit.integer(i32, halide_filter_metadata_t::VERSION),
                                     unit.integer(i32, arguments.size()), unit.table(arguments),
                                     unit.string(signature.target), unit.string(signature.name)});
  unit.begin(unit.define(signature.metadata_symbol(), {}, handle));
  LLVMBuildRet(unit.builder(), metadata.ref());
}

} // namespace sylvite::codegen
