// Reads the lines that a command is given, and the expressions on them.
#pragma once

#include "ir/algebra/builder.h"

#include <string>
#include <vector>

namespace sylvite::tool {

/// LF, CRLF and CR each end a line.
/// An empty path, or `-`, stands for standard input. Throws a CompileError that names the cause.
std::vector<std::string> read_lines(const std::string& path);

/// One line's expression as written, in an arena of its own.
struct Line {
  int number = 0;
  std::unique_ptr<ir::Arena> arena;
  ir::Expr expression; ///< Null if the line is blank, a comment or a mistake.
};

/// Calls `visit` on each line. It prints each mistake on standard error, goes on with the next
/// line, and returns whether there was none. A CompileError from `visit` gains the line's place.
bool for_each_line(const std::string& path, const std::function<void(const Line&)>& visit);

} // namespace sylvite::tool
