// Makes the library record the line of the user's Python script wherever it would record a C++ one.
//
// The public headers learn their caller's line from default arguments, which are evaluated in the
// caller's own file. So this header, which every binding file includes before any other of
// Sylvite's, changes what those default to. The module's symbols are hidden, so the library's
// copies of the inline functions are not affected.
#pragma once

#include <nanobind/nanobind.h>

#include <stdexcept>

namespace sylvite::python {

/// Of the innermost Python frame outside the `sylvite` package. Null and 0 if there is none.
const char* caller_file();
int caller_line();

/// How far out that frame is, as `warnings.warn` counts.
int caller_level();

/// Lets other Python threads run while it lives. The caller stays what it was.
class WithoutGil {
public:
  WithoutGil();
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

private:
  PyThreadState* thread_;
};

} // namespace sylvite::python

#define __builtin_FILE() ::sylvite::python::caller_file()
#define __builtin_LINE() ::sylvite::python::caller_line()
#include <sylvite/error.h>
#undef __builtin_FILE
#undef __builtin_LINE
