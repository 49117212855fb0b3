// A compiled pipeline that is called like a C function, with its inputs and then its outputs.
#pragma once

#include <sylvite/argument.h>
#include <sylvite/jit_handlers.h>

#include <functional>
#include <initializer_list>
#include <memory>
#include <type_traits>
#include <vector>

namespace sylvite {
namespace Internal {

struct CallableContents;

/// A scalar or a buffer that outlives the call.
struct CallArgument {
  template <typename T>
  CallArgument(const T& value) {
    if constexpr (requires { value.defined(); }) {
      address = value.defined() ? value.raw_buffer() : nullptr;
    } else if constexpr (requires { value.raw_buffer(); }) {
      address = value.raw_buffer();
    } else if constexpr (std::is_convertible_v<T, const halide_buffer_t*>) {
      address = value;
    } else {
      address = &value;
      scalar_type = type_of<T>();
    }
  }

  const void* address;
  Type scalar_type; ///< No type for a buffer.
};

/// What a C++ type tells of an argument.
struct ArgumentType {
  bool is_buffer = true;
  Type type; ///< No type if it is not known.
  int dimensions = AnyDims;
};

template <typename Declared, typename T = std::remove_cvref_t<Declared>>
ArgumentType argument_of_type() {
  if constexpr (requires { T::static_dimensions(); }) {
    return {true, T::has_static_halide_type ? Type(T::static_halide_type()) : Type(),
            T::static_dimensions()};
  } else if constexpr (std::is_convertible_v<T, const halide_buffer_t*>) {
    return {};
  } else {
    return {false, type_of<T>(), 0};
  }
}

} // namespace Internal

/// It does not follow later changes to its pipeline, and any number of threads may call it at once.
class Callable {
public:
  bool defined() const { return contents_ != nullptr; }
  /// The inputs, then the outputs.
  const std::vector<Argument>& arguments() const;

  /// A JITUserContext* may come first. A failure goes to the error handler, and then its code is
  /// the result; with no handler it is a RuntimeError.
  template <typename First, typename... Rest>
  int operator()(const First& first, const Rest&... rest) const {
    if constexpr (std::is_convertible_v<First, JITUserContext*>) {
      return call(first, {Internal::CallArgument(rest)...});
    } else {
      return call(nullptr, {Internal::CallArgument(first), Internal::CallArgument(rest)...});
    }
  }

  /// Checks at once whatever the types tell. A mismatch is reported as a failed call is.
  template <typename First, typename... Rest>
  std::function<int(First, Rest...)> make_std_function() const {
    using Internal::argument_of_type;
    const bool has_context = std::is_convertible_v<First, JITUserContext*>;
    const int code = check({argument_of_type<First>(), argument_of_type<Rest>()...}, has_context);
    if (code != 0) return [code](const auto&...) { return code; };
    return *this;
  }

  /// Takes the address of a JITUserContext*, then that of each scalar and each halide_buffer_t.
  int call_argv_fast(size_t count, const void* const* addresses) const;

private:
  friend struct Internal::Access;
  int check(const std::vector<Internal::ArgumentType>& types, bool has_context) const;
  int call(JITUserContext* context, std::initializer_list<Internal::CallArgument> values) const;

  std::shared_ptr<const Internal::CallableContents> contents_;
};

} // namespace sylvite
