#include "frontend/serialization/buffers.h"

#include "frontend/serialization/container.h"
#include "frontend/serialization/damage.h"
#include "frontend/terms.h"

#include <cstring>

namespace sylvite::frontend::serialization {
namespace {

using Plain = Runtime::Buffer<>;

/// Returns the size of the elements with no gaps. A double cannot overflow, and is exact this low.
size_t charge(const SavedBuffer& buffer, uint64_t& total_bytes) {
  double count = 1;
  double span = 1;
  for (const halide_dimension_t& dimension : buffer.shape) {
    expect(dimension.extent >= 0 && int64_t{dimension.min} + dimension.extent - 1 <= INT32_MAX,
           "a Buffer's coordinates have 32 bits");
    expect(dimension.stride != INT32_MIN, "the size of a Buffer's stride fits 31 bits");
    count *= dimension.extent;
    span += std::max(dimension.extent - 1, 0) * std::abs(static_cast<double>(dimension.stride));
  }
  const double bytes = std::max(count, span) * buffer.type.bytes();
  if (!(bytes <= static_cast<double>(max_bytes - total_bytes))) {
    throw LoadError(format("its Buffers are over the limit of {} bytes", max_bytes),
                    "read large data through an ImageParam");
  }
  total_bytes += static_cast<uint64_t>(bytes);
  return static_cast<size_t>(count) * buffer.type.bytes();
}

/// A view of the saved elements, at the buffer's coordinates.
Plain packed_view(SavedBuffer& buffer) {
  std::vector<halide_dimension_t> shape = buffer.shape;
  for (int stride = 1; halide_dimension_t& dimension : shape) {
    dimension.stride = stride;
    stride *= dimension.extent;
  }
  return Plain(public_type(buffer.type), buffer.elements.data(), std::ssize(shape), shape.data());
}

} // namespace

SavedBuffer save_buffer(const halide_buffer_t& buffer, uint64_t& total_bytes) {
  SavedBuffer saved{ir_type(buffer.type, {}), {buffer.dim, buffer.dim + buffer.dimensions}};
  saved.elements.resize(charge(saved, total_bytes));
  if (saved.elements.empty()) return saved;
  if (!buffer.host) throw LoadError("one of its Buffers has no memory");
  packed_view(saved).copy_from(Plain(buffer));
  return saved;
}

std::shared_ptr<halide_buffer_t> restore_buffer(SavedBuffer saved, uint64_t& total_bytes) {
  expect(saved.shape.size() <= UINT8_MAX, "a Buffer has at most 255 dimensions");
  expect(charge(saved, total_bytes) == saved.elements.size(), "a Buffer's elements fill its shape");
  const auto buffer = std::make_shared<Plain>(
      public_type(saved.type), nullptr, static_cast<int>(saved.shape.size()), saved.shape.data());
  if (!saved.elements.empty()) {
    buffer->allocate();
    std::memset(buffer->raw_buffer()->begin(), 0, buffer->size_in_bytes());
    buffer->copy_from(packed_view(saved));
  }
  return {buffer, buffer->raw_buffer()};
}

} // namespace sylvite::frontend::serialization
