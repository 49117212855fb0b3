#include "frontend/lower_program.h"

#include "codegen/target_support.h"
#include "frontend/expressions/target_queries.h"
#include "frontend/terms.h"
#include "ir/pipeline/ownership.h"
#include "lowering/lower.h"

#include <algorithm>
#include <cctype>

namespace sylvite::frontend {
namespace {

using ParameterPtr = std::shared_ptr<Parameter>;

/// One that the program does not use is still an argument of the compiled function.
ParameterPtr parameter_named_by(const Argument& argument, const Reach& reach, SourceLocation site) {
  const auto& used = reach.parameters();
  ParameterPtr own = Access::parameter(argument);
  if (std::find(used.begin(), used.end(), own) != used.end()) return own;

  const auto namesake = std::find_if(used.begin(), used.end(), [&](const ParameterPtr& parameter) {
    return parameter->name == argument.name && parameter->kind != Parameter::Kind::Output;
  });
  if (namesake == used.end()) {
    if (own) return own;
    Parameter unused{argument.name,
                     argument.is_scalar() ? Parameter::Kind::Scalar : Parameter::Kind::Image,
                     ir_type(argument.type, site), site};
    unused.dimensions.resize(argument.dimensions);
    return make_parameter(std::move(unused));
  }
  const Parameter& found = **namesake;
  if (public_type(found.type) != argument.type || found.dimensions.size() != argument.dimensions ||
      (found.kind == Parameter::Kind::Scalar) != argument.is_scalar()) {
    refuse(site, format("the argument `{}` differs in type or in shape from the input of that name",
                        argument.name));
  }
  return *namesake;
}

std::vector<ParameterPtr> inputs_for(const std::vector<Argument>& arguments, const Reach& reach,
                                     SourceLocation site) {
  std::vector<ParameterPtr> inputs;
  for (const Argument& argument : arguments) {
    if (argument.is_output()) {
      refuse(site, format("the output `{}` is in the list of arguments", argument.name),
             "list only the inputs: the outputs follow them by themselves");
    }
    const ParameterPtr input = parameter_named_by(argument, reach, site);
    if (std::find(inputs.begin(), inputs.end(), input) != inputs.end()) {
      refuse(site, format("`{}` is in the list of arguments twice", argument.name));
    }
    inputs.push_back(input);
  }
  return inputs;
}

std::string as_identifier(std::string name) {
  std::replace_if(name.begin(), name.end(), [](unsigned char c) { return !std::isalnum(c); }, '_');
  return std::isdigit(name[0]) ? "_" + name : name;
}

void warn_of_idle_features(const Target& target, SourceLocation site) {
  for (const Target::Feature feature :
       {Target::Debug, Target::EnableBacktraces, Target::EnableLLVMLoopOpt, Target::Semihosting,
        Target::Simulator, Target::SVE, Target::SVE2, Target::X86APX}) {
    if (!target.has_feature(feature)) continue;
    ir::warn(
        {site, format("the target feature `{}` has no effect", Target::feature_to_name(feature))});
  }
}

void check_debug_files(const Reach& reach, const Target& target, SourceLocation site) {
  for (const auto& function : reach.functions()) {
    if (function->schedule.debug_file.empty() || target.has_feature(Target::JIT)) continue;
    refuse(site, format("`debug_to_file` of `{}` is not supported ahead of time", function->name),
           "run the pipeline with `realize`, or make that Func an output");
  }
}

/// Two inputs of one name are a slip, unless they could stand for each other.
void check_names(const Reach& reach) {
  std::map<std::string, const pipeline::Parameter*> inputs;
  for (const ParameterPtr& input : reach.parameters()) {
    using enum pipeline::Parameter::Kind;
    if (input->kind != Scalar && input->kind != Image) continue;
    if (inputs.try_emplace(input->name, input.get()).first->second->kind == input->kind) continue;
    refuse(input->location, format("a Param and an ImageParam are both named `{}`", input->name),
           "rename one of them");
  }
}

/// The buffers of a Tuple have the region of the first.
void check_output_constraints(const pipeline::Program& program) {
  for (const auto& output : program.outputs) {
    for (const ParameterPtr& buffer : output->output_buffers) {
      for (size_t d = 0; d < buffer->dimensions.size(); ++d) {
        const Parameter::Dimension& own = buffer->dimensions[d];
        const Parameter::Dimension& first = output->output_buffers[0]->dimensions[d];
        if ((!own.min || first.min) && (!own.extent || first.extent)) continue;
        refuse(output->location,
               format("dimension {} of `{}` is constrained, but its region is that of `{}`", d,
                      buffer->name, output->output_buffers[0]->name),
               "constrain the first of the `output_buffers()`");
      }
    }
  }
}

} // namespace

lowering::Options options_for(const Target& target) {
  lowering::Options options;
  options.asserts = !target.has_feature(Target::NoAsserts);
  options.bounds_query = !target.has_feature(Target::NoBoundsQuery);
  options.strict_float = target.has_feature(Target::StrictFloat);
  options.mangles_names = target.has_feature(Target::CPlusPlusMangling);
  options.profile = target.features_any_of({Target::Profile, Target::ProfileByTimer});
  options.check_promises = target.has_feature(Target::CheckUnsafePromises);
  options.large_buffers = target.has_large_buffers();
  options.trace_loads = target.has_feature(Target::TraceLoads);
  options.trace_stores = target.has_feature(Target::TraceStores);
  options.trace_realizations =
      options.trace_loads || options.trace_stores || target.has_feature(Target::TraceRealizations);
  options.fuzz_float_stores = target.has_feature(Target::FuzzFloatStores);
  options.ask_target = [target](const Term::TargetQuery& query) { return answer(query, target); };
  return options;
}

lowering::Module lower_program(const pipeline::Program& program, const Reach& reach,
                               const std::vector<Argument>* arguments, const std::string& name,
                               const Target& target, SourceLocation site) {
  codegen::require_support(target, site);
  warn_of_idle_features(target, site);
  check_names(reach);
  check_output_constraints(program);
  check_debug_files(reach, target, site);
  lowering::Options options = options_for(target);
  options.name = name.empty() ? as_identifier(program.outputs[0]->name) : name;
  if (arguments) options.inputs = inputs_for(*arguments, reach, site);
  pipeline::Program traced = program;
  traced.trace_pipeline = program.trace_pipeline || target.has_feature(Target::TracePipeline);
  return lowering::lower(traced, options);
}

} // namespace sylvite::frontend
