// A generator as the command line sees it, whatever language it is written in.
#pragma once

#include <sylvite/func.h>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

namespace sylvite {

/// What a generator is told from outside, and passes on to the generators that it uses.
class GeneratorContext {
public:
  GeneratorContext() = default;
  explicit GeneratorContext(const Target& target, AutoschedulerParams autoscheduler = {})
      : target_(target), autoscheduler_(std::move(autoscheduler)) {}

  const Target& target() const { return target_; }
  const AutoschedulerParams& autoscheduler_params() const { return autoscheduler_; }
  GeneratorContext with_target(const Target& target) const {
    return GeneratorContext(target, autoscheduler_);
  }

  template <typename T>
  std::unique_ptr<T> create() const {
    return T::create(*this);
  }
  /// Creates a generator and runs it on these inputs.
  template <typename T, typename... Inputs>
  std::unique_ptr<T> apply(const Inputs&... inputs) const {
    std::unique_ptr<T> generator = create<T>();
    generator->apply(inputs...);
    return generator;
  }

private:
  Target target_;
  AutoschedulerParams autoscheduler_;
};

/// Values by name, as they are written on the command line.
using GeneratorParamsMap = std::map<std::string, std::string>;

/// What `--help` says of a generator.
struct GeneratorDescription {
  struct Line {
    std::string item;   ///< As in `radius=3` or `input`.
    std::string detail; ///< As in `int32 from 1 to 9` or `buffer of uint8, 2 dimensions`.
  };
  std::vector<Line> parameters, inputs, outputs;
};

/// It makes one pipeline: first its parameters are set, and then it is built.
class AbstractGenerator {
public:
  virtual ~AbstractGenerator() = default;

  virtual GeneratorContext context() const = 0;
  /// Raises a CompileError for a name or a value that the generator does not take.
  virtual void set_generatorparam_value(const std::string& name, const std::string& value) = 0;
  /// It is called in place of `build_pipeline`, and perhaps with no parameter set.
  virtual GeneratorDescription describe() = 0;
  virtual Pipeline build_pipeline() = 0;
  /// The inputs of the pipeline that was built, in the order of the C function's.
  virtual std::vector<Argument> input_arguments() = 0;

  void set_generatorparam_values(const GeneratorParamsMap& values);
  /// These two call `build_pipeline`.
  Module build_module(const std::string& function_name = "");
  Callable compile_to_callable(const JITHandlers* handlers = nullptr,
                               const std::map<std::string, JITExtern>* externs = nullptr);
};

using GeneratorFactory = std::function<std::unique_ptr<AbstractGenerator>(const GeneratorContext&)>;
using GeneratorFactories = std::map<std::string, GeneratorFactory>;

/// Those of HALIDE_REGISTER_GENERATOR. Raises a CompileError if two have one name.
GeneratorFactories registered_generators();

/// A generator's whole command line. It prints any error, and returns the exit code: 0, 1 if the
/// work failed, or 2 for a mistake in the command line.
int generate_filter_main(int argc, const char* const* argv, const GeneratorFactories& generators);
/// The same, for the registered generators.
int generate_filter_main(int argc, const char* const* argv);

/// Compiles a registered generator just in time.
Callable create_callable_from_generator(const GeneratorContext& context, const std::string& name,
                                        const GeneratorParamsMap& values = {},
                                        Internal::CallSite site = {});
Callable create_callable_from_generator(const Target& target, const std::string& name,
                                        const GeneratorParamsMap& values = {},
                                        Internal::CallSite site = {});

} // namespace sylvite
