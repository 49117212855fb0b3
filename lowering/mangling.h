// The symbols of C++ functions, by the Itanium ABI that compilers for Linux follow.
#pragma once

#include "ir/core/type.h"

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace sylvite::lowering {

/// The type of a parameter, as the ABI spells it before any abbreviation.
using TypeCode = std::string_view;

inline constexpr TypeCode buffer_code = "P15halide_buffer_t";
inline constexpr TypeCode const_handle_code = "PKv";
inline constexpr TypeCode argv_code = "PPv";

/// A handle is a `void*`, and a 16-bit float is the `uint16_t` of its bits.
TypeCode code_of(ir::Type scalar);

/// The namespaces of `a::b::f`, and then `f`.
std::vector<std::string> name_parts(std::string_view qualified_name);

std::string mangled(std::string_view qualified_name, std::span<const TypeCode> parameters);

} // namespace sylvite::lowering
