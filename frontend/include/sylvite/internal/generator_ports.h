// The kinds of Input and Output. Each is the handle that it stands for, so it has all its methods.
#pragma once

#include <sylvite/generator_param.h>
#include <sylvite/param.h>

#include <string>
#include <vector>

namespace sylvite::Internal {

/// What is known of an input or an output, and then what it is bound to.
struct PortState {
  enum class Kind { Scalar, Func, Buffer };
  static constexpr int unknown = -1;

  /// What may be left to the command line, or to the values that are passed in.
  struct Shape {
    std::vector<Type> types; ///< Empty if it is not known. A Tuple has several.
    int dimensions = unknown;
    int size = unknown; ///< Of the array; 1 if it is not one.
  };

  std::string name;
  SourceLocation site;
  Kind kind = Kind::Scalar;
  bool is_output = false;
  bool is_array = false;
  Shape declared; ///< By the C++ source, so it cannot be changed.
  Shape shape;
  Expr initial, min, max; ///< Of a scalar. Each may be undefined.

  // An entry for each element, in those lists that apply.
  bool is_bound = false;
  std::vector<Param<>> params;
  std::vector<Expr> exprs;
  std::vector<ImageParam> images;
  std::vector<Func> funcs;
};

class Port {
public:
  Port(const Port&) = delete;
  Port& operator=(const Port&) = delete;
  virtual ~Port() = default;

  /// In `configure`, these supply what the declaration left open.
  void set_type(const Type& type, CallSite site = {});
  void set_type(const std::vector<Type>& types, CallSite site = {});
  void set_dimensions(int count, CallSite site = {});
  void set_array_size(int size, CallSite site = {});

protected:
  explicit Port(PortState state);

  /// Refuses to give it before `generate`.
  const PortState& bound_state(SourceLocation site) const;
  size_t checked_index(size_t index, SourceLocation site) const;
  void estimate_scalar(size_t index, const Expr& value, SourceLocation site);
  void estimate_dimension(const Var& var, const Range& range, SourceLocation site);
  void estimate_region(const Region& region, SourceLocation site);
  void resize_output(size_t size, SourceLocation site);

  PortState port_;

private:
  friend struct GeneratorState;
  /// Points the handle that this port is at what it has just been bound to.
  virtual void take_binding() {}
};

class ScalarInput : public Expr, public Port {
protected:
  explicit ScalarInput(PortState state) : Port(std::move(state)) {}

private:
  void take_binding() override { Expr::operator=(port_.exprs[0]); }
};

class BufferInput : public ImageParam, public Port {
protected:
  explicit BufferInput(PortState state) : Port(std::move(state)) {}

private:
  void take_binding() override { ImageParam::operator=(port_.images[0]); }
};

/// It is a buffer in the generated function, but any Func when another generator supplies it.
class FuncInput : public Func, public Port {
  using CallSite = Internal::CallSite;

public:
  // A value, and not the left side of a definition.
  Expr operator()(CallSite site = {}) const { return Func::operator()(site); }
  Expr operator()(const std::vector<Expr>& args, CallSite site = {}) const {
    return Func::operator()(args, site);
  }
  Expr operator()(const std::vector<Var>& args, CallSite site = {}) const {
    return Func::operator()(args, site);
  }
  template <ExprLike... More>
  Expr operator()(Expr first, const More&... more) const {
    return Func::operator()(relayed(first), more...);
  }

  operator ExternFuncArgument() const;

protected:
  explicit FuncInput(PortState state) : Func(state.name, state.site), Port(std::move(state)) {}

private:
  void take_binding() override { Func::operator=(port_.funcs[0]); }
};

class FuncOutput : public Func, public Port {
  using CallSite = Internal::CallSite;

public:
  // These answer from the declaration, even before there is a definition.
  Type type(CallSite site = {}) const;
  std::vector<Type> types(CallSite site = {}) const;
  int dimensions(CallSite site = {}) const;

protected:
  explicit FuncOutput(PortState state) : Func(state.name, state.site), Port(std::move(state)) {}
  void assign(const Func& func, SourceLocation site);

private:
  void take_binding() override { Func::operator=(port_.funcs[0]); }
};

/// It has the methods of its OutputImageParam too.
class BufferOutput : public FuncOutput {
  using CallSite = Internal::CallSite;

public:
  operator OutputImageParam() const { return output_buffer(port_.site); }

  Dimension dim(int index, CallSite site = {}) const {
    return output_buffer(site).dim(index, site);
  }
  Expr left(CallSite site = {}) const { return output_buffer(site).left(site); }
  Expr right(CallSite site = {}) const { return output_buffer(site).right(site); }
  Expr top(CallSite site = {}) const { return output_buffer(site).top(site); }
  Expr bottom(CallSite site = {}) const { return output_buffer(site).bottom(site); }
  Expr width(CallSite site = {}) const { return output_buffer(site).width(site); }
  Expr height(CallSite site = {}) const { return output_buffer(site).height(site); }
  Expr channels(CallSite site = {}) const { return output_buffer(site).channels(site); }

  int host_alignment(CallSite site = {}) const { return output_buffer(site).host_alignment(site); }
  OutputImageParam set_host_alignment(int bytes, CallSite site = {}) {
    return output_buffer(site).set_host_alignment(bytes, site);
  }
  OutputImageParam store_in(MemoryType memory, CallSite site = {}) {
    return output_buffer(site).store_in(memory, site);
  }

protected:
  using FuncOutput::FuncOutput;
};

/// `Elements` is the list of handles that it shows.
template <typename Handle, std::vector<Handle> PortState::* Elements>
class PortArray : public Port {
public:
  size_t size(CallSite site = {}) const { return (bound_state(site).*Elements).size(); }

  const Handle& at(size_t index, CallSite site = {}) const {
    return (port_.*Elements)[checked_index(index, site)];
  }
  Handle& at(size_t index, CallSite site = {}) {
    return (port_.*Elements)[checked_index(index, site)];
  }
  const Handle& operator[](size_t index) const { return at(index, port_.site); }
  Handle& operator[](size_t index) { return at(index, port_.site); }

  auto begin() const { return (bound_state(port_.site).*Elements).begin(); }
  auto end() const { return (port_.*Elements).end(); }

protected:
  using Port::Port;
};

/// What `apply` passes for one input.
struct InputValue {
  template <typename T>
  InputValue(const T& value) {
    if constexpr (requires { value.at(0), value.size(); }) {
      is_array = true;
      for (const auto& element : value) add(element);
    } else {
      add(value);
    }
  }

  bool is_array = false;
  std::vector<Expr> exprs;
  std::vector<Buffer<>> buffers;
  std::vector<ImageParam> images;
  std::vector<Func> funcs;

private:
  template <typename T>
  void add(const T& value) {
    if constexpr (std::is_arithmetic_v<T>) {
      exprs.push_back(literal_from(type_of<T>(), &value));
    } else if constexpr (std::is_base_of_v<ImageParam, T>) {
      images.push_back(value);
    } else if constexpr (std::is_base_of_v<Func, T>) {
      funcs.push_back(value);
    } else if constexpr (requires { value.contents(); }) {
      buffers.push_back(Buffer<>::sharing(value.contents()));
    } else {
      exprs.push_back(value);
    }
  }
};

} // namespace sylvite::Internal
