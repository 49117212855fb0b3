// The methods that Runtime::Buffer and Buffer have in common. This is C++17.
#pragma once

#include <sylvite/internal/untyped_buffer.h>

#include <type_traits>
#include <utility>
#include <vector>

namespace sylvite {

// NOLINTBEGIN(readability-identifier-naming): the names are Halide's.

/// For a buffer whose number of dimensions is known only at run time.
inline constexpr int AnyDims = -1;

namespace Runtime {
using sylvite::AnyDims;

/// The last parameter is accepted because Halide has it, and has no effect.
template <typename T = void, int Dims = AnyDims, int InClassDimStorage = 4>
class Buffer;
} // namespace Runtime

// NOLINTEND(readability-identifier-naming)

namespace Internal {

/// As `If<condition> = true` among a template's parameters, it does what `requires` would.
template <bool Condition>
using If = std::enable_if_t<Condition, bool>;

template <typename... T>
using IfCoordinates = If<(std::is_convertible_v<T, int> && ...)>;

/// How many ints a function takes, or -1 if it takes something else.
template <typename Function, typename... Ints>
constexpr int coordinate_count() {
  constexpr int most = 16;
  if constexpr (std::is_invocable_v<Function, Ints...>)
    return sizeof...(Ints);
  else if constexpr (sizeof...(Ints) < most)
    return coordinate_count<Function, int, Ints...>();
  else
    return -1;
}

/// A function of a point: it takes a pointer to the coordinates, or an int for each.
template <typename Function>
using IfPointFunction =
    If<std::is_invocable_v<Function&, const int*> || (coordinate_count<Function&>() >= 0)>;

/// Whether some buffer of `From` could be a buffer of `To`.
template <typename From, int FromDims, typename To, int ToDims>
inline constexpr bool may_convert =
    (std::is_const_v<To> || !std::is_const_v<From>) &&
    (std::is_void_v<To> || std::is_void_v<From> || std::is_same_v<const To, const From>) &&
    (FromDims == ToDims || FromDims == AnyDims || ToDims == AnyDims);

/// One dimension of a buffer. A `for` loop over it gives its coordinates.
class BufferDimension {
public:
  struct Iterator {
    int64_t coordinate; ///< The end may be just past the greatest int.

    int operator*() const { return static_cast<int>(coordinate); }
    Iterator& operator++() {
      ++coordinate;
      return *this;
    }
    bool operator==(const Iterator& other) const { return coordinate == other.coordinate; }
    bool operator!=(const Iterator& other) const { return !(*this == other); }
  };

  explicit BufferDimension(const halide_dimension_t& raw) : raw_(raw) {}

  int min() const { return raw_.min; }
  int max() const { return raw_.min + (raw_.extent - 1); }
  int extent() const { return raw_.extent; }
  int stride() const { return raw_.stride; }
  Iterator begin() const { return {min()}; }
  Iterator end() const { return {int64_t{min()} + extent()}; }

private:
  halide_dimension_t raw_;
};

/// `Self` provides `untyped()`. A method that is named as an action changes this buffer; its twin
/// that is named as a result returns another view of the same elements.
template <typename Self, typename T, int Dims>
class BufferMethods {
  static_assert(Dims >= AnyDims);

  using View = Runtime::Buffer<T, Dims>;
  template <int Change>
  using Reshaped = Runtime::Buffer<T, Dims == AnyDims ? AnyDims : Dims + Change>;
  using Rectangle = std::vector<std::pair<int, int>>; ///< A min and an extent for each dimension.

protected:
  /// Stands in for void where a declaration needs an object type.
  using Element = std::conditional_t<std::is_void_v<T>, uint8_t, T>;
  using Memory = std::conditional_t<std::is_const_v<T>, const void, void>;

public:
  using ElemType = T;
  using Dimension = BufferDimension;

  static constexpr bool has_static_halide_type = !std::is_void_v<T>;
  static constexpr bool has_static_dimensions = Dims != AnyDims;
  static constexpr halide_type_t static_halide_type() { return halide_type_of<Element>(); }
  static constexpr int static_dimensions() { return Dims; }

  template <typename Other>
  static bool can_convert_from(const Other& other) {
    return admits(*other.raw_buffer());
  }

  // Shape.

  int dimensions() const { return raw().dimensions; }
  Dimension dim(int d) const { return Dimension(core().dimension(d)); }
  int min(int d) const { return dim(d).min(); }
  int extent(int d) const { return dim(d).extent(); }
  int stride(int d) const { return dim(d).stride(); }
  int width() const { return dimensions() > 0 ? extent(0) : 1; }
  int height() const { return dimensions() > 1 ? extent(1) : 1; }
  int channels() const { return dimensions() > 2 ? extent(2) : 1; }
  int left() const { return dim(0).min(); }
  int right() const { return dim(0).max(); }
  int top() const { return dim(1).min(); }
  int bottom() const { return dim(1).max(); }
  size_t number_of_elements() const { return raw().number_of_elements(); }

  bool contains(const std::vector<int>& point) const {
    int d = 0;
    for (const int coordinate : point) {
      const Dimension range = dim(d++);
      if (coordinate < range.min() || coordinate > range.max()) return false;
    }
    return true;
  }
  template <typename... Ints, IfCoordinates<Ints...> = true>
  bool contains(Ints... point) const {
    return contains(std::vector<int>{static_cast<int>(point)...});
  }

  // Memory.

  halide_buffer_t* raw_buffer() { return &core().raw(); }
  const halide_buffer_t* raw_buffer() const { return &raw(); }
  /// The element at the min of every dimension.
  T* data() const { return static_cast<T*>(static_cast<void*>(raw().host)); }
  /// The lowest address of an element, and just past the highest.
  T* begin() const { return static_cast<T*>(static_cast<void*>(raw().begin())); }
  T* end() const { return static_cast<T*>(static_cast<void*>(raw().end())); }
  size_t size_in_bytes() const { return raw().size_in_bytes(); }
  bool owns_host_memory() const { return core().owns_memory(); }
  bool is_bounds_query() const { return raw().is_bounds_query(); }

  void allocate(AllocateFunction get = nullptr, DeallocateFunction release = nullptr) {
    core().allocate(get, release);
  }
  void deallocate() { core().deallocate(); }
  /// For every later buffer that is given no functions of its own. Null restores the default.
  static void set_default_allocate_fn(AllocateFunction get) {
    UntypedBuffer::default_allocate = get;
  }
  static void set_default_deallocate_fn(DeallocateFunction release) {
    UntypedBuffer::default_deallocate = release;
  }

  // Portable programs call these. With no devices, the host always has the only copy.

  bool host_dirty() const { return raw().host_dirty(); }
  bool device_dirty() const { return raw().device_dirty(); }
  void set_host_dirty(bool value = true) { core().raw().set_host_dirty(value); }
  void set_device_dirty(bool value = true) { core().raw().set_device_dirty(value); }
  bool has_device_allocation() const { return raw().device != 0; }
  int copy_to_host(void* = nullptr) const { return 0; }
  int device_sync(void* = nullptr) const { return 0; }
  int device_free(void* = nullptr) const { return 0; }
  void device_deallocate() const {}
  // clang-format off
  template <typename... Any> int copy_to_device(const Any&...) { no_device(); }
  template <typename... Any> int device_malloc(const Any&...) { no_device(); }
  template <typename... Any> int device_wrap_native(const Any&...) { no_device(); }
  template <typename... Any> int device_detach_native(const Any&...) { no_device(); }
  template <typename... Any> int device_and_host_malloc(const Any&...) { no_device(); }
  template <typename... Any> int device_and_host_free(const Any&...) { no_device(); }
  // clang-format on

  // Elements. Coordinates are not checked, and those left out are at their min.

  template <typename... Ints, IfCoordinates<Ints...> = true>
  Element& operator()(Ints... point) {
    return at(static_cast<int>(point)...);
  }
  template <typename... Ints, IfCoordinates<Ints...> = true>
  const Element& operator()(Ints... point) const {
    return at(static_cast<int>(point)...);
  }
  Element& operator()(const int* point) { return at_point(point); }
  const Element& operator()(const int* point) const { return at_point(point); }

  /// Calls `visit(x, y...)` or `visit(const int*)` at each point, with x innermost. A function of
  /// fewer coordinates than the buffer has visits only those dimensions.
  template <typename Visit, IfPointFunction<Visit> = true>
  const Self& for_each_element(Visit&& visit) const {
    for_each_point(coordinates_taken<Visit>(), [&](const int* point) { call(visit, point); });
    return self();
  }
  template <typename Visit, IfPointFunction<Visit> = true>
  Self& for_each_element(Visit&& visit) {
    std::as_const(*this).for_each_element(visit);
    return self();
  }

  /// Calls `visit` with a reference to each element, and to those at the same point in `others`.
  template <typename Visit, typename... Others>
  const Self& for_each_value(Visit&& visit, const Others&... others) const {
    visit_values(visit, std::index_sequence_for<Self, Others...>(), self(), others...);
    return self();
  }
  template <typename Visit, typename... Others>
  Self& for_each_value(Visit&& visit, const Others&... others) {
    std::as_const(*this).for_each_value(visit, others...);
    return self();
  }

  Self& fill(Element value) {
    return for_each_value([value](Element& element) { element = value; });
  }
  template <typename Make, IfPointFunction<Make> = true>
  Self& fill(Make&& make) {
    for_each_point(coordinates_taken<Make>(), [&](const int* point) {
      at_point(point) = static_cast<Element>(call(make, point));
    });
    return self();
  }

  bool all_equal(Element value) const {
    bool equal = true;
    for_each_value([&](const Element& element) { equal &= element == value; });
    return equal;
  }

  /// Copies the elements at the coordinates that both buffers have.
  template <typename Source>
  void copy_from(const Source& source) {
    static_assert(!std::is_const_v<T>, "cannot copy into a buffer of const elements");
    core().copy_from(source.untyped());
  }

  // Views.

  void crop(int d, int min, int extent) { core().crop(d, min, extent); }
  void crop(const Rectangle& ranges) {
    int d = 0;
    for (const auto& [min, extent] : ranges) crop(d++, min, extent);
  }
  View cropped(int d, int min, int extent) const {
    return view([&](auto& other) { other.crop(d, min, extent); });
  }
  View cropped(const Rectangle& ranges) const {
    return view([&](auto& other) { other.crop(ranges); });
  }

  void translate(int d, int distance) { core().translate(d, distance); }
  void translate(const std::vector<int>& distances) {
    int d = 0;
    for (const int distance : distances) translate(d++, distance);
  }
  View translated(int d, int distance) const {
    return view([&](auto& other) { other.translate(d, distance); });
  }
  View translated(const std::vector<int>& distances) const {
    return view([&](auto& other) { other.translate(distances); });
  }

  void set_min(const std::vector<int>& mins) {
    int d = 0;
    for (const int first : mins) {
      core().dimension(d);
      core().raw().dim[d++].min = first;
    }
  }
  template <typename... Ints, IfCoordinates<Ints...> = true>
  void set_min(Ints... mins) {
    set_min(std::vector<int>{static_cast<int>(mins)...});
  }

  void transpose(int a, int b) { core().transpose(a, b); }
  /// Dimension `d` becomes dimension `order[d]`.
  void transpose(const std::vector<int>& order) { core().transpose(order); }
  View transposed(int a, int b) const {
    return view([&](auto& other) { other.transpose(a, b); });
  }
  View transposed(const std::vector<int>& order) const {
    return view([&](auto& other) { other.transpose(order); });
  }

  /// Removes a dimension, keeping the elements at one of its coordinates.
  void slice(int d, int position) { resizable().slice(d, position); }
  void slice(int d) { slice(d, min(d)); }
  auto sliced(int d, int position) const {
    return Reshaped<-1>(view([&](auto& other) { other.slice(d, position); }));
  }
  auto sliced(int d) const { return sliced(d, min(d)); }

  /// Inserts a dimension that has one coordinate.
  void embed(int d, int position = 0) { resizable().embed(d, position); }
  auto embedded(int d, int position = 0) const {
    return Reshaped<1>(view([&](auto& other) { other.embed(d, position); }));
  }
  void add_dimension() { embed(dimensions()); }
  void add_dimension_with_stride(int step) {
    add_dimension();
    core().raw().dim[dimensions() - 1].stride = step;
  }

protected:
  BufferMethods() = default;

  static bool admits(const halide_buffer_t& other) {
    return (!has_static_halide_type || other.type == static_halide_type()) &&
           (!has_static_dimensions || other.dimensions == Dims);
  }

  static std::string conversion_problem(const UntypedBuffer& other) {
    return "cannot use " + other.describe() + " as a Buffer<" +
           (has_static_halide_type ? element_name(static_halide_type()) : "void") +
           (has_static_dimensions ? ", " + std::to_string(Dims) : "") + ">";
  }

private:
  [[noreturn]] static void no_device() { buffer_error("device memory is not supported"); }

  Self& self() { return static_cast<Self&>(*this); }
  const Self& self() const { return static_cast<const Self&>(*this); }
  UntypedBuffer& core() { return self().untyped(); }
  const UntypedBuffer& core() const { return self().untyped(); }
  const halide_buffer_t& raw() const { return core().raw(); }

  UntypedBuffer& resizable() {
    static_assert(!has_static_dimensions, "this would change a fixed number of dimensions");
    return core();
  }

  template <typename Change>
  auto view(Change change) const {
    Runtime::Buffer<T> other(core());
    change(other);
    return other;
  }

  template <typename... Ints>
  Element& at(Ints... point) const {
    static_assert(has_static_halide_type, "the element type is not known: use as<T>() first");
    [[maybe_unused]] const halide_dimension_t* dimension = raw().dim;
    ptrdiff_t offset = 0;
    ((offset += (ptrdiff_t{point} - dimension->min) * dimension->stride, ++dimension), ...);
    return data()[offset];
  }

  Element& at_point(const int* point) const {
    static_assert(has_static_halide_type, "the element type is not known: use as<T>() first");
    return *reinterpret_cast<Element*>(raw().address_of(point));
  }

  template <typename Function>
  int coordinates_taken() const {
    if constexpr (std::is_invocable_v<Function&, const int*>) {
      return dimensions();
    } else {
      constexpr int count = coordinate_count<Function&>();
      if (count > 0) core().dimension(count - 1);
      return count;
    }
  }

  template <typename Function>
  static decltype(auto) call(Function& function, const int* point) {
    if constexpr (std::is_invocable_v<Function&, const int*>)
      return function(point);
    else
      return spread(function, point, std::make_index_sequence<coordinate_count<Function&>()>());
  }

  template <typename Function, size_t... D>
  static decltype(auto) spread(Function& function, [[maybe_unused]] const int* point,
                               std::index_sequence<D...>) {
    return function(int{point[D]}...);
  }

  /// Runs through the first `count` dimensions, with the others at their min.
  template <typename Visit>
  void for_each_point(int count, Visit visit) const {
    std::vector<int> point(dimensions());
    for (int d = 0; d < dimensions(); ++d) point[d] = min(d);
    if (count == 0)
      visit(point.data());
    else
      sweep(count - 1, point.data(), visit);
  }

  template <typename Visit>
  void sweep(int d, int* point, Visit& visit) const {
    const halide_dimension_t range = raw().dim[d];
    for (int n = 0; n < range.extent; ++n) {
      point[d] = range.min + n;
      if (d == 0)
        visit(point);
      else
        sweep(d - 1, point, visit);
    }
  }

  template <typename Visit, size_t... I, typename... Buffers>
  static void visit_values(Visit& visit, std::index_sequence<I...>, const Buffers&... buffers) {
    const auto visit_row = [&](const auto& steps, ptrdiff_t length, auto*... rows) {
      if (((steps[I] == 1) && ...)) // The common case, which the C++ compiler can vectorize.
        for (ptrdiff_t n = 0; n < length; ++n) visit(rows[n]...);
      else
        for (ptrdiff_t n = 0; n < length; ++n) visit(rows[n * steps[I]]...);
    };
    RowWalk<sizeof...(I)>({buffers.raw_buffer()...})(
        [&](const auto& starts, const auto& steps, ptrdiff_t length) {
          visit_row(steps, length, (buffers.data() + starts[I])...);
        });
  }
};

} // namespace Internal
} // namespace sylvite
