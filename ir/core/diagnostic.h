// Error messages in the form that compilers use, and the functions that throw them.
#pragma once

#include <sylvite/error.h>

#include <string>
#include <string_view>
#include <vector>

namespace sylvite::ir {

/// What went wrong in the user's program, where, and a way out.
struct Diagnostic {
  SourceLocation location;
  std::string message;
  std::vector<std::string> notes;
  std::string help;
};

/// `file:line: error: message`, then a line for each note and one for the help.
std::string to_string(const Diagnostic& diagnostic);

/// Throws a CompileError.
[[noreturn]] void fail(const Diagnostic& diagnostic);

/// Prints it to standard error, as a warning.
void warn(const Diagnostic& diagnostic);

/// Throws an InternalError: no input should be able to get here.
[[noreturn]] void internal_error(std::string_view what,
                                 SourceLocation where = SourceLocation::current());

/// Throws an InternalError unless an invariant of the compiler holds.
inline void ensure(bool holds, std::string_view invariant,
                   SourceLocation where = SourceLocation::current()) {
  if (!holds) internal_error(invariant, where);
}

} // namespace sylvite::ir
