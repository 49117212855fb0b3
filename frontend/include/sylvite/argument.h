// The inputs of a compiled pipeline, as its caller lists them.
#pragma once

#include <sylvite/buffer.h>
#include <sylvite/expr.h>

#include <cstdint>
#include <memory>
#include <string>
#include <utility>

namespace sylvite {

/// What is known or expected of an argument's value. Any part may be undefined.
struct ArgumentEstimates {
  Expr scalar_def, scalar_min, scalar_max, scalar_estimate;
  Region buffer_estimates;
};

/// A Param, an ImageParam or a Buffer converts to one. One that is made by hand goes by its name.
struct Argument {
  enum Kind { InputScalar, InputBuffer, OutputBuffer };

  Argument() = default;
  Argument(std::string name, Kind kind, Type type, int dimensions, ArgumentEstimates estimates = {})
      : name(std::move(name)), kind(kind), dimensions(static_cast<uint8_t>(dimensions)), type(type),
        argument_estimates(std::move(estimates)) {}
  template <typename T, int Dims>
  Argument(const Buffer<T, Dims>& buffer, Internal::CallSite site = {})
      : Argument(of_buffer(Buffer<>::sharing(buffer.contents()), site)) {}

  bool is_scalar() const { return kind == InputScalar; }
  bool is_buffer() const { return !is_scalar(); }
  bool is_output() const { return kind == OutputBuffer; }
  bool is_input() const { return !is_output(); }
  bool operator==(const Argument& other) const {
    return name == other.name && kind == other.kind && dimensions == other.dimensions &&
           type == other.type;
  }

  std::string name;
  Kind kind = InputScalar;
  uint8_t dimensions = 0;
  Type type;
  ArgumentEstimates argument_estimates;

private:
  friend struct Internal::Access;
  static Argument of_buffer(const Buffer<>& buffer, SourceLocation site);

  std::shared_ptr<void> parameter_;
};

} // namespace sylvite
