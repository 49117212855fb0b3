#include "frontend/python/caller.h"

#include <set>
#include <string>
#include <string_view>

namespace sylvite::python {
namespace {

namespace nb = nanobind;

/// This thread's latest answer, which stands while it has no GIL to ask with.
thread_local SourceLocation latest;

bool holds_gil() {
  // PyGILState_Check says yes to everyone once a subinterpreter has existed.
  const PyThreadState* const own = PyGILState_GetThisThreadState();
#if PY_VERSION_HEX >= 0x030D0000
  return own && own == PyThreadState_GetUnchecked();
#else
  return own && own == _PyThreadState_UncheckedGet();
#endif
}

bool is_in_package(PyFrameObject* frame) {
  static PyObject* const key = PyUnicode_InternFromString("__package__");
  const nb::object globals = nb::steal(reinterpret_cast<PyObject*>(PyFrame_GetGlobals(frame)));
  PyObject* const package = PyDict_GetItem(globals.ptr(), key);
  return package && PyUnicode_Check(package) &&
         PyUnicode_CompareWithASCIIString(package, "sylvite") == 0;
}

struct UserFrame {
  PyFrameObject* frame = PyEval_GetFrame();
  int level = 1;

  UserFrame() {
    for (; frame && is_in_package(frame); ++level) {
      frame = PyFrame_GetBack(frame);
      Py_XDECREF(frame); // It is running, and so is kept alive.
    }
  }
};

/// A SourceLocation's file must live as long as the program.
const char* permanent_name(nb::handle code) {
  static auto& names = *new std::set<std::string, std::less<>>;
  const nb::object name = nb::steal(PyUnicode_AsEncodedString(
      reinterpret_cast<PyCodeObject*>(code.ptr())->co_filename, "utf-8", "backslashreplace"));
  return names.emplace(PyBytes_AsString(name.ptr())).first->c_str();
}

/// Finding a line takes a scan of the code's table, and one call asks many times.
SourceLocation location_of(PyFrameObject* frame) {
  static PyObject* known_code = nullptr;
  static int known_instruction = -1;
  static SourceLocation known;

  nb::object code = nb::steal(reinterpret_cast<PyObject*>(PyFrame_GetCode(frame)));
  const int instruction = PyFrame_GetLasti(frame);
  if (code.ptr() == known_code && instruction == known_instruction) return known;
  known_instruction = instruction;
  known.line = PyFrame_GetLineNumber(frame);
  if (code.ptr() != known_code) {
    known.file = permanent_name(code);
    Py_XSETREF(known_code, code.release().ptr());
  }
  return known;
}

SourceLocation caller() {
  if (holds_gil()) {
    PyFrameObject* const frame = UserFrame().frame;
    latest = frame ? location_of(frame) : SourceLocation();
  }
  return latest;
}

} // namespace

const char* caller_file() {
  return caller().file;
}

int caller_line() {
  return caller().line;
}

int caller_level() {
  return UserFrame().level;
}

WithoutGil::WithoutGil() {
  caller();
  thread_ = PyEval_SaveThread();
}

WithoutGil::~WithoutGil() {
  PyEval_RestoreThread(thread_);
}

} // namespace sylvite::python
