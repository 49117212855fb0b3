#include "frontend/jit/pipeline_extern.h"

#include "frontend/jit/scratch_array.h"
#include "frontend/terms.h"

#include <set>

namespace sylvite::frontend {
namespace {

using Kinds = std::vector<std::string>;

bool passes_context(const Function& stage) {
  const auto& arguments = stage.external->arguments;
  const TermPtr* const last = arguments.empty() ? nullptr : std::get_if<TermPtr>(&arguments.back());
  return last && (*last)->as<Term::UserContext>();
}

/// The pipeline itself checks the type and the shape of a buffer.
Kinds kinds_passed(const Function& stage) {
  Kinds kinds;
  for (const auto& argument : stage.external->arguments) {
    if (const auto* scalar = std::get_if<TermPtr>(&argument)) {
      kinds.push_back(to_string(public_type((*scalar)->type)));
    } else {
      const auto* func = std::get_if<std::shared_ptr<Function>>(&argument);
      kinds.insert(kinds.end(), func ? (*func)->types.size() : 1, "buffer");
    }
  }
  if (passes_context(stage)) kinds.pop_back();
  kinds.insert(kinds.end(), stage.types.size(), "buffer");
  return kinds;
}

Kinds kinds_taken(const JitCode& callee) {
  Kinds kinds;
  for (size_t i = 0; i < callee.input_count() + callee.output_count(); ++i) {
    const pipeline::Parameter& parameter = *callee.parameters()[i];
    const bool is_scalar = parameter.kind == pipeline::Parameter::Kind::Scalar;
    kinds.push_back(is_scalar ? to_string(public_type(parameter.type)) : "buffer");
  }
  return kinds;
}

/// Whether the stage is part of a pipeline, or of those that it calls.
bool computes(const PipelineContents& pipeline, const Function& stage,
              std::set<const PipelineContents*>& seen, SourceLocation site) {
  if (!seen.insert(&pipeline).second) return false;
  const Reach reach(pipeline.program);
  for (const auto& function : reach.functions()) {
    if (function.get() == &stage) return true;
    const Pipeline* const callee = callee_of(pipeline, *function);
    if (callee && computes(complete_contents_of(*callee, site), stage, seen, site)) return true;
  }
  return false;
}

} // namespace

const Pipeline* callee_of(const PipelineContents& caller, const Function& stage) {
  if (!stage.external) return nullptr;
  const auto given = caller.externs.find(stage.external->name);
  if (given == caller.externs.end() || !given->second.pipeline().defined()) return nullptr;
  return &given->second.pipeline();
}

std::shared_ptr<const JitCode> compile_callee(const Pipeline& callee, const Function& stage,
                                              const Target& target, SourceLocation site) {
  const PipelineContents& contents = complete_contents_of(callee, site);
  if (std::set<const PipelineContents*> seen; computes(contents, stage, seen, site)) {
    refuse(site, format("`{}` is computed by itself", stage.name));
  }
  const std::vector<Argument> inputs = callee.infer_arguments(site);
  auto code = std::make_shared<const JitCode>(contents, &inputs, target, site);
  if (kinds_passed(stage) == kinds_taken(*code) && stage.types.size() == code->output_count()) {
    return code;
  }
  refuse(stage.location,
         format("`{}` passes ({}) to the pipeline `{}`, which takes ({})", stage.name,
                quote_all(kinds_passed(stage)), stage.external->name,
                quote_all(kinds_taken(*code))),
         "pass what `infer_arguments()` of that pipeline lists");
}

codegen::Closure closure_for(const std::shared_ptr<const JitCode>& callee, const Function& stage,
                             const JITHandlers& handlers) {
  return [callee, handlers, has_context = passes_context(stage)](const void* const* arguments) {
    const auto pointer_at = [&](size_t i) { return *static_cast<void* const*>(arguments[i]); };
    const size_t inputs = callee->input_count();
    ScratchArray<const void*> addresses(callee->parameters().size());
    for (size_t i = 0; const auto& parameter : callee->parameters()) {
      switch (parameter->kind) {
        using enum pipeline::Parameter::Kind;
      case Scalar: addresses[i] = arguments[i]; break;
      case Image: addresses[i] = pointer_at(i); break;
      case Output: addresses[i] = pointer_at(i + has_context); break;
      case Buffer: addresses[i] = parameter->bound.get(); break;
      }
      ++i;
    }
    JITUserContext own{handlers};
    auto* const context = has_context ? static_cast<JITUserContext*>(pointer_at(inputs)) : &own;
    return callee->function().run(*context, addresses.all());
  };
}

} // namespace sylvite::frontend
