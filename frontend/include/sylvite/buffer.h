// A named array that pipelines read and write.
#pragma once

#include <sylvite/error.h>
#include <sylvite/expr.h>
#include <sylvite/runtime_buffer.h>
#include <sylvite/type.h>

#include <concepts>
#include <memory>
#include <string>
#include <vector>

namespace sylvite {

template <typename T = void, int Dims = AnyDims>
class Buffer;
class Realization;

namespace Internal {

template <typename T>
concept Coordinate = std::is_convertible_v<T, int>;

struct BufferContents {
  /// An empty name is replaced by one that no other buffer has.
  BufferContents(UntypedBuffer untyped, const std::string& given_name);

  Runtime::Buffer<> buffer;
  std::string name;
  std::weak_ptr<void> parameter; ///< What the definitions that read it refer to.
};

[[noreturn]] void fail_on_undefined_buffer();
[[noreturn]] void fail_to_convert_buffer(const std::string& problem, SourceLocation where);

const Buffer<>& only_buffer(const Realization& result, SourceLocation where);

/// The value of a buffer at a point of a definition.
Expr call_buffer(const Buffer<>& buffer, const std::vector<Expr>& args, SourceLocation where);

/// The end of a constructor's arguments: extents, and then perhaps a name.
template <typename T>
concept ExtentOrName = Coordinate<T> || std::is_convertible_v<T, std::string>;

struct ExtentsAndName {
  explicit ExtentsAndName(const auto&... arguments) { (add(arguments), ...); }
  void add(const Coordinate auto& extent) { extents.push_back(static_cast<int>(extent)); }
  void add(const std::string& text) { name = text; }

  std::vector<int> extents;
  std::string name;
};

/// A name where a storage order could stand instead. A string would take `{2, 0, 1}` as characters.
struct NotAnOrder : std::string {
  NotAnOrder() = default;
  NotAnOrder(const std::convertible_to<std::string> auto& text) : std::string(text) {}
};

} // namespace Internal

/// A shared Runtime::Buffer with a name: copies are the same buffer, so cropping one crops all, and
/// a pipeline reads whatever it holds when it runs. Called with Exprs or Vars, it gives an Expr.
template <typename T, int Dims>
class Buffer : public Internal::BufferMethods<Buffer<T, Dims>, T, Dims> {
  using Base = Internal::BufferMethods<Buffer, T, Dims>;
  using Plain = Runtime::Buffer<T, Dims>;
  using Memory = typename Base::Memory;
  using Extents = std::vector<int>;
  using Name = const std::string&;
  using OnlyName = const Internal::NotAnOrder&;
  static constexpr bool is_typed = !std::is_void_v<T>;
  static constexpr Type element_type = Base::static_halide_type();

public:
  static constexpr int AnyDims = sylvite::AnyDims; // NOLINT(readability-identifier-naming)

  /// Not defined until another buffer is assigned to it.
  Buffer() = default;

  template <typename U, int D, int S>
    requires Internal::may_convert<U, D, T, Dims>
  Buffer(Runtime::Buffer<U, D, S>&& buffer, Name name = {})
      : contents_(std::make_shared<Internal::BufferContents>(
            std::move(Plain(std::move(buffer)).untyped()), name)) {}

  template <typename U, int D>
    requires Internal::may_convert<U, D, T, Dims>
  Buffer(const Buffer<U, D>& other, SourceLocation where = SourceLocation::current())
      : contents_(other.contents()) {
    if (defined() && !Base::admits(untyped().raw()))
      Internal::fail_to_convert_buffer(Base::conversion_problem(untyped()), where);
  }

  /// The one buffer of a Realization.
  Buffer(const std::same_as<Realization> auto& result,
         SourceLocation where = SourceLocation::current())
      : Buffer(Internal::only_buffer(result, where).template as<T, Dims>(where)) {}

  // The constructors of Runtime::Buffer, each with an optional name at the end.

  explicit Buffer(Type type, const Extents& extents, OnlyName name = {})
      : Buffer(Plain(type, extents), name) {}
  explicit Buffer(Type type, const Extents& extents, const std::vector<int>& order, Name name = {})
      : Buffer(Plain(type, extents, order), name) {}
  explicit Buffer(Type type, int first, const Internal::ExtentOrName auto&... rest)
      : Buffer(Internal::ExtentsAndName(first, rest...), type) {}
  explicit Buffer(const Extents& extents, OnlyName name = {})
    requires is_typed
      : Buffer(element_type, extents, name) {}
  explicit Buffer(std::initializer_list<int> extents, OnlyName name = {})
    requires is_typed
      : Buffer(element_type, Extents(extents), name) {}
  explicit Buffer(const Extents& extents, const std::vector<int>& order, Name name = {})
    requires is_typed
      : Buffer(element_type, extents, order, name) {}
  explicit Buffer(int first, const Internal::ExtentOrName auto&... rest)
    requires is_typed
      : Buffer(element_type, first, rest...) {}

  explicit Buffer(const halide_buffer_t& raw, Name name = {}) : Buffer(Plain(raw), name) {}
  explicit Buffer(Type type, Memory* data, int count, const halide_dimension_t* shape,
                  Name name = {})
      : Buffer(Plain(type, data, count, shape), name) {}
  explicit Buffer(Type type, Memory* data, const Extents& extents, Name name = {})
      : Buffer(Plain(type, data, extents), name) {}
  explicit Buffer(Type type, Memory* data, int first, const Internal::ExtentOrName auto&... rest)
      : Buffer(Internal::ExtentsAndName(first, rest...), type, data) {}
  explicit Buffer(T* data, int count, const halide_dimension_t* shape, Name name = {})
      : Buffer(element_type, data, count, shape, name) {}
  explicit Buffer(T* data, const Extents& extents, Name name = {})
      : Buffer(element_type, data, extents, name) {}
  explicit Buffer(T* data, int first, const Internal::ExtentOrName auto&... rest)
      : Buffer(element_type, data, first, rest...) {}
  template <typename Row, size_t Size>
  explicit Buffer(Row (&array)[Size], Name name = {}) : Buffer(Plain(array), name) {}

  static Buffer make_scalar(Name name = {}) { return {Plain::make_scalar(), name}; }
  static Buffer make_scalar(T* data, Name name = {}) { return {Plain::make_scalar(data), name}; }
  static Buffer<> make_scalar(Type type, Name name = {}) {
    return {Runtime::Buffer<>::make_scalar(type), name};
  }

  static Buffer make_interleaved(int width, int height, int channels, Name name = {}) {
    return {Plain::make_interleaved(width, height, channels), name};
  }
  static Buffer<> make_interleaved(Type type, int width, int height, int channels, Name name = {}) {
    return {Plain::make_interleaved(type, width, height, channels), name};
  }
  static Buffer make_interleaved(T* data, int width, int height, int channels, Name name = {}) {
    return {Plain::make_interleaved(data, width, height, channels), name};
  }
  static Buffer<Memory> make_interleaved(Type type, T* data, int width, int height, int channels,
                                         Name name = {}) {
    return {Plain::make_interleaved(type, data, width, height, channels), name};
  }

  static Buffer make_with_shape_of(const auto& model, Internal::AllocateFunction get = nullptr,
                                   Internal::DeallocateFunction release = nullptr, Name name = {}) {
    return {Plain::make_with_shape_of(model, get, release), name};
  }

  bool defined() const { return contents_ != nullptr; }
  const std::string& name() const { return defined_contents().name; }
  void set_name(Name name) { defined_contents().name = name; }
  Type type() const { return untyped().raw().type; }

  template <typename U, int D>
  bool same_as(const Buffer<U, D>& other) const {
    return contents_ == other.contents();
  }

  Plain* get() { return &defined_contents().buffer.template as<T, Dims>(); }
  const Plain* get() const { return &defined_contents().buffer.template as<T, Dims>(); }

  template <typename U, int D = Dims>
  Buffer<U, D> as(SourceLocation where = SourceLocation::current()) const {
    return {*this, where};
  }

  /// Another buffer, with elements of its own.
  Buffer<std::remove_const_t<T>, Dims> copy() const { return get()->copy(); }

  using Base::operator();

  template <Internal::ExprLike... More>
  Expr operator()(Expr first, const More&... more) const {
    return (*this)(Internal::list_of(first, more...), Internal::site_of(first));
  }
  /// An integer that is followed by an Expr.
  template <Internal::Coordinate First, Internal::ExprLike... More>
    requires(!(Internal::Coordinate<More> && ...))
  Expr operator()(First first, const More&... more) const {
    return (*this)(Expr(static_cast<int>(first), SourceLocation{}), more...);
  }
  Expr operator()(const std::vector<Expr>& args, Internal::CallSite site = {}) const {
    return Internal::call_buffer(Buffer<>::sharing(contents_), args, site);
  }

  // For Sylvite's own use.

  static Buffer sharing(const std::shared_ptr<Internal::BufferContents>& contents) {
    Buffer buffer;
    buffer.contents_ = contents;
    return buffer;
  }
  const std::shared_ptr<Internal::BufferContents>& contents() const { return contents_; }
  /// Keeps the buffer alive.
  std::shared_ptr<halide_buffer_t> shared_raw_buffer() const {
    return {contents_, defined_contents().buffer.raw_buffer()};
  }
  Internal::UntypedBuffer& untyped() const { return defined_contents().buffer.untyped(); }

private:
  Buffer(const std::same_as<Internal::ExtentsAndName> auto& rest, Type type)
      : Buffer(type, rest.extents, rest.name) {}
  Buffer(const std::same_as<Internal::ExtentsAndName> auto& rest, Type type, Memory* data)
      : Buffer(type, data, rest.extents, rest.name) {}

  Internal::BufferContents& defined_contents() const {
    if (!contents_) Internal::fail_on_undefined_buffer();
    return *contents_;
  }

  std::shared_ptr<Internal::BufferContents> contents_;
};

} // namespace sylvite
