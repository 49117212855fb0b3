// A stage of a pipeline: its definitions, and where it is computed and stored.
#pragma once

#include <sylvite/func_ref.h>
#include <sylvite/pipeline.h>
#include <sylvite/stage.h>

#include <memory>
#include <string>
#include <type_traits>
#include <vector>

namespace sylvite {

namespace Internal {
class AnyParameter;
}

enum class NameMangling { Default, C, CPlusPlus };

/// Names the results of a memoized Func in the cache.
struct EvictionKey {
  explicit EvictionKey(const Expr& key = Expr()) : key(key) {}
  Expr key;
};

/// What `define_extern` passes to its C function: a scalar, or a halide_buffer_t*.
class ExternFuncArgument {
public:
  ExternFuncArgument() = default;
  template <Internal::ExprLike T>
  ExternFuncArgument(const T& scalar) : scalar_(Internal::to_expr(scalar)) {}
  ExternFuncArgument(const Func& func);
  ExternFuncArgument(const OutputImageParam& image);
  ExternFuncArgument(const Internal::AnyParameter& image);
  template <typename T, int Dims>
  ExternFuncArgument(const Buffer<T, Dims>& buffer, Internal::CallSite site = {})
      : parameter_(parameter_of(Buffer<>::sharing(buffer.contents()), site)) {}

  bool is_expr() const { return scalar_.defined(); }
  bool is_func() const { return function_ != nullptr; }
  bool is_buffer() const;
  bool is_image_param() const { return parameter_ && !is_buffer(); }
  bool defined() const { return is_expr() || is_func() || parameter_; }

private:
  friend struct Internal::Access;
  static std::shared_ptr<void> parameter_of(const Buffer<>& buffer, SourceLocation site);

  Expr scalar_;
  std::shared_ptr<void> function_;
  std::shared_ptr<void> parameter_;
};

/// A function from coordinates to values. Copies are the same Func.
class Func : public Internal::Compilable, public Internal::LoopDirectives<Func> {
  using CallSite = Internal::CallSite;
  using ExternArguments = const std::vector<ExternFuncArgument>&;

public:
  Func(CallSite site = {});
  explicit Func(const std::string& name, CallSite site = {});
  /// Its definition must have these types, if any, and this many dimensions, unless AnyDims.
  explicit Func(const Type& type, int dimensions, const std::string& name, CallSite site = {});
  explicit Func(const std::vector<Type>& types, int dimensions, const std::string& name,
                CallSite site = {});
  /// Defined as the expression, with its implicit variables as arguments.
  explicit Func(const Expr& value, CallSite site = {});
  template <typename T, int Dims>
  explicit Func(const Buffer<T, Dims>& buffer, CallSite site = {}) : Func(buffer(_), site) {}

  FuncRef operator()(CallSite site = {}) const;
  FuncRef operator()(const std::vector<Expr>& args, CallSite site = {}) const;
  FuncRef operator()(const std::vector<Var>& args, CallSite site = {}) const;
  template <Internal::ExprLike... More>
  FuncRef operator()(Expr first, const More&... more) const {
    return (*this)(Internal::list_of(first, more...), Internal::site_of(first));
  }

  /// Defines the Func by a C function, which is given the arguments and then a buffer to fill for
  /// each value. Where an input buffer has no host pointer, it sets the region that it needs.
  void define_extern(const std::string& function, ExternArguments arguments,
                     const std::vector<Type>& types, const std::vector<Var>& dimensions,
                     NameMangling mangling = NameMangling::Default,
                     DeviceAPI device = DeviceAPI::Host, CallSite site = {});
  void define_extern(const std::string& function, ExternArguments arguments, Type type,
                     const std::vector<Var>& dimensions,
                     NameMangling mangling = NameMangling::Default,
                     DeviceAPI device = DeviceAPI::Host, CallSite site = {});
  void define_extern(const std::string& function, ExternArguments arguments,
                     const std::vector<Type>& types, int dimensions,
                     NameMangling mangling = NameMangling::Default,
                     DeviceAPI device = DeviceAPI::Host, CallSite site = {});
  void define_extern(const std::string& function, ExternArguments arguments, Type type,
                     int dimensions, NameMangling mangling = NameMangling::Default,
                     DeviceAPI device = DeviceAPI::Host, CallSite site = {});

  // What has been defined.

  const std::string& name() const;
  bool defined() const;
  int dimensions(CallSite site = {}) const;
  /// How many values it has at each point.
  int outputs(CallSite site = {}) const;
  Type type(CallSite site = {}) const;
  std::vector<Type> types(CallSite site = {}) const;
  std::vector<Var> args() const;
  Expr value(CallSite site = {}) const;
  Tuple values(CallSite site = {}) const;
  bool has_update_definition() const { return num_update_definitions() > 0; }
  int num_update_definitions() const;
  std::vector<Expr> update_args(int index = 0, CallSite site = {}) const;
  Expr update_value(int index = 0, CallSite site = {}) const;
  Tuple update_values(int index = 0, CallSite site = {}) const;
  std::vector<RVar> rvars(int index = 0, CallSite site = {}) const;
  bool is_extern() const;
  std::string extern_function_name() const;

  /// The pure definition, or an update, to schedule.
  operator Stage() const;
  Stage update(int index = 0, CallSite site = {}) const;

  /// The buffer that the Func is written to as an output, to read its shape or to constrain it.
  OutputImageParam output_buffer(CallSite site = {}) const;
  std::vector<OutputImageParam> output_buffers(CallSite site = {}) const;

  // Stand-ins, which can have schedules of their own.

  /// A Func that calls this one, and that those consumers, or all others, call in its place.
  Func in(CallSite site = {});
  Func in(const Func& consumer, CallSite site = {});
  Func in(const std::vector<Func>& consumers, CallSite site = {});
  /// A copy of this Func that those consumers call in its place.
  Func clone_in(const Func& consumer, CallSite site = {});
  Func clone_in(const std::vector<Func>& consumers, CallSite site = {});

  /// Returns a Func that computes and stores at that type, and becomes an inline cast of it. Unless
  /// `unsafe`, it proves that no value changes, if need be by a check when the pipeline starts.
  Func change_type(Type type, bool unsafe = false, CallSite site = {});

  // Where it is computed. By default it is inlined, or computed innermost if it has updates.

  Func& compute_root(CallSite site = {});
  Func& compute_inline(CallSite site = {});
  Func& compute_at(const Func& consumer, const VarOrRVar& loop);
  Func& compute_at(const LoopLevel& level, CallSite site = {});
  /// Computes it on another thread, ahead of its consumers.
  Func& async();
  /// Keeps its values between runs, for as long as the parameters that it uses are the same.
  Func& memoize(const EvictionKey& key = EvictionKey(), CallSite site = {});

  // Which region is computed.

  Func& bound(const Var& var, const Expr& min, const Expr& extent, CallSite site = {});
  Func& bound_extent(const Var& var, const Expr& extent, CallSite site = {});
  /// Grows the region until its ends are `remainder` plus multiples of `modulus`.
  Func& align_bounds(const Var& var, const Expr& modulus, const Expr& remainder = 0,
                     CallSite site = {});
  Func& align_extent(const Var& var, const Expr& modulus, CallSite site = {});
  /// Records the usual region of an output. It changes nothing that is computed.
  Func& set_estimate(const Var& var, const Expr& min, const Expr& extent, CallSite site = {});
  Func& set_estimates(const Region& estimates, CallSite site = {});

  // Where and how it is stored.

  /// Storage outside the place of computing lets later iterations reuse earlier values.
  Func& store_root(CallSite site = {});
  Func& store_at(const Func& consumer, const VarOrRVar& loop);
  Func& store_at(const LoopLevel& level, CallSite site = {});
  /// Moves only the allocation outwards: no value is reused.
  Func& hoist_storage_root(CallSite site = {});
  Func& hoist_storage(const Func& consumer, const VarOrRVar& loop);
  Func& hoist_storage(const LoopLevel& level, CallSite site = {});
  Func& store_in(MemoryType memory, CallSite site = {});
  /// Uses this many copies of hoisted storage in turn.
  Func& ring_buffer(const Expr& count, CallSite site = {});
  /// Stores only the last `extent` coordinates of a dimension.
  Func& fold_storage(const Var& var, const Expr& extent, bool forward = true, CallSite site = {});
  Func& align_storage(const Var& var, const Expr& alignment, CallSite site = {});
  Func& bound_storage(const Var& var, const Expr& extent, CallSite site = {});
  /// Innermost first.
  Func& reorder_storage(const std::vector<Var>& order, CallSite site = {});
  template <typename... More>
  Func& reorder_storage(const VarOrRVar& first, const Var& second, const More&... more) {
    return reorder_storage({first.var, second, more...}, first.site);
  }

  // Events for the trace handler.

  Func& trace_loads();
  Func& trace_stores();
  Func& trace_realizations();
  Func& add_trace_tag(const std::string& tag);

  /// Saves the values that are computed, in the format that the extension names.
  void debug_to_file(const std::string& path, CallSite site = {});
  /// The profiler counts its time as that of its consumer.
  Func& no_profiling();

  // There are no devices, so each raises "not supported".

  Func copy_to_device(DeviceAPI = DeviceAPI::Default_GPU, CallSite site = {}) {
    unsupported("copy_to_device", site);
  }
  Func copy_to_host(CallSite site = {}) { unsupported("copy_to_host", site); }

private:
  friend struct Internal::Access;
  explicit Func(const std::shared_ptr<void>& function);
};

extern template class Internal::LoopDirectives<Func>;

/// A Func of these Vars, or with none given, of the implicit variables in the value.
Func lambda(Expr value);
Func lambda(const Var& x, Expr value);
Func lambda(const Var& x, const Var& y, Expr value);
Func lambda(const Var& x, const Var& y, const Var& z, Expr value);
Func lambda(const Var& x, const Var& y, const Var& z, const Var& w, Expr value);
Func lambda(const Var& x, const Var& y, const Var& z, const Var& w, const Var& v, Expr value);

namespace Internal {
void evaluate_into(JITUserContext* context, const std::vector<Expr>& values,
                   const std::vector<Type>& types, const std::vector<void*>& results,
                   SourceLocation site);
} // namespace Internal

/// Compiles and runs an expression that uses no Var.
template <typename T>
T evaluate(JITUserContext* context, const Expr& value, Internal::CallSite site = {}) {
  T result{};
  Internal::evaluate_into(context, {value}, {type_of<T>()}, {&result}, site);
  return result;
}
template <typename T>
T evaluate(const Expr& value, Internal::CallSite site = {}) {
  return evaluate<T>(nullptr, value, site);
}
template <typename... T>
void evaluate(JITUserContext* context, const Tuple& values, T*... results) {
  Internal::evaluate_into(context, values.as_vector(), {type_of<T>()...}, {results...}, {});
}
template <typename... T>
void evaluate(const Tuple& values, T*... results) {
  evaluate(nullptr, values, results...);
}

template <typename T>
T evaluate_may_gpu(const Expr& value, Internal::CallSite site = {}) {
  return evaluate<T>(value, site);
}
template <typename... T>
void evaluate_may_gpu(const Tuple& values, T*... results) {
  evaluate(values, results...);
}

} // namespace sylvite
