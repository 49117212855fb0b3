
// A Python module of one function, which its pipeline's metadata describes. Before this come the
// runtime's declarations, `pipeline_argv`, `pipeline_metadata` and `pipeline_name`.

#include <algorithm>
#include <cstring>
#include <mutex>
#include <string>
#include <vector>

namespace {

/// One argument of a call, and whatever it points to.
class Value {
public:
  Value() = default;
  Value(const Value&) = delete;
  ~Value() { PyBuffer_Release(&view_); }

  /// The address that the pipeline takes, or null with a Python exception set.
  void* convert(PyObject* object, const halide_filter_argument_t& wanted) {
    if (wanted.kind == halide_argument_kind_input_scalar) return as_scalar(object, wanted);
    // A Buffer has mins, and may be a bounds query, which an array cannot say.
    halide_buffer_t* const own = own_buffer_of(object);
    if (own && !own->host) return own;
    const bool is_output = wanted.kind == halide_argument_kind_output_buffer;
    if (PyObject_GetBuffer(object, &view_, is_output ? PyBUF_RECORDS : PyBUF_RECORDS_RO) != 0) {
      return nullptr;
    }
    return own ? own : as_buffer(wanted);
  }

private:
  static void* refuse(const halide_filter_argument_t& wanted, const char* problem) {
    return PyErr_Format(PyExc_ValueError, "argument `%s` %s", wanted.name, problem);
  }

  static halide_buffer_t* own_buffer_of(PyObject* object) {
    PyObject* const address = PyObject_CallMethod(object, "_get_raw_halide_buffer_t", nullptr);
    void* const buffer = address ? PyLong_AsVoidPtr(address) : nullptr;
    Py_XDECREF(address);
    PyErr_Clear();
    return static_cast<halide_buffer_t*>(buffer);
  }

  /// The letters of Python's `struct` module for such a type, narrowest first.
  static const char* letters_for(halide_type_t type) {
    if (type.bits == 1) return "?";
    if (type.code == halide_type_float) return " efd";
    if (type.code == halide_type_bfloat) return "  ";
    return type.code == halide_type_int ? "bhiql" : "BHIQL";
  }

  void* as_scalar(PyObject* object, const halide_filter_argument_t& wanted) {
    if (wanted.type.code == halide_type_handle && object == Py_None) return &scalar_;
    const char format[] = {letters_for(wanted.type)[__builtin_ctz(wanted.type.bytes())], 0};
    PyObject* const module = PyImport_ImportModule("struct");
    PyObject* const bytes =
        module ? PyObject_CallMethod(module, "pack", "sO", format, object) : nullptr;
    Py_XDECREF(module);
    const bool fits = bytes && PyBytes_Size(bytes) == wanted.type.bytes();
    if (fits) std::memcpy(&scalar_, PyBytes_AsString(bytes), wanted.type.bytes());
    Py_XDECREF(bytes);
    PyErr_Clear();
    return fits ? &scalar_ : refuse(wanted, "is not a number that its type holds");
  }

  void* as_buffer(const halide_filter_argument_t& wanted) {
    const char* format = view_.format ? view_.format : "B";
    format += std::strspn(format, "@=<");
    if (std::strlen(format) != 1 || !std::strchr(letters_for(wanted.type), *format) ||
        view_.itemsize != wanted.type.bytes()) {
      return refuse(wanted, "has elements of the wrong type");
    }
    Py_ssize_t dense = view_.itemsize;
    for (int axis = view_.ndim - 1; axis >= 0; dense *= view_.shape[axis--]) {
      const Py_ssize_t extent = view_.shape[axis];
      const Py_ssize_t bytes = view_.strides ? view_.strides[axis] : dense;
      shape_.emplace_back(0, extent, bytes / view_.itemsize);
      if (shape_.back().extent != extent || shape_.back().stride * view_.itemsize != bytes) {
        return refuse(wanted, "has a size or a stride that a buffer cannot describe");
      }
    }
    // As in Halide, an array in Fortran's order already has its innermost axis first.
    if (PyBuffer_IsContiguous(&view_, 'F') && !PyBuffer_IsContiguous(&view_, 'C')) {
      std::reverse(shape_.begin(), shape_.end());
    }
    buffer_.host = static_cast<uint8_t*>(view_.buf);
    buffer_.type = wanted.type;
    buffer_.dimensions = view_.ndim;
    buffer_.dim = shape_.data();
    return &buffer_;
  }

  Py_buffer view_{};
  std::vector<halide_dimension_t> shape_;
  halide_buffer_t buffer_{};
  uint64_t scalar_ = 0;
};

/// A failure may be reported from any thread of a parallel loop.
std::mutex error_mutex;
std::string latest_error;

void record_error(void*, const char* message) {
  const std::lock_guard<std::mutex> lock(error_mutex);
  latest_error = message;
}

void print(void*, const char* text) {
  const PyGILState_STATE gil = PyGILState_Ensure();
  PySys_FormatStdout("%s", text);
  PyGILState_Release(gil);
}

PyObject* call(PyObject*, PyObject* positional, PyObject* named) {
  const halide_filter_metadata_t& metadata = *pipeline_metadata();
  const Py_ssize_t given = PyTuple_Size(positional) + (named ? PyDict_Size(named) : 0);
  if (given != metadata.num_arguments) {
    return PyErr_Format(PyExc_TypeError, "%s() takes %d arguments, but is given %zd", pipeline_name,
                        metadata.num_arguments, given);
  }
  std::vector<Value> values(given);
  std::vector<void*> addresses;
  for (Py_ssize_t i = 0; i < given; ++i) {
    const halide_filter_argument_t& wanted = metadata.arguments[i];
    std::string name = wanted.name;
    std::replace(name.begin(), name.end(), '.', '_');
    PyObject* const object = i < PyTuple_Size(positional)
                                 ? PyTuple_GetItem(positional, i)
                                 : PyDict_GetItemString(named, name.c_str());
    if (!object) return PyErr_Format(PyExc_TypeError, "argument `%s` is missing", name.c_str());
    addresses.push_back(values[i].convert(object, wanted));
    if (!addresses.back()) return nullptr;
  }

  PyThreadState* const thread = PyEval_SaveThread();
  const int code = pipeline_argv(addresses.data());
  PyEval_RestoreThread(thread);
  if (code == 0) Py_RETURN_NONE;
  const std::lock_guard<std::mutex> lock(error_mutex);
  return PyErr_Format(PyExc_RuntimeError, "%s() failed with code %d: %s", pipeline_name, code,
                      latest_error.c_str());
}

PyObject* create_module() {
  static PyMethodDef methods[] = {
      {pipeline_name, reinterpret_cast<PyCFunction>(reinterpret_cast<void*>(call)),
       METH_VARARGS | METH_KEYWORDS, "Takes the inputs and then the outputs, in order or by name."},
      {}};
  static PyModuleDef definition{};
  definition.m_base = PyModuleDef_HEAD_INIT;
  definition.m_name = pipeline_name;
  definition.m_size = -1;
  definition.m_methods = methods;
  halide_set_error_handler(record_error);
  halide_set_custom_print(print);
  return PyModule_Create(&definition);
}

} // namespace
