// The exceptions that Sylvite throws, and the source positions that they name.
#pragma once

#include <stdexcept>

namespace sylvite {

/// A line of the user's program. As a default argument, `current()` records the caller's line.
struct SourceLocation {
  const char* file = nullptr; ///< Null when unknown. Otherwise it lives as long as the program.
  int line = 0;

  static constexpr SourceLocation current(const char* file = __builtin_FILE(),
                                          int line = __builtin_LINE()) {
    return {file, line};
  }
};

/// The base of every exception that Sylvite throws.
struct Error : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A definition or a schedule is not valid.
struct CompileError : Error {
  using Error::Error;
};

/// A compiled pipeline failed, for example because an input was too small.
struct RuntimeError : Error {
  using Error::Error;
};

/// A fault in Sylvite itself.
struct InternalError : Error {
  using Error::Error;
};

} // namespace sylvite
