#include "frontend/python/arrays.h"

#include "frontend/python/numbers.h"

#include <algorithm>
#include <array>
#include <memory>
#include <string_view>
#include <utility>

namespace sylvite::python {
namespace {

using Internal::UntypedBuffer;

struct Format {
  const char* code; ///< As Python's `struct` module writes it.
  Type type;
};

constexpr std::array<Format, 14> formats{{
    {"?", Bool()},
    {"b", Int(8)},
    {"h", Int(16)},
    {"i", Int(32)},
    {"l", Int(64)},
    {"q", Int(64)},
    {"B", UInt(8)},
    {"H", UInt(16)},
    {"I", UInt(32)},
    {"L", UInt(64)},
    {"Q", UInt(64)},
    {"e", Float(16)},
    {"f", Float(32)},
    {"d", Float(64)},
}};

/// The last owner may be any thread, with or without the GIL.
struct ReleaseArray {
  void operator()(Py_buffer* view) const {
    if (nb::is_alive()) {
      const nb::gil_scoped_acquire gil;
      PyBuffer_Release(view);
    }
    delete view;
  }
};

bool is_read_only(const UntypedBuffer& buffer) {
  const std::shared_ptr<void>& owner = buffer.owner();
  return std::get_deleter<ReleaseArray>(owner) && static_cast<Py_buffer*>(owner.get())->readonly;
}

[[noreturn]] void refuse_array(const std::string& problem) {
  throw nb::value_error(("cannot use the array as a Buffer: " + problem).c_str());
}

Type element_type(const Py_buffer& view) {
  const std::string_view written = view.format ? view.format : "B";
  const std::string_view code = written.substr(written.find_first_of("@=<") == 0);
  for (const Format& format : formats) {
    // The size of `l` depends on the prefix.
    if (format.code != code) continue;
    return format.type.is_bool() ? Bool() : format.type.with_bits(8 * int(view.itemsize));
  }
  refuse_array("its elements, of format `" + std::string(written) +
               "`, are not bools, integers or floats in this machine's byte order");
}

Internal::Shape shape_of(const Py_buffer& view) {
  bool is_aligned = reinterpret_cast<uintptr_t>(view.buf) % view.itemsize == 0;
  Internal::Shape shape;
  Py_ssize_t dense = view.itemsize;
  for (int axis = view.ndim - 1; axis >= 0; dense *= view.shape[axis--]) {
    const Py_ssize_t extent = view.shape[axis];
    // An axis of one element may have any stride, but a pipeline checks it all the same.
    const Py_ssize_t bytes = view.strides && extent > 1 ? view.strides[axis] : dense;
    const Py_ssize_t stride = bytes / view.itemsize;
    if (!std::in_range<int32_t>(extent) || !std::in_range<int32_t>(stride)) {
      refuse_array("the size or the stride of axis " + std::to_string(axis) +
                   " needs over 31 bits");
    }
    is_aligned &= bytes % view.itemsize == 0;
    shape.emplace_back(0, static_cast<int32_t>(extent), static_cast<int32_t>(stride));
  }
  if (!is_aligned) refuse_array("its elements are not aligned to their size; pass a copy");
  return shape;
}

/// What an array that views a Buffer points into. The Buffer itself may be cropped or freed.
struct Export {
  UntypedBuffer buffer;
  std::vector<Py_ssize_t> shape, strides;

  explicit Export(const UntypedBuffer& source) : buffer(source) {
    const halide_buffer_t& raw = buffer.raw();
    for (int d = raw.dimensions - 1; d >= 0; --d) {
      shape.push_back(raw.dim[d].extent);
      strides.push_back(Py_ssize_t{raw.dim[d].stride} * raw.type.bytes());
    }
  }
};

/// The order that a consumer needs, or 0 if it takes any strides.
char order_wanted(int flags) {
  const auto has = [&](int wanted) { return (flags & wanted) == wanted; };
  if (has(PyBUF_C_CONTIGUOUS) || !has(PyBUF_STRIDES)) return 'C';
  if (has(PyBUF_F_CONTIGUOUS)) return 'F';
  return has(PyBUF_ANY_CONTIGUOUS) ? 'A' : 0;
}

int refuse_export(Py_buffer* view, const char* problem) {
  view->obj = nullptr;
  PyErr_Format(PyExc_BufferError, "cannot view the Buffer as an array: %s", problem);
  return -1;
}

int export_buffer(PyObject* self, Py_buffer* view, int flags) {
  const auto* const buffer = instance_of<Buffer<>>(self);
  if (!buffer || !buffer->defined()) return refuse_export(view, "it is not defined");
  auto held = std::make_unique<Export>(buffer->untyped());
  const halide_buffer_t& raw = held->buffer.raw();
  const auto count = static_cast<Py_ssize_t>(raw.number_of_elements());
  const auto format = std::ranges::find(formats, Type(raw.type), &Format::type);
  if (format == formats.end()) return refuse_export(view, "arrays have no such element type");
  if (!raw.host && count != 0) return refuse_export(view, "it has no memory");

  *view = {.buf = raw.host,
           .len = count * raw.type.bytes(),
           .itemsize = raw.type.bytes(),
           .readonly = is_read_only(held->buffer),
           .ndim = raw.dimensions,
           .format = flags & PyBUF_FORMAT ? const_cast<char*>(format->code) : nullptr,
           .shape = held->shape.data(),
           .strides = held->strides.data()};
  if (view->readonly && (flags & PyBUF_WRITABLE)) return refuse_export(view, "it is read-only");
  if (const char order = order_wanted(flags); order && !PyBuffer_IsContiguous(view, order)) {
    return refuse_export(view, "it is not contiguous");
  }
  if ((flags & PyBUF_STRIDES) != PyBUF_STRIDES) view->strides = nullptr;
  if (!(flags & PyBUF_ND)) view->shape = nullptr, view->ndim = 1;
  view->obj = Py_NewRef(self);
  view->internal = held.release();
  return 0;
}

void release_export(PyObject*, Py_buffer* view) {
  delete static_cast<Export*>(view->internal);
}

} // namespace

bool is_array(nb::handle object) {
  return PyObject_CheckBuffer(object.ptr()) && !is_number(object);
}

Buffer<> view_of_array(nb::handle array, const std::string& name, bool reverse_axes) {
  const std::shared_ptr<Py_buffer> view(new Py_buffer{}, ReleaseArray());
  if (PyObject_GetBuffer(array.ptr(), view.get(), PyBUF_RECORDS_RO) != 0) throw nb::python_error();
  const Type type = element_type(*view);
  Internal::Shape shape = shape_of(*view);
  if (!reverse_axes) std::ranges::reverse(shape);
  UntypedBuffer buffer(type, view->buf, std::move(shape));
  buffer.set_owner(view);
  return {Runtime::Buffer<>(std::move(buffer)), name};
}

void require_writable(const Buffer<>& buffer, const std::string& use) {
  if (!buffer.defined() || !is_read_only(buffer.untyped())) return;
  throw RuntimeError("a read-only array cannot " + use + "\n  help: pass a copy of it");
}

const PyType_Slot* buffer_protocol() {
  static const PyType_Slot slots[] = {
      {Py_bf_getbuffer, reinterpret_cast<void*>(export_buffer)},
      {Py_bf_releasebuffer, reinterpret_cast<void*>(release_export)},
      {}};
  return slots;
}

} // namespace sylvite::python
