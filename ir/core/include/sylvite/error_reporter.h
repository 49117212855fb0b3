// Lets a program take over the compiler's warnings and errors.
#pragma once

namespace sylvite {

class CompileTimeErrorReporter {
public:
  virtual ~CompileTimeErrorReporter() = default;

  virtual void warning(const char* message) = 0;
  /// It may throw, or end the program. If it returns, the usual exception is thrown.
  virtual void error(const char* message) = 0;
};

/// For the whole process. The reporter outlives its use, and null restores the default.
void set_custom_compile_time_error_reporter(CompileTimeErrorReporter* reporter);

} // namespace sylvite
