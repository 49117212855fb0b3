// Binds Buffer. Unlike C++, Python checks every access, so that no script can reach stray memory.
#include "frontend/python/arrays.h"
#include "frontend/python/bindings.h"
#include "frontend/python/numbers.h"

#include <nanobind/stl/pair.h>

#include <cstring>
#include <numeric>

namespace sylvite::python {
namespace {

using Class = nb::class_<Buffer<>>;
using Ints = const std::vector<int>&;
using Name = const std::string&;
using Rectangle = const std::vector<std::pair<int, int>>&;
using Internal::BufferDimension;

std::string describe(const Buffer<>& buffer) {
  if (!buffer.defined()) return "<undefined halide.Buffer>";
  std::string shape;
  for (int d = 0; d < buffer.dimensions(); ++d) {
    shape +=
        text_of(d ? ",[" : "[", buffer.min(d), ',', buffer.extent(d), ',', buffer.stride(d), ']');
  }
  return repr("Buffer of type ", to_string(buffer.type()), " shape:[", shape, "]");
}

void require_within(const Buffer<>& buffer, int d, int64_t coordinate) {
  if (coordinate >= buffer.min(d) && coordinate <= buffer.dim(d).max()) return;
  const std::string problem = text_of("index ", coordinate, " is out of bounds for axis ", d,
                                      " with min=", buffer.min(d), ", extent=", buffer.extent(d));
  throw nb::index_error(problem.c_str());
}

uint8_t* element_at(const Buffer<>& buffer, Ints point) {
  if (std::ssize(point) != buffer.dimensions()) {
    throw nb::value_error("Incorrect number of dimensions.");
  }
  for (int d = 0; d < buffer.dimensions(); ++d) require_within(buffer, d, point[d]);
  if (!buffer.data()) throw RuntimeError("the buffer has no memory");
  return buffer.raw_buffer()->address_of(point.data());
}

Any element(const Buffer<>& buffer, Ints point) {
  return number_at(element_at(buffer, point), buffer.type());
}

void set_element(Buffer<>& buffer, Ints point, nb::handle value) {
  require_writable(buffer, "be written to");
  const uint64_t bits = bits_of(value, buffer.type(), buffer.name());
  std::memcpy(element_at(buffer, point), &bits, buffer.type().bytes());
}

/// A buffer of that one's shape, all of whose elements are the value at `bits`.
Runtime::Buffer<> broadcast(const Buffer<>& model, uint64_t& bits) {
  Internal::Shape shape = model.untyped().shape();
  for (halide_dimension_t& dimension : shape) dimension.stride = 0;
  return Runtime::Buffer<>(model.type(), &bits, shape);
}

void fill(Buffer<>& buffer, nb::handle value) {
  require_writable(buffer, "be filled");
  uint64_t bits = bits_of(value, buffer.type(), buffer.name());
  buffer.copy_from(broadcast(buffer, bits));
}

bool all_equal(const Buffer<>& buffer, nb::handle value) {
  const uint64_t bits = bits_of(value, buffer.type(), buffer.name());
  return visit_type(buffer.type(), [&]<typename T>(T wanted) {
    std::memcpy(static_cast<void*>(&wanted), &bits, sizeof wanted);
    const T* const elements = static_cast<const T*>(buffer.data());
    bool equal = true;
    Internal::RowWalk<1>({buffer.raw_buffer()})([&](auto start, auto step, ptrdiff_t length) {
      for (ptrdiff_t n = 0; n < length; ++n) equal &= elements[start[0] + n * step[0]] == wanted;
    });
    return equal;
  });
}

void for_each_element(const Buffer<>& buffer,
                      const nb::typed<nb::callable, Any(std::vector<int>)>& visit) {
  const Runtime::Buffer<> shape = *buffer.get(); // The function may change the buffer's own.
  shape.for_each_element(
      [&](const int* point) { visit(std::vector(point, point + shape.dimensions())); });
}

void crop(Buffer<>& buffer, int d, int min, int extent) {
  if (extent < 0) throw nb::value_error("an extent cannot be negative");
  if (buffer.data() && extent > 0) {
    require_within(buffer, d, min);
    require_within(buffer, d, int64_t{min} + extent - 1);
  }
  buffer.crop(d, min, extent);
}

void crop_all(Buffer<>& buffer, Rectangle ranges) {
  for (int d = 0; const auto& [min, extent] : ranges) crop(buffer, d++, min, extent);
}

Buffer<> alias_of(const Buffer<>& buffer) {
  return Runtime::Buffer<>(*buffer.get());
}

/// Binds a method that changes the shape, and its twin that returns another view so changed.
template <typename... Parameters>
void bind_view(Class& type, const char* action, const char* result,
               void (*change)(Buffer<>&, Parameters...), const auto&... names) {
  type.def(action, change, names...);
  type.def(
      result,
      [change](const Buffer<>& buffer, Parameters... arguments) {
        Buffer<> view = alias_of(buffer);
        change(view, arguments...);
        return view;
      },
      names...);
}

void bind_views(Class& type) {
  const auto d = "dimension"_a;
  bind_view(type, "crop", "cropped", crop, d, "min"_a, "extent"_a);
  bind_view(type, "crop", "cropped", crop_all, "rect"_a);
  bind_view(
      type, "translate", "translated", +[](Buffer<>& b, int d, int by) { b.translate(d, by); }, d,
      "dx"_a);
  bind_view(
      type, "translate", "translated", +[](Buffer<>& b, Ints by) { b.translate(by); }, "delta"_a);
  bind_view(
      type, "transpose", "transposed", +[](Buffer<>& b, int d1, int d2) { b.transpose(d1, d2); },
      "d1"_a, "d2"_a);
  bind_view(
      type, "transpose", "transposed", +[](Buffer<>& b, Ints order) { b.transpose(order); },
      "order"_a);
  bind_view(type, "slice", "sliced", +[](Buffer<>& b, int d) { b.slice(d); }, d);
  bind_view(
      type, "slice", "sliced", +[](Buffer<>& b, int d, int at) { b.slice(d, at); }, d, "pos"_a);
  bind_view(
      type, "embed", "embedded", +[](Buffer<>& b, int d, int at) { b.embed(d, at); }, d,
      "pos"_a = 0);
  type.def("add_dimension", &Buffer<>::add_dimension)
      .def(
          "set_min", [](Buffer<>& b, Ints mins) { b.set_min(mins); }, "mins"_a)
      .def("reverse_axes", [](const Buffer<>& b) {
        std::vector<int> order(b.dimensions());
        std::iota(order.rbegin(), order.rend(), 0);
        return Buffer<>(b.transposed(order));
      });
}

void bind_constructors(Class& type) {
  const auto name = "name"_a = "";
  type.def(nb::init<>())
      .def(
          "__init__",
          [](nb::pointer_and_handle<Buffer<>> self, nb::typed<nb::handle, Buffer<>> array,
             Name name, bool reverse) {
            if (!is_array(array)) throw nb::next_overload();
            new (self.p) Buffer<>(view_of_array(array, name, reverse));
          },
          "buffer"_a, name, "reverse_axes"_a = true,
          "A view of the array, whose last axis is dimension 0 unless `reverse_axes` is false.")
      .def(nb::init<Type, Ints, Name>(), "type"_a, "sizes"_a, name)
      .def(nb::init<Type, Ints, Ints, Name>(), "type"_a, "sizes"_a, "storage_order"_a, name)
      .def_static(
          "make_scalar", [](Type t, Name name) { return Buffer<>::make_scalar(t, name); }, "type"_a,
          name)
      .def_static(
          "make_interleaved",
          [](Type t, int width, int height, int channels, Name name) {
            return Buffer<>::make_interleaved(t, width, height, channels, name);
          },
          "type"_a, "width"_a, "height"_a, "channels"_a, name)
      .def_static(
          "make_with_shape_of",
          [](const Buffer<>& model, Name name) {
            return Buffer<>::make_with_shape_of(model, nullptr, nullptr, name);
          },
          "src"_a, name)
      .def_static(
          "make_bounds_query",
          [](Type t, Ints sizes, Name name) {
            return Buffer<>(Runtime::Buffer<>(t, nullptr, sizes), name);
          },
          "type"_a, "sizes"_a, name)
      .def("copy", &Buffer<>::copy);
}

void bind_shape(Class& type) {
  type.def("defined", &Buffer<>::defined)
      .def(
          "same_as", [](const Buffer<>& a, const Buffer<>& b) { return a.same_as(b); }, "other"_a)
      .def("name", &Buffer<>::name)
      .def("set_name", &Buffer<>::set_name, "name"_a)
      .def("type", &Buffer<>::type)
      .def("dimensions", &Buffer<>::dimensions)
      .def("dim", &Buffer<>::dim, "dimension"_a)
      .def("width", &Buffer<>::width)
      .def("height", &Buffer<>::height)
      .def("channels", &Buffer<>::channels)
      .def("left", &Buffer<>::left)
      .def("right", &Buffer<>::right)
      .def("top", &Buffer<>::top)
      .def("bottom", &Buffer<>::bottom)
      .def("number_of_elements", &Buffer<>::number_of_elements)
      .def("size_in_bytes", &Buffer<>::size_in_bytes)
      .def(
          "contains", [](const Buffer<>& b, Ints point) { return b.contains(point); }, "coords"_a)
      .def("__repr__", describe);
}

void bind_elements(Class& type) {
  using Number = nb::typed<nb::handle, Any>;
  type.def("__getitem__", [](const Buffer<>& b, int x) { return element(b, {x}); })
      .def("__getitem__", element)
      .def("__getitem__", [](const Buffer<>& b, const Coordinates& at) { return b(at.values); })
      .def("__setitem__", [](Buffer<>& b, int x, Number value) { set_element(b, {x}, value); })
      .def("__setitem__", [](Buffer<>& b, Ints at, Number value) { set_element(b, at, value); })
      .def("fill", fill, "value"_a)
      .def("all_equal", all_equal, "value"_a)
      .def("for_each_element", for_each_element, "f"_a)
      .def(
          "copy_from",
          [](Buffer<>& b, const Buffer<>& source) {
            require_writable(b, "be copied into");
            b.copy_from(source);
          },
          "source"_a)
      .def("allocate", [](Buffer<>& b) { b.allocate(); })
      .def("deallocate", &Buffer<>::deallocate)
      .def("_get_raw_halide_buffer_t",
           [](const Buffer<>& b) { return reinterpret_cast<uintptr_t>(b.raw_buffer()); });
}

/// Portable scripts call these. With no devices, the host always has the only copy.
void bind_devices(Class& type) {
  type.def("host_dirty", &Buffer<>::host_dirty)
      .def("device_dirty", &Buffer<>::device_dirty)
      .def("set_host_dirty", &Buffer<>::set_host_dirty, "dirty"_a = true)
      .def("set_device_dirty", &Buffer<>::set_device_dirty, "dirty"_a = true)
      .def("has_device_allocation", &Buffer<>::has_device_allocation)
      .def("copy_to_host", [](const Buffer<>& b) { return b.copy_to_host(); })
      .def("device_sync", [](const Buffer<>& b) { return b.device_sync(); })
      .def("device_free", [](const Buffer<>& b) { return b.device_free(); })
      .def("device_deallocate", &Buffer<>::device_deallocate);
  bind_unsupported(type, {"copy_to_device", "device_malloc", "device_detach_native"});
}

} // namespace

void bind_buffers(nb::module_& module) {
  nb::class_<BufferDimension>(module, "BufferDimension")
      .def("min", &BufferDimension::min)
      .def("max", &BufferDimension::max)
      .def("extent", &BufferDimension::extent)
      .def("stride", &BufferDimension::stride);

  Class type(module, "Buffer", nb::type_slots(buffer_protocol()), nb::is_weak_referenceable(),
             "An array that pipelines read and write. `b[x, y]` is `numpy.asarray(b)[y, x]`.");
  bind_constructors(type);
  bind_shape(type);
  bind_elements(type);
  bind_views(type);
  bind_devices(type);
}

} // namespace sylvite::python
