// The part of a buffer that does not depend on its element type: shape, ownership and copying.
#pragma once

#include <sylvite/abi.h>
#include <sylvite/error.h>

#include <array>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace sylvite::Internal {

/// Programs that only run pipelines are often built without exceptions.
[[noreturn]] inline void buffer_error(const std::string& message) {
#ifdef __cpp_exceptions
  throw RuntimeError("error: " + message);
#else
  std::fprintf(stderr, "error: %s\n", message.c_str());
  std::abort();
#endif
}

/// As in `uint8` or `bool`.
inline std::string element_name(halide_type_t type) {
  constexpr const char* codes[] = {"int", "uint", "float", "handle", "bfloat"};
  return type.bits == 1 ? "bool" : codes[type.code] + std::to_string(type.bits);
}

using Shape = std::vector<halide_dimension_t>;
using AllocateFunction = void* (*)(size_t);
using DeallocateFunction = void (*)(void*);

inline void check_permutation(const std::vector<int>& order, size_t size) {
  std::vector<char> seen(size);
  for (const int d : order)
    if (order.size() != size || static_cast<size_t>(d) >= size || std::exchange(seen[d], 1))
      buffer_error("an order of a buffer's dimensions must name each of them once");
}

/// The dimensions from the smallest stride to the largest.
inline std::vector<int> storage_order(const halide_buffer_t& buffer) {
  std::vector<int> order;
  for (int d = 0; d < buffer.dimensions; ++d) {
    auto place = order.end();
    while (place != order.begin() &&
           std::abs(buffer.dim[place[-1]].stride) > std::abs(buffer.dim[d].stride))
      --place;
    order.insert(place, d);
  }
  return order;
}

/// Sets the strides so that there are no gaps. `order` is innermost first, and by default 0, 1...
inline Shape packed(Shape shape, const std::vector<int>& order = {}) {
  check_permutation(order, shape.size());
  int64_t stride = 1;
  for (size_t i = 0; i < shape.size(); ++i) {
    halide_dimension_t& dimension = shape[order.empty() ? i : order[i]];
    if (dimension.extent < 0)
      buffer_error("a buffer cannot have an extent of " + std::to_string(dimension.extent));
    if (stride > INT32_MAX) buffer_error("the buffer is too large: a stride needs over 31 bits");
    dimension.stride = static_cast<int32_t>(stride);
    stride *= dimension.extent;
  }
  return shape;
}

inline Shape dense_shape(const std::vector<int>& extents, const std::vector<int>& order = {}) {
  Shape shape;
  for (const int extent : extents) shape.emplace_back(0, extent, 0);
  return packed(std::move(shape), order);
}

/// Visits the elements of buffers of one shape together, in the first one's order in memory.
template <size_t Count>
class RowWalk {
public:
  using Offsets = std::array<ptrdiff_t, Count>; ///< In elements, one for each buffer.

  explicit RowWalk(const std::array<const halide_buffer_t*, Count>& buffers) {
    const halide_buffer_t& first = *buffers[0];
    for (const halide_buffer_t* other : buffers) check_same_shape(first, *other);
    for (const int d : storage_order(first)) {
      Loop loop{first.dim[d].extent, {}};
      for (size_t i = 0; i < Count; ++i) loop.steps[i] = buffers[i]->dim[d].stride;
      if (!loops_.empty() && continues(loops_.back(), loop))
        loops_.back().extent *= loop.extent;
      else if (loop.extent != 1)
        loops_.push_back(loop);
    }
    if (loops_.empty()) loops_.push_back({1, {}});
  }

  /// Calls `visit(starts, steps, length)` for each run of evenly spaced elements.
  template <typename Visit>
  void operator()(Visit visit) const {
    walk(loops_.size() - 1, {}, visit);
  }

private:
  struct Loop {
    ptrdiff_t extent;
    Offsets steps;
  };

  static void check_same_shape(const halide_buffer_t& a, const halide_buffer_t& b) {
    bool same = a.dimensions == b.dimensions;
    for (int d = 0; same && d < a.dimensions; ++d)
      same = a.dim[d].min == b.dim[d].min && a.dim[d].extent == b.dim[d].extent;
    if (!same) buffer_error("buffers that are visited together must have the same shape");
    if (!b.host && b.number_of_elements() != 0) buffer_error("the buffer has no memory");
  }

  static bool continues(const Loop& inner, const Loop& outer) {
    for (size_t i = 0; i < Count; ++i)
      if (inner.steps[i] * inner.extent != outer.steps[i]) return false;
    return true;
  }

  template <typename Visit>
  void walk(size_t level, Offsets starts, Visit& visit) const {
    const Loop& loop = loops_[level];
    if (level == 0) return visit(starts, loop.steps, loop.extent);
    for (ptrdiff_t n = 0; n < loop.extent; ++n) {
      walk(level - 1, starts, visit);
      for (size_t i = 0; i < Count; ++i) starts[i] += loop.steps[i];
    }
  }

  std::vector<Loop> loops_; ///< Innermost first.
};

/// A halide_buffer_t that owns its dimensions, and shares in owning its elements if it made them.
class UntypedBuffer {
public:
  static constexpr size_t alignment = 128;
  static inline AllocateFunction default_allocate = nullptr; ///< Null stands for malloc.
  static inline DeallocateFunction default_deallocate = nullptr;

  UntypedBuffer(halide_type_t type, const void* host, Shape shape) : shape_(std::move(shape)) {
    raw_.type = type;
    raw_.host = static_cast<uint8_t*>(const_cast<void*>(host));
    publish_shape();
  }
  explicit UntypedBuffer(const halide_buffer_t& raw)
      : raw_(raw), shape_(raw.dim, raw.dim + raw.dimensions) {
    publish_shape();
  }
  UntypedBuffer(const UntypedBuffer& other) : UntypedBuffer(other.raw_) { memory_ = other.memory_; }
  UntypedBuffer(UntypedBuffer&& other) noexcept { swap(other); }
  UntypedBuffer& operator=(UntypedBuffer other) noexcept {
    swap(other);
    return *this;
  }
  ~UntypedBuffer() = default;

  static UntypedBuffer allocated(halide_type_t type, Shape shape, AllocateFunction get = nullptr,
                                 DeallocateFunction release = nullptr) {
    UntypedBuffer buffer(type, nullptr, std::move(shape));
    if (buffer.raw_.number_of_elements() != 0) buffer.allocate(get, release);
    return buffer;
  }

  halide_buffer_t& raw() { return raw_; }
  const halide_buffer_t& raw() const { return raw_; }
  Shape shape() const { return {raw_.dim, raw_.dim + raw_.dimensions}; }
  bool owns_memory() const { return memory_ != nullptr; }
  /// What keeps the elements alive, for as long as any view of them lives.
  const std::shared_ptr<void>& owner() const { return memory_; }
  void set_owner(std::shared_ptr<void> owner) { memory_ = std::move(owner); }

  const halide_dimension_t& dimension(int d) const {
    if (d < 0 || d >= raw_.dimensions)
      buffer_error("a buffer of " + std::to_string(raw_.dimensions) +
                   " dimensions has no dimension " + std::to_string(d));
    return raw_.dim[d];
  }

  void allocate(AllocateFunction get, DeallocateFunction release) {
    deallocate();
    if (!get) get = default_allocate;
    if (!release) release = default_deallocate;
    size_t size = 0;
    const auto span = static_cast<size_t>(raw_.end_offset() - raw_.begin_offset());
    if (__builtin_mul_overflow(span, raw_.type.bytes(), &size) || size > PTRDIFF_MAX)
      buffer_error("the buffer is too large to allocate");
    size_t room = (size + 2 * alignment - 1) / alignment * alignment;
    void* start = get ? get(room) : std::malloc(room);
    if (!start) buffer_error("out of memory for a buffer of " + std::to_string(size) + " bytes");
    memory_.reset(start, release ? release : std::free);
    raw_.host = static_cast<uint8_t*>(std::align(alignment, size, start, room)) -
                raw_.begin_offset() * raw_.type.bytes();
  }

  void deallocate() {
    if (memory_) raw_.host = nullptr;
    memory_.reset();
  }

  /// As in Halide, the new range may reach outside the old, where the caller knows of more memory.
  void crop(int d, int min, int extent) {
    const halide_dimension_t old = dimension(d);
    if (raw_.host) raw_.host += (ptrdiff_t{min} - old.min) * old.stride * raw_.type.bytes();
    raw_.dim[d] = {min, extent, old.stride, old.flags};
  }

  void translate(int d, int distance) {
    if (__builtin_add_overflow(dimension(d).min, distance, &distance))
      buffer_error("cannot translate dimension " + std::to_string(d) + " beyond 32 bits");
    raw_.dim[d].min = distance;
  }

  void transpose(int a, int b) {
    const halide_dimension_t first = dimension(a);
    raw_.dim[a] = dimension(b);
    raw_.dim[b] = first;
  }

  /// Dimension `d` becomes dimension `order[d]`.
  void transpose(const std::vector<int>& order) {
    const Shape old = shape();
    check_permutation(order, old.size());
    for (size_t d = 0; d < order.size(); ++d) raw_.dim[order[d]] = old[d];
  }

  void slice(int d, int position) {
    const halide_dimension_t& old = dimension(d);
    if (position < old.min || int64_t{position} - old.min >= old.extent)
      buffer_error("cannot slice dimension " + std::to_string(d) + " at " +
                   std::to_string(position) + ", which is outside the buffer");
    crop(d, position, 1);
    shape_ = shape();
    shape_.erase(shape_.begin() + d);
    publish_shape();
  }

  /// Inserts a dimension of extent 1, whose stride is that of a new outermost dimension.
  void embed(int d, int position) {
    if (d != raw_.dimensions) dimension(d);
    shape_ = shape();
    const int64_t past = shape_.empty() ? 1 : int64_t{shape_.back().extent} * shape_.back().stride;
    shape_.insert(shape_.begin() + d, {position, 1, static_cast<int32_t>(past)});
    publish_shape();
  }

  /// Copies the elements at the coordinates that both buffers have.
  void copy_from(const UntypedBuffer& source) const {
    if (source.raw_.type != raw_.type || source.raw_.dimensions != raw_.dimensions)
      buffer_error("cannot copy " + source.describe() + " into " + describe());
    UntypedBuffer to(raw_);
    UntypedBuffer from(source.raw_);
    for (int d = 0; d < raw_.dimensions; ++d) {
      const halide_dimension_t& a = raw_.dim[d];
      const halide_dimension_t& b = source.raw_.dim[d];
      const int min = std::max(a.min, b.min);
      const int64_t end = std::min(int64_t{a.min} + a.extent, int64_t{b.min} + b.extent);
      if (end <= min) return;
      to.crop(d, min, static_cast<int>(end - min));
      from.crop(d, min, static_cast<int>(end - min));
    }
    switch (raw_.type.bytes()) {
    case 1: return copy_elements<1>(to.raw_, from.raw_);
    case 2: return copy_elements<2>(to.raw_, from.raw_);
    case 4: return copy_elements<4>(to.raw_, from.raw_);
    case 8: return copy_elements<8>(to.raw_, from.raw_);
    default: buffer_error("cannot copy " + describe());
    }
  }

  std::string describe() const {
    return "a " + std::to_string(raw_.dimensions) + "-dimensional buffer of " +
           element_name(raw_.type);
  }

private:
  template <ptrdiff_t Bytes>
  static void copy_elements(const halide_buffer_t& to, const halide_buffer_t& from) {
    RowWalk<2>({&to, &from})([&](const auto& starts, const auto& steps, ptrdiff_t length) {
      uint8_t* target = to.host + starts[0] * Bytes;
      const uint8_t* source = from.host + starts[1] * Bytes;
      if (steps[0] == 1 && steps[1] == 1)
        std::memmove(target, source, length * Bytes);
      else
        for (ptrdiff_t n = 0; n < length; ++n)
          std::memmove(target + n * steps[0] * Bytes, source + n * steps[1] * Bytes, Bytes);
    });
  }

  void publish_shape() {
    raw_.dim = shape_.data();
    raw_.dimensions = static_cast<int32_t>(shape_.size());
  }

  void swap(UntypedBuffer& other) noexcept {
    std::swap(raw_, other.raw_);
    shape_.swap(other.shape_);
    memory_.swap(other.memory_);
  }

  halide_buffer_t raw_{};
  Shape shape_; ///< Where `raw_.dim` points, unless the user has pointed it elsewhere.
  std::shared_ptr<void> memory_;
};

} // namespace sylvite::Internal
