// The inputs that can change from one run of a pipeline to the next: scalars and images.
#pragma once

#include <sylvite/argument.h>
#include <sylvite/func.h>

#include <concepts>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace sylvite {
namespace Internal {

/// The part of Param that does not depend on its C++ type.
class ScalarParam {
public:
  const std::string& name() const;
  Type type() const;

  /// The range is checked at each run, and the compiler relies on it. An end may be undefined.
  void set_range(const Expr& min, const Expr& max, CallSite site = {});
  void set_min_value(const Expr& min, CallSite site = {});
  void set_max_value(const Expr& max, CallSite site = {});
  Expr min_value() const;
  Expr max_value() const;

  /// The value for JIT calls. It must survive conversion to an integer type and back.
  template <typename T>
  void set(T value, CallSite site = {}) {
    if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
      write(Handle(), &value, site);
    } else if constexpr (std::is_enum_v<T>) {
      set(static_cast<std::underlying_type_t<T>>(value), site);
    } else {
      write(type_of<T>(), &value, site);
    }
  }

  template <typename T>
  void set_estimate(const T& value, CallSite site = {}) {
    if constexpr (!std::is_pointer_v<T> && !std::is_null_pointer_v<T>) estimate(Expr(value), site);
  }

  AnyParameter parameter() const;
  operator Argument() const;

protected:
  /// An empty name stands for a new one.
  ScalarParam(Type type, const std::string& name, SourceLocation site);
  void require_type(Type expected, SourceLocation site) const;
  void read(Type expected, void* value, SourceLocation site) const;

private:
  friend struct Access;
  void write(Type type, const void* value, SourceLocation site);
  void estimate(const Expr& value, SourceLocation site);

  std::shared_ptr<void> parameter_;
};

/// The shape of one dimension of an input or output. Each constraint is checked at each run, and
/// the compiler relies on it. An undefined Expr removes one.
class Dimension {
public:
  Expr min() const;
  Expr max() const;
  Expr extent() const;
  Expr stride() const;

  Dimension set_min(const Expr& min, CallSite site = {});
  Dimension set_extent(const Expr& extent, CallSite site = {});
  Dimension set_bounds(const Expr& min, const Expr& extent, CallSite site = {});
  /// The stride of the first dimension is 1 until this says otherwise.
  Dimension set_stride(const Expr& stride, CallSite site = {});

  Dimension set_estimate(const Expr& min, const Expr& extent, CallSite site = {});
  Expr min_estimate() const;
  Expr extent_estimate() const;

  /// Another dimension of the same buffer.
  Dimension dim(int index, CallSite site = {}) const;

private:
  friend struct Access;
  Dimension(std::shared_ptr<void> parameter, int index)
      : parameter_(std::move(parameter)), index_(index) {}

  std::shared_ptr<void> parameter_;
  int index_;
};

} // namespace Internal

/// A scalar input. `Param<>` has a type that is chosen at run time.
template <typename T = void>
class Param : public Internal::ScalarParam {
  using CallSite = Internal::CallSite;
  struct NoValue {};
  using Value = std::conditional_t<std::is_void_v<T>, NoValue, T>;

public:
  static constexpr bool has_static_type = !std::is_void_v<T>;
  static Type static_type() { return type_of<T>(); }

  Param(CallSite site = {}) : Param(std::string(), site) {}
  explicit Param(const std::string& name, CallSite site = {})
      : ScalarParam(static_type(), name, site) {}
  /// Without this, a string literal would be the value of a `Param<bool>`.
  template <std::convertible_to<const char*> Name>
  explicit Param(const Name& name, CallSite site = {}) : Param(std::string(name), site) {}
  explicit Param(Type type, const std::string& name = "", CallSite site = {})
    requires(!has_static_type)
      : ScalarParam(type, name, site) {}

  explicit Param(Value value, CallSite site = {})
    requires(!std::is_pointer_v<T>)
      : Param("", value, site) {}
  Param(const std::string& name, Value value, CallSite site = {}) : Param(name, site) {
    set(value, site);
  }
  Param(Value value, const Expr& min, const Expr& max, CallSite site = {})
      : Param("", value, min, max, site) {}
  Param(const std::string& name, Value value, const Expr& min, const Expr& max, CallSite site = {})
      : Param(name, value, site) {
    set_range(min, max, site);
  }

  /// The same parameter, seen with or without its type.
  template <typename Other>
  Param(const Param<Other>& other, CallSite site = {}) : ScalarParam(other) {
    if constexpr (has_static_type) require_type(static_type(), site);
  }

  template <typename Result = Value>
  Result get(CallSite site = {}) const {
    Result value{};
    read(type_of<Result>(), &value, site);
    return value;
  }
};

/// A buffer whose shape is known only when the pipeline runs.
class OutputImageParam {
protected:
  using CallSite = Internal::CallSite;

public:
  bool defined() const { return parameter_ != nullptr; }
  const std::string& name(CallSite site = {}) const;
  Type type(CallSite site = {}) const;
  int dimensions(CallSite site = {}) const;
  Internal::Dimension dim(int index, CallSite site = {}) const;

  Expr left(CallSite site = {}) const { return dim(0, site).min(); }
  Expr right(CallSite site = {}) const { return dim(0, site).max(); }
  Expr top(CallSite site = {}) const { return dim(1, site).min(); }
  Expr bottom(CallSite site = {}) const { return dim(1, site).max(); }
  Expr width(CallSite site = {}) const { return dim(0, site).extent(); }
  Expr height(CallSite site = {}) const { return dim(1, site).extent(); }
  Expr channels(CallSite site = {}) const { return dim(2, site).extent(); }

  /// In bytes, and checked at each run.
  int host_alignment(CallSite site = {}) const;
  OutputImageParam& set_host_alignment(int bytes, CallSite site = {});
  OutputImageParam& set_estimates(const Region& estimates, CallSite site = {});
  /// The caller owns the memory, so only Auto and Heap are supported.
  OutputImageParam& store_in(MemoryType memory, CallSite site = {});

  Internal::AnyParameter parameter() const;
  operator Argument() const;

protected:
  friend struct Internal::Access;
  std::shared_ptr<void> parameter_;
};

/// An input image.
class ImageParam : public OutputImageParam {
public:
  ImageParam() = default;
  ImageParam(Type type, int dimensions, const std::string& name = "", CallSite site = {});

  /// The buffer for JIT calls.
  void set(const Buffer<>& buffer, CallSite site = {});
  Buffer<> get(CallSite site = {}) const;
  void reset(CallSite site = {}) { set(Buffer<>(), site); }

  Expr operator()(CallSite site = {}) const { return func(site)(site); }
  Expr operator()(const std::vector<Expr>& args, CallSite site = {}) const;
  Expr operator()(const std::vector<Var>& args, CallSite site = {}) const;
  template <Internal::ExprLike... More>
  Expr operator()(Expr first, const More&... more) const {
    return (*this)(Internal::list_of(first, more...), Internal::site_of(first));
  }

  /// The Func that every call of the image goes through.
  operator Func() const { return func({}); }
  Func in(CallSite site = {}) { return func(site).in(site); }
  Func in(const Func& consumer, CallSite site = {}) { return func(site).in(consumer, site); }
  Func in(const std::vector<Func>& consumers, CallSite site = {}) {
    return func(site).in(consumers, site);
  }

  void trace_loads(CallSite site = {});
  ImageParam& add_trace_tag(const std::string& tag, CallSite site = {});

private:
  Func func(SourceLocation site) const;

  std::shared_ptr<void> function_;
};

} // namespace sylvite
