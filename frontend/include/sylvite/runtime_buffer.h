// An array of any number of dimensions, for calling compiled pipelines. It needs no library, and
// only C++17.
#pragma once

#include <sylvite/internal/buffer_methods.h>

#include <initializer_list>

namespace sylvite::Runtime {

/// A copy has a shape of its own and shares the elements, which live as long as any copy does.
/// With `void` for T, the element type is known only at run time. New elements are uninitialized.
/// The methods for shapes, elements and views are in internal/buffer_methods.h.
template <typename T, int Dims, int InClassDimStorage>
class Buffer : public Internal::BufferMethods<Buffer<T, Dims, InClassDimStorage>, T, Dims> {
  using Base = Internal::BufferMethods<Buffer, T, Dims>;
  using Untyped = Internal::UntypedBuffer;
  using Memory = typename Base::Memory;
  using Writable = Buffer<std::remove_const_t<T>, Dims, InClassDimStorage>;
  using Extents = std::vector<int>;
  using Allocate = Internal::AllocateFunction;
  using Deallocate = Internal::DeallocateFunction;
  static constexpr bool is_typed = !std::is_void_v<T>;
  static constexpr halide_type_t element_type = Base::static_halide_type();
  template <typename U>
  using IfTyped = Internal::If<!std::is_void_v<U>>;
  template <typename U, int D>
  using IfConverts = Internal::If<Internal::may_convert<U, D, T, Dims>>;

public:
  Buffer() : untyped_(element_type, nullptr, Internal::Shape(Dims == AnyDims ? 0 : Dims)) {}

  explicit Buffer(Untyped untyped) : untyped_(std::move(untyped)) { check(untyped_); }

  // These allocate. Dimension 0 is innermost, unless `order` lists them from the innermost.

  Buffer(halide_type_t type, const Extents& extents, const std::vector<int>& order = {})
      : Buffer(Untyped::allocated(type, Internal::dense_shape(extents, order))) {}
  template <typename... Ints, Internal::IfCoordinates<Ints...> = true>
  Buffer(halide_type_t type, int first, Ints... rest)
      : Buffer(type, Extents{first, static_cast<int>(rest)...}) {}
  template <typename U = T, IfTyped<U> = true>
  Buffer(const Extents& extents, const std::vector<int>& order)
      : Buffer(element_type, extents, order) {}
  template <typename U = T, IfTyped<U> = true>
  explicit Buffer(const Extents& extents) : Buffer(element_type, extents) {}
  template <typename U = T, IfTyped<U> = true>
  explicit Buffer(int first) : Buffer(element_type, first) {}
  template <typename... Ints, Internal::IfCoordinates<Ints...> = true, typename U = T,
            IfTyped<U> = true>
  Buffer(int first, int second, Ints... rest) : Buffer(element_type, first, second, rest...) {}

  // These view the caller's memory, which must outlive them. With null, they make a bounds query.

  explicit Buffer(const halide_buffer_t& raw) : Buffer(Untyped(raw)) {}
  explicit Buffer(halide_type_t type, Memory* data, const std::vector<halide_dimension_t>& shape)
      : Buffer(Untyped(type, data, shape)) {}
  explicit Buffer(halide_type_t type, Memory* data, int count, const halide_dimension_t* shape)
      : Buffer(type, data, Internal::Shape(shape, shape + count)) {}
  explicit Buffer(halide_type_t type, Memory* data, const Extents& extents)
      : Buffer(type, data, Internal::dense_shape(extents)) {}
  template <typename... Ints, Internal::IfCoordinates<Ints...> = true>
  explicit Buffer(halide_type_t type, Memory* data, int first, Ints... rest)
      : Buffer(type, data, Extents{first, static_cast<int>(rest)...}) {}
  explicit Buffer(T* data, const std::vector<halide_dimension_t>& shape)
      : Buffer(element_type, data, shape) {}
  explicit Buffer(T* data, int count, const halide_dimension_t* shape)
      : Buffer(element_type, data, count, shape) {}
  explicit Buffer(T* data, const Extents& extents) : Buffer(element_type, data, extents) {}
  template <typename... Ints, Internal::IfCoordinates<Ints...> = true>
  explicit Buffer(T* data, int first, Ints... rest) : Buffer(element_type, data, first, rest...) {}

  /// Views a C array, whose last index is dimension 0.
  template <typename Row, size_t Size>
  explicit Buffer(Row (&array)[Size])
      : Buffer(halide_type_of<std::remove_all_extents_t<Row>>(), static_cast<Memory*>(array),
               array_extents<Row[Size]>()) {}

  static Buffer make_scalar() { return Buffer(element_type, Extents()); }
  static Buffer make_scalar(T* data) { return Buffer(data, Extents()); }
  static Buffer<Memory, Dims> make_scalar(halide_type_t type) { return {type, Extents()}; }

  /// Indexed by x, y and channel, with the channels of a pixel side by side.
  static Buffer<void, Dims> make_interleaved(halide_type_t type, int width, int height,
                                             int channels) {
    return {type, Extents{width, height, channels}, interleaved_order()};
  }
  static Buffer make_interleaved(int width, int height, int channels) {
    return make_interleaved(element_type, width, height, channels);
  }
  static Buffer<Memory, Dims> make_interleaved(halide_type_t type, T* data, int width, int height,
                                               int channels) {
    return Buffer<Memory, Dims>(
        type, data, Internal::dense_shape({width, height, channels}, interleaved_order()));
  }
  static Buffer make_interleaved(T* data, int width, int height, int channels) {
    return make_interleaved(element_type, data, width, height, channels);
  }

  /// New elements at the same coordinates, nested in memory in the same order but with no gaps.
  template <typename Model>
  static Buffer make_with_shape_of(const Model& model, Allocate get = nullptr,
                                   Deallocate release = nullptr) {
    const Untyped& other = model.untyped();
    const Internal::Shape shape =
        Internal::packed(other.shape(), Internal::storage_order(other.raw()));
    return Buffer(
        Untyped::allocated(is_typed ? element_type : other.raw().type, shape, get, release));
  }

  // Conversions, which check whatever the types do not settle.

  template <typename U, int D, int S, IfConverts<U, D> = true>
  Buffer(const Buffer<U, D, S>& other) : Buffer(other.untyped()) {}
  template <typename U, int D, int S, IfConverts<U, D> = true>
  Buffer(Buffer<U, D, S>&& other) : Buffer(std::move(other).take()) {}
  template <typename U, int D, int S, IfConverts<U, D> = true>
  Buffer& operator=(const Buffer<U, D, S>& other) {
    *this = Buffer(other);
    return *this;
  }

  /// This same object under another type. Every Buffer holds just an UntypedBuffer.
  template <typename U, int D = Dims>
  Buffer<U, D, InClassDimStorage>& as() & {
    static_assert(Internal::may_convert<T, Dims, U, D>, "the buffer cannot have that type");
    Buffer<U, D, InClassDimStorage>::check(untyped());
    return reinterpret_cast<Buffer<U, D, InClassDimStorage>&>(*this);
  }
  template <typename U, int D = Dims>
  const Buffer<U, D, InClassDimStorage>& as() const& {
    return const_cast<Buffer&>(*this).template as<U, D>();
  }
  template <typename U, int D = Dims>
  Buffer<U, D, InClassDimStorage> as() && {
    return std::move(*this);
  }
  auto& as_const() & { return as<const T>(); }
  auto& as_const() const& { return as<const T>(); }
  auto as_const() && { return std::move(*this).template as<const T>(); }

  /// So that a function of a `Buffer<const T>&` or a `Buffer<void>&` takes this.
  template <typename U, Internal::If<Internal::may_convert<T, Dims, U, Dims> &&
                                     (is_typed || std::is_void_v<U>)> = true>
  operator Buffer<U, Dims, InClassDimStorage>&() & {
    return as<U>();
  }

  /// So that a compiled pipeline takes this.
  operator halide_buffer_t*() { return this->raw_buffer(); }

  halide_type_t type() const { return untyped().raw().type; }
  Buffer alias() const { return *this; }
  void reset() { *this = Buffer(); }

  // These have elements of their own.

  Writable copy(Allocate get = nullptr, Deallocate release = nullptr) const {
    return copy_in_order(Internal::storage_order(untyped().raw()), get, release);
  }
  Writable copy_to_planar(Allocate get = nullptr, Deallocate release = nullptr) const {
    return copy_in_order({}, get, release);
  }
  Writable copy_to_interleaved(Allocate get = nullptr, Deallocate release = nullptr) const {
    return copy_in_order(interleaved_order(), get, release);
  }

  /// For Sylvite's own use.
  Untyped& untyped() { return untyped_; }
  const Untyped& untyped() const { return untyped_; }

private:
  template <typename, int, int>
  friend class Buffer;

  static void check(const Untyped& other) {
    if (!Base::admits(other.raw())) Internal::buffer_error(Base::conversion_problem(other));
  }

  static std::vector<int> interleaved_order() { return {2, 0, 1}; }

  template <typename Array>
  static Extents array_extents() {
    if constexpr (std::is_array_v<Array>) {
      Extents extents = array_extents<std::remove_extent_t<Array>>();
      extents.push_back(std::extent_v<Array>);
      return extents;
    } else {
      return {};
    }
  }

  Untyped take() && { return std::move(untyped_); }

  Writable copy_in_order(const std::vector<int>& order, Allocate get, Deallocate release) const {
    Writable result(
        Untyped::allocated(type(), Internal::packed(untyped().shape(), order), get, release));
    result.copy_from(*this);
    return result;
  }

  Untyped untyped_;
};

} // namespace sylvite::Runtime
