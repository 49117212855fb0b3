// Reports mistakes in the user's program.
#pragma once

#include "ir/core/diagnostic.h"

#include <sylvite/expr.h>

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <vector>

namespace sylvite::frontend {

using fmt::format;

[[noreturn]] void refuse(SourceLocation site, std::string message, std::string help = {});

/// An expression in backquotes, with its larger parts left out.
std::string quote(const Expr& e);
/// As in "`x + 1` of type int32".
std::string quote_typed(const Expr& e);
/// As in "`x`, `y`".
std::string quote_all(const std::vector<std::string>& names);
/// As in "1 dimension" or "2 dimensions".
std::string count_of(size_t count, std::string_view noun);

} // namespace sylvite::frontend
