// The text form of the IR. Parsing what was printed gives the same structure back.
#pragma once

#include "ir/core/arena.h"
#include "ir/core/stmt.h"

#include <map>
#include <string>
#include <string_view>

namespace sylvite::ir {

/// One line, with no lets. Its length is that of the expression as a tree.
std::string to_string(Expr e);

/// For error messages: no type annotations, and `...` for the deep parts of a large expression.
std::string summary(Expr e);

/// A statement a line. Large shared nodes are named once, so the text is linear in the graph.
std::string to_string(const Block& block);

/// The free names of a text. The parser declares those that it does not find here, and adds them.
using Names = std::map<std::string, const Symbol*, std::less<>>;

/// A free name is `exact` unless its position gives it a type or it is annotated, as in `x:u8`.
/// Bad text raises a CompileError that names the line and column.
Expr parse_expr(Arena& arena, std::string_view text, Names& names);
Block parse_block(Arena& arena, std::string_view text, Names& names);

} // namespace sylvite::ir
