#include "frontend/aot/module_contents.h"

#include "frontend/scratch_ir.h"
#include "frontend/terms.h"
#include "ir/core/large_stack.h"

namespace sylvite::frontend {
namespace {

using codegen::Signature;

class Describer {
public:
  /// What `given` says comes before what the parameter says.
  Signature::Argument describe(const Parameter& parameter, const ArgumentEstimates& given) {
    Signature::Argument argument{parameter.name, kind_of(parameter), parameter.type,
                                 static_cast<int>(parameter.dimensions.size())};
    if (argument.is_scalar() && !parameter.type.is_handle()) {
      argument.default_value = constant(parameter.type, given.scalar_def, nullptr);
      argument.min = constant(parameter.type, given.scalar_min, parameter.min);
      argument.max = constant(parameter.type, given.scalar_max, parameter.max);
      argument.estimate = constant(parameter.type, given.scalar_estimate, parameter.estimate);
    }
    for (size_t d = 0; d < parameter.dimensions.size(); ++d) {
      const Range range = d < given.buffer_estimates.size() ? given.buffer_estimates[d] : Range();
      const Parameter::Dimension& own = parameter.dimensions[d];
      const auto add = [&](const Expr& value, const TermPtr& estimate, const TermPtr& constraint) {
        argument.buffer_estimates.push_back(
            constant(ir::types::i64, value, estimate ? estimate : constraint));
      };
      add(range.min, own.estimate.min, own.min);
      add(range.extent, own.estimate.extent, own.extent);
    }
    return argument;
  }

private:
  static halide_argument_kind_t kind_of(const Parameter& parameter) {
    return parameter.kind == Parameter::Kind::Scalar   ? halide_argument_kind_input_scalar
           : parameter.kind == Parameter::Kind::Output ? halide_argument_kind_output_buffer
                                                       : halide_argument_kind_input_buffer;
  }

  Signature::Constant constant(ir::Type type, const Expr& given, const TermPtr& otherwise) {
    const TermPtr term = given.defined() ? Access::term(given) : otherwise;
    if (!term) return std::nullopt;
    const ir::Expr e = scratch_.value(cast_term(type, term));
    if (!e.is(Op::Literal)) return std::nullopt;
    return type.is_floating() ? ir::Scalar::of_float(type, e.floating()).bits()
                              : ir::Scalar::of(type, e.integer()).bits();
  }

  ScratchIr scratch_;
};

} // namespace

Signature signature_of(const ModuleContents& module, const std::vector<Argument>& inputs,
                       LinkageType linkage, SourceLocation site) {
  if (linkage == LinkageType::Internal) refuse(site, "LinkageType::Internal is not supported");
  Signature signature{.name = module.lowered.name,
                      .target = module.target.to_string(),
                      .is_mangled = module.target.has_feature(Target::CPlusPlusMangling),
                      .has_argv = linkage != LinkageType::External,
                      .has_metadata = linkage == LinkageType::ExternalPlusMetadata};
  if (!signature.is_mangled && signature.name.find("::") != std::string::npos) {
    refuse(site, format("the C function `{}` cannot be in a namespace", signature.name),
           "add the target feature c_plus_plus_name_mangling");
  }
  if (module.target.has_feature(Target::UserContext)) {
    signature.arguments.push_back({.name = "__user_context", .type = ir::types::handle});
  }
  ir::run_on_large_stack([&] {
    Describer describer;
    for (size_t i = 0; i < module.lowered.arguments.size(); ++i) {
      signature.arguments.push_back(describer.describe(
          *module.lowered.arguments[i].parameter,
          i < inputs.size() ? inputs[i].argument_estimates : ArgumentEstimates()));
    }
  });
  return signature;
}

Signature published_signature(const ModuleContents& module) {
  Signature signature = module.signature;
  for (Signature::Argument& argument : signature.arguments) {
    const auto other = module.metadata_names.find(argument.name);
    if (other != module.metadata_names.end()) argument.name = other->second;
  }
  return signature;
}

std::string text_of(ModuleContents& module) {
  const std::lock_guard lock(module.mutex);
  std::string text;
  ir::run_on_large_stack([&] { text = to_string(module.lowered); });
  return text;
}

} // namespace sylvite::frontend
