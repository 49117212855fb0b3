// How the IR's own values are spelled in generated C++.
#pragma once

#include "ir/core/op.h"
#include "ir/core/type_set.h"

#include <string>

namespace sylvite::rulegen {

std::string op_code(ir::Op op);
/// Of the element type.
std::string type_code(ir::Type type);
std::string type_set_code(ir::TypeSet types);
std::string integer_code(ir::Integer value);
std::string string_code(std::string_view text);

} // namespace sylvite::rulegen
