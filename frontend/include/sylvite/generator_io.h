// The inputs and outputs of a generator, which become the arguments of the function that it makes.
#pragma once

#include <sylvite/internal/generator_ports.h>

#include <string>
#include <type_traits>
#include <vector>

namespace sylvite {
namespace Internal {

/// What the T of `Input<T>` or `Output<T>` says.
template <typename T>
struct PortTraits {
  using Element = std::remove_extent_t<T>;
  static constexpr bool is_array = std::is_array_v<T>;
  static constexpr bool is_buffer = requires { Element::has_static_dimensions; };
  static constexpr bool is_func = std::is_same_v<Element, Func>;
  static constexpr bool is_scalar = !is_buffer && !is_func;
  static constexpr bool is_typed_scalar = is_scalar && !std::is_same_v<Element, Expr>;

  template <typename Scalar, typename OfFunc, typename OfBuffer>
  using ByKind =
      std::conditional_t<is_scalar, Scalar, std::conditional_t<is_func, OfFunc, OfBuffer>>;
  using FuncArray = PortArray<Func, &PortState::funcs>;
  using InputArray = ByKind<PortArray<Expr, &PortState::exprs>, FuncArray,
                            PortArray<ImageParam, &PortState::images>>;
  using Input =
      std::conditional_t<is_array, InputArray, ByKind<ScalarInput, FuncInput, BufferInput>>;
  using Output =
      std::conditional_t<is_array, FuncArray, ByKind<FuncOutput, FuncOutput, BufferOutput>>;

  /// `shape` is what the constructor was given, which must not contradict T.
  static PortState state(const std::string& name, bool is_output, const PortState::Shape& shape,
                         SourceLocation site) {
    using Kind = PortState::Kind;
    PortState port;
    port.name = name;
    port.site = site;
    port.kind = is_buffer ? Kind::Buffer : is_func || is_output ? Kind::Func : Kind::Scalar;
    port.is_output = is_output;
    port.is_array = is_array;
    port.shape = shape;
    if constexpr (is_buffer) {
      if constexpr (Element::has_static_halide_type) {
        port.declared.types = {Element::static_halide_type()};
      }
      port.declared.dimensions = Element::static_dimensions();
    }
    if constexpr (is_typed_scalar) port.declared.types = {type_of<Element>()};
    if (is_scalar) port.declared.dimensions = 0;
    if (!is_array || std::extent_v<T> > 0) port.declared.size = is_array ? std::extent_v<T> : 1;
    return port;
  }
};

} // namespace Internal

/// T is a Buffer, Func, a scalar type or Expr (a scalar of any type), or an array of one of those.
/// During `generate` it is an ImageParam, a Func or an Expr, or an array of them.
template <typename T>
class GeneratorInput : public Internal::PortTraits<T>::Input {
  using Traits = Internal::PortTraits<T>;
  using Base = typename Traits::Input;
  using CallSite = Internal::CallSite;
  using Name = const std::string&;
  using Value = const typename Traits::Element&;
  static constexpr int unknown = Internal::PortState::unknown;

public:
  explicit GeneratorInput(Name name, CallSite site = {})
      : Base(Traits::state(name, false, {}, site)) {}

  GeneratorInput(Name name, const Type& type, int dimensions, CallSite site = {})
    requires(!Traits::is_scalar)
      : Base(Traits::state(name, false, {{type}, dimensions}, site)) {}
  GeneratorInput(Name name, const Type& type, CallSite site = {})
    requires(!Traits::is_typed_scalar)
      : Base(Traits::state(name, false, {{type}, unknown}, site)) {}
  GeneratorInput(Name name, int dimensions, CallSite site = {})
    requires(!Traits::is_scalar)
      : Base(Traits::state(name, false, {{}, dimensions}, site)) {}

  /// The default is only recorded, for drivers to read. The range is checked at each call.
  GeneratorInput(Name name, Value initial, CallSite site = {})
    requires Traits::is_typed_scalar
      : GeneratorInput(name, site) {
    this->port_.initial = literal_of(initial);
  }
  GeneratorInput(Name name, Value initial, Value min, Value max, CallSite site = {})
    requires Traits::is_typed_scalar
      : GeneratorInput(name, initial, site) {
    this->port_.min = literal_of(min);
    this->port_.max = literal_of(max);
  }

  // Usual values and regions. They change nothing that is computed.

  void set_estimate(Value value, CallSite site = {})
    requires(Traits::is_scalar && !Traits::is_array)
  {
    this->estimate_scalar(0, literal_of(value), site);
  }
  void set_estimate(size_t index, Value value, CallSite site = {})
    requires(Traits::is_scalar && Traits::is_array)
  {
    this->estimate_scalar(index, literal_of(value), site);
  }
  GeneratorInput& set_estimate(const Var& var, const Expr& min, const Expr& extent,
                               CallSite site = {})
    requires(!Traits::is_scalar)
  {
    this->estimate_dimension(var, {min, extent}, site);
    return *this;
  }
  GeneratorInput& set_estimates(const Region& region, CallSite site = {})
    requires(!Traits::is_scalar)
  {
    this->estimate_region(region, site);
    return *this;
  }

private:
  /// No pointer is known in advance.
  static Expr literal_of(Value value) {
    using Element = typename Traits::Element;
    if constexpr (std::is_pointer_v<Element>) {
      return {};
    } else if constexpr (Traits::is_typed_scalar) {
      return Internal::literal_from(type_of<Element>(), &value);
    } else {
      return value;
    }
  }
};

/// T is a Buffer, Func or a scalar type, or an array of one of those. During `generate` it is a
/// Func to define, or an array of them. A scalar is a Func with no dimensions.
template <typename T>
class GeneratorOutput : public Internal::PortTraits<T>::Output {
  using Traits = Internal::PortTraits<T>;
  using Base = typename Traits::Output;
  using CallSite = Internal::CallSite;
  using Name = const std::string&;
  static constexpr int unknown = Internal::PortState::unknown;

public:
  explicit GeneratorOutput(Name name, CallSite site = {}) : GeneratorOutput(name, unknown, site) {}
  GeneratorOutput(Name name, int dimensions, CallSite site = {})
      : GeneratorOutput(name, std::vector<Type>{}, dimensions, site) {}
  GeneratorOutput(Name name, const Type& type, int dimensions = unknown, CallSite site = {})
      : GeneratorOutput(name, std::vector<Type>{type}, dimensions, site) {}
  /// Several types make a Tuple, which has a buffer for each.
  GeneratorOutput(Name name, const std::vector<Type>& types, int dimensions = unknown,
                  CallSite site = {})
      : Base(Traits::state(name, true, {types, dimensions}, site)) {}

  /// The output becomes that Func, with its schedule.
  GeneratorOutput& operator=(const Func& func) {
    this->assign(func, this->port_.site);
    return *this;
  }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): `assign` handles it.
  GeneratorOutput& operator=(const GeneratorOutput& other) {
    return *this = static_cast<const Func&>(other);
  }
  /// The output is a copy of the buffer.
  template <typename Element, int Dims>
  GeneratorOutput& operator=(const Buffer<Element, Dims>& buffer) {
    (*this)(Expr(_, this->port_.site)) = buffer(_);
    return *this;
  }

  void resize(size_t size, CallSite site = {})
    requires Traits::is_array
  {
    this->resize_output(size, site);
  }

  GeneratorOutput& set_estimate(const Var& var, const Expr& min, const Expr& extent,
                                CallSite site = {}) {
    this->estimate_dimension(var, {min, extent}, site);
    return *this;
  }
  GeneratorOutput& set_estimates(const Region& region, CallSite site = {}) {
    this->estimate_region(region, site);
    return *this;
  }
};

} // namespace sylvite
