#include "codegen/aot/signature.h"

#include "lowering/mangling.h"

namespace sylvite::codegen {
namespace {

std::string mangled_with(const Signature& signature, lowering::TypeCode handle) {
  std::vector<lowering::TypeCode> codes;
  for (const Signature::Argument& argument : signature.arguments) {
    codes.push_back(!argument.is_scalar()       ? lowering::buffer_code
                    : argument.type.is_handle() ? handle
                                                : lowering::code_of(argument.type));
  }
  return lowering::mangled(signature.name, codes);
}

} // namespace

halide_type_t Signature::Argument::abi_type() const {
  const halide_type_code_t code = type.is_handle()           ? halide_type_handle
                                  : type == ir::types::bf16  ? halide_type_bfloat
                                  : type.is_floating()       ? halide_type_float
                                  : type.is_signed_integer() ? halide_type_int
                                                             : halide_type_uint;
  return {code, type.bits};
}

std::vector<std::string> Signature::symbols() const {
  if (!is_mangled) return {name};
  const std::string declared = mangled_with(*this, lowering::const_handle_code);
  const std::string other = mangled_with(*this, lowering::code_of(ir::types::handle));
  if (other == declared) return {declared};
  return {declared, other};
}

std::string Signature::argv_symbol() const {
  const std::string plain = name + "_argv";
  return is_mangled ? lowering::mangled(plain, {&lowering::argv_code, 1}) : plain;
}

std::string Signature::metadata_symbol() const {
  const std::string plain = name + "_metadata";
  return is_mangled ? lowering::mangled(plain, {}) : plain;
}

} // namespace sylvite::codegen
