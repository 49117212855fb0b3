// A class that describes a pipeline, for a build to compile ahead of time. See docs/generators.md.
#pragma once

#include <sylvite/generator_io.h>
#include <sylvite/generator_param.h>

#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace sylvite {

/// The names that a generator can use with no namespace.
class NamesInterface {
protected:
  using EvictionKey = sylvite::EvictionKey;
  using Expr = sylvite::Expr;
  using ExternFuncArgument = sylvite::ExternFuncArgument;
  using Func = sylvite::Func;
  using GeneratorContext = sylvite::GeneratorContext;
  using ImageParam = sylvite::ImageParam;
  using LoopLevel = sylvite::LoopLevel;
  using MemoryType = sylvite::MemoryType;
  using NameMangling = sylvite::NameMangling;
  using Partition = sylvite::Partition;
  using Pipeline = sylvite::Pipeline;
  using PrefetchBoundStrategy = sylvite::PrefetchBoundStrategy;
  using RDom = sylvite::RDom;
  using RVar = sylvite::RVar;
  using TailStrategy = sylvite::TailStrategy;
  using Target = sylvite::Target;
  using Tuple = sylvite::Tuple;
  using Type = sylvite::Type;
  using Var = sylvite::Var;
  template <typename T = void, int Dims = AnyDims>
  using Buffer = sylvite::Buffer<T, Dims>;
  template <typename T>
  using GeneratorParam = sylvite::GeneratorParam<T>;
  template <typename T = void>
  using Param = sylvite::Param<T>;

  template <typename T>
  static Expr cast(Expr e) {
    return Internal::cast_to(type_of<T>(), e);
  }
  static Expr cast(Type type, Expr e) { return Internal::cast_to(type, e); }

  // NOLINTBEGIN(readability-identifier-naming): the names are Halide's.
  static Type Bool(int lanes = 1) { return sylvite::Bool(lanes); }
  static Type Float(int bits, int lanes = 1) { return sylvite::Float(bits, lanes); }
  static Type Int(int bits, int lanes = 1) { return sylvite::Int(bits, lanes); }
  static Type UInt(int bits, int lanes = 1) { return sylvite::UInt(bits, lanes); }
  // NOLINTEND(readability-identifier-naming)
};

namespace Internal {

/// The part of Generator that does not depend on its C++ type.
class GeneratorBase : public NamesInterface, public AbstractGenerator {
public:
  GeneratorBase(const GeneratorBase&) = delete;
  GeneratorBase& operator=(const GeneratorBase&) = delete;
  ~GeneratorBase() override;

  /// The name that it was registered with.
  std::string name() const;
  GeneratorContext context() const override;
  void set_generatorparam_value(const std::string& name, const std::string& value) override;
  GeneratorDescription describe() override;
  Pipeline build_pipeline() override;
  std::vector<Argument> input_arguments() override;

  int natural_vector_size(Type type) const { return get_target().natural_vector_size(type); }
  template <typename T>
  int natural_vector_size() const {
    return natural_vector_size(type_of<T>());
  }

  /// In `configure`, adds one after those that are declared. The generator owns it. The rest of the
  /// arguments are those of a declaration.
  template <typename T, typename... Rest>
  GeneratorInput<T>* add_input(const std::string& name, const Rest&... rest) {
    return added(std::make_unique<GeneratorInput<T>>(name, rest..., SourceLocation{}));
  }
  template <typename T>
  GeneratorOutput<T>* add_output(const std::string& name, const std::vector<Type>& types,
                                 int dimensions = PortState::unknown, CallSite site = {}) {
    return added(std::make_unique<GeneratorOutput<T>>(name, types, dimensions, site));
  }
  template <typename T>
  GeneratorOutput<T>* add_output(const std::string& name, const Type& type,
                                 int dimensions = PortState::unknown, CallSite site = {}) {
    return add_output<T>(name, std::vector<Type>{type}, dimensions, site);
  }
  template <typename T>
  GeneratorOutput<T>* add_output(const std::string& name, int dimensions = PortState::unknown,
                                 CallSite site = {}) {
    return add_output<T>(name, std::vector<Type>{}, dimensions, site);
  }

  /// Checks a condition on the inputs before anything is computed.
  void add_requirement(Expr condition, const std::vector<Expr>& message);
  template <Printable... Parts>
  void add_requirement(Expr condition, const Parts&... message) {
    add_requirement(relayed(condition), std::vector<Expr>{to_expr(message)...});
  }
  void trace_pipeline();

  /// Runs it with a value for each input, so that its outputs can be part of another pipeline.
  template <typename... Inputs>
  void apply(const Inputs&... inputs) {
    apply_to_values({InputValue(inputs)...});
  }
  /// The outputs, once they are all defined.
  Pipeline get_pipeline(CallSite site = {});
  Realization realize(const std::vector<int32_t>& sizes, CallSite site = {});
  void realize(const Pipeline::RealizationArg& outputs, CallSite site = {});

  /// Inputs always come before outputs in the generated function, in whatever order they are
  /// declared.
  virtual bool allow_out_of_order_inputs_and_outputs() const { return true; }

protected:
  template <typename T>
  using Input = GeneratorInput<T>;
  template <typename T>
  using Output = GeneratorOutput<T>;

  GeneratorBase();
  /// Calls `construct`, and gives the result the parameters, inputs and outputs among its members.
  static std::unique_ptr<GeneratorBase>
  create_generator(std::unique_ptr<GeneratorBase> (*construct)(), size_t size,
                   const GeneratorContext& context, const std::string& name);
  virtual void init_from_context(const GeneratorContext& context);

  Target get_target() const { return target; }
  bool using_autoscheduler() const { return !context().autoscheduler_params().name.empty(); }

  GeneratorParam<Target> target{"target", Target()}; // NOLINT(readability-identifier-naming)

private:
  friend struct GeneratorState;
  virtual void call_configure() = 0;
  virtual void call_generate() = 0;
  virtual void call_schedule() = 0;

  void apply_to_values(const std::vector<InputValue>& values);
  void add_port(std::unique_ptr<Port> port);
  template <typename T>
  T* added(std::unique_ptr<T> port) {
    T* const result = port.get();
    add_port(std::move(port));
    return result;
  }

  std::unique_ptr<GeneratorState> generator_state_;
};

/// A static one offers a generator to `registered_generators`.
struct RegisterGenerator {
  RegisterGenerator(const char* name, GeneratorFactory factory, CallSite site = {});
  /// Another name for a generator, with other defaults.
  RegisterGenerator(const char* name, const char* original, GeneratorParamsMap values,
                    CallSite site = {});
};

/// Halide's spelling of `registered_generators`.
struct GeneratorRegistry {
  static std::vector<std::string> enumerate();
  static std::unique_ptr<AbstractGenerator>
  create(const std::string& name, const GeneratorContext& context, CallSite site = {});
};

using sylvite::generate_filter_main;

} // namespace Internal

/// The base of a class T that has GeneratorParams, Inputs and Outputs as members, and `generate()`.
/// If T has `configure()` it is called before, and if it has `schedule()` that is called after.
template <typename T>
class Generator : public Internal::GeneratorBase {
public:
  /// The only way to make one.
  static std::unique_ptr<T> create(const GeneratorContext& context, const std::string& name = "") {
    const auto construct = []() -> std::unique_ptr<GeneratorBase> { return std::make_unique<T>(); };
    return std::unique_ptr<T>(
        static_cast<T*>(create_generator(construct, sizeof(T), context, name).release()));
  }

  /// Another generator, with the same context.
  template <typename Other>
  std::unique_ptr<Other> create() const {
    return Other::create(context());
  }
  using GeneratorBase::apply;
  template <typename Other, typename... Inputs>
    requires std::is_base_of_v<GeneratorBase, Other>
  std::unique_ptr<Other> apply(const Inputs&... inputs) const {
    return context().template apply<Other>(inputs...);
  }

protected:
  Generator() = default;

private:
  void call_configure() override {
    if constexpr (requires(T& self) { self.configure(); }) static_cast<T&>(*this).configure();
  }
  void call_generate() override { static_cast<T&>(*this).generate(); }
  void call_schedule() override {
    if constexpr (requires(T& self) { self.schedule(); }) static_cast<T&>(*this).schedule();
  }
};

} // namespace sylvite

/// Offers a generator to the command line. A class whose name has a comma goes in parentheses.
#define HALIDE_REGISTER_GENERATOR(Class, name, ...)                                                \
  static const ::sylvite::Internal::RegisterGenerator sylvite_generator_##name(                    \
      #name, [](const ::sylvite::GeneratorContext& context) {                                      \
        return ::std::remove_pointer_t<decltype(new Class)>::create(context, #name);               \
      });

/// As in `HALIDE_REGISTER_GENERATOR_ALIAS(wide_blur, blur, {{"radius", "9"}})`.
#define HALIDE_REGISTER_GENERATOR_ALIAS(name, original, ...)                                       \
  static const ::sylvite::Internal::RegisterGenerator sylvite_generator_##name(                    \
      #name, #original, ::sylvite::GeneratorParamsMap __VA_ARGS__);
