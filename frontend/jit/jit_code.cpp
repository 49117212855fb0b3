#include "frontend/jit/jit_code.h"

#include "codegen/runtime/hooks.h"
#include "frontend/errors.h"
#include "frontend/jit/debug_file.h"
#include "frontend/jit/pipeline_extern.h"
#include "frontend/lower_program.h"
#include "frontend/terms.h"
#include "lowering/plan/extern_stage.h"

#include <algorithm>
#include <mutex>

namespace sylvite::frontend {
namespace {

/// An extern function may call these through its context, as it would a custom one.
constexpr JITHandlers usual_handlers{
    .custom_print = [](JITUserContext* context,
                       const char* text) { runtime::defaults::print(context, text); },
    .custom_malloc = [](JITUserContext* context,
                        size_t bytes) { return runtime::defaults::malloc(context, bytes); },
    .custom_free = [](JITUserContext* context,
                      void* memory) { runtime::defaults::free(context, memory); }};

/// Visits, as a pointer to a member, each handler that the runtime calls.
void for_each_handler(const auto& visit) {
  visit(&JITHandlers::custom_print);
  visit(&JITHandlers::custom_malloc);
  visit(&JITHandlers::custom_free);
  visit(&JITHandlers::custom_do_task);
  visit(&JITHandlers::custom_do_par_for);
  visit(&JITHandlers::custom_error);
  visit(&JITHandlers::custom_trace);
}

/// Lends a context the pipeline's handlers for one call, and collects the messages of a failure if
/// nobody else wants them. It writes only what the context lacks, since the parallel tasks of a
/// pipeline may all pass theirs on to further calls.
class CallScope {
public:
  CallScope(JITUserContext* context, const JITHandlers& handlers)
      : context_(context ? *context : own_context_) {
    for_each_handler([&](auto field) {
      if (context_.handlers.*field) return;
      lent_.*field = handlers.*field ? handlers.*field : usual_handlers.*field;
      if (lent_.*field) context_.handlers.*field = lent_.*field;
    });
    if (context_.handlers.custom_error) return;
    context_.handlers.custom_error = lent_.custom_error = collect;
    context_.error_log = this;
  }
  CallScope(const CallScope&) = delete;
  CallScope& operator=(const CallScope&) = delete;
  ~CallScope() {
    for_each_handler([&](auto field) {
      if (lent_.*field) context_.handlers.*field = nullptr;
    });
    if (context_.error_log == this) context_.error_log = nullptr;
  }

  JITUserContext& context() { return context_; }

  int finish(int code, const std::string& advice = {}) const {
    if (code == 0 || context_.error_log != this) return code;
    throw RuntimeError(log_.empty() ? format("the pipeline failed with code {}", code)
                                    : log_ + advice);
  }

private:
  /// Parallel iterations may all fail, and the first to do so explains it.
  static void collect(JITUserContext* context, const char* message) {
    auto& scope = *static_cast<CallScope*>(context->error_log);
    const std::lock_guard lock(scope.log_mutex_);
    if (scope.log_.empty()) scope.log_ = message;
  }

  JITUserContext own_context_;
  JITUserContext& context_;
  JITHandlers lent_;
  std::mutex log_mutex_;
  std::string log_;
};

/// What the caller can add to the message of a failure, but the compiled code does not know.
std::string advice_on(int code, std::span<const std::shared_ptr<Parameter>> parameters,
                      std::span<const void* const> addresses) {
  for (size_t i = 0; i < parameters.size(); ++i) {
    const Parameter& parameter = *parameters[i];
    if (parameter.kind == Parameter::Kind::Scalar) continue;
    const auto* const buffer = static_cast<const halide_buffer_t*>(addresses[i]);
    if (code == halide_error_code_buffer_argument_is_null && !buffer &&
        parameter.kind == Parameter::Kind::Image) {
      return format("\n  help: give it a buffer, which for `realize` is done by `{}.set(buffer)`",
                    parameter.name);
    }
    const Type wanted = public_type(parameter.type);
    if (code == halide_error_code_bad_type && buffer && Type(buffer->type) != wanted) {
      return format("\n  note: `{}` has type {}, and is given a buffer of {}", parameter.name,
                    to_string(wanted), to_string(Type(buffer->type)));
    }
  }
  return {};
}

} // namespace

JitCode::JitCode(const PipelineContents& pipeline, const std::vector<Argument>* arguments,
                 const Target& target, SourceLocation site)
    : target_(target), reach_(pipeline.program) {
  lowering::Module module = lower_program(pipeline.program, reach_, arguments, "", target, site);
  for (const auto* list : {&module.arguments, &module.constants}) {
    for (const lowering::Argument& argument : *list) parameters_.push_back(argument.parameter);
  }
  for (const auto& output : pipeline.program.outputs) output_count_ += output->types.size();
  input_count_ = module.arguments.size() - output_count_;

  std::map<std::string, void*> externs{
      {lowering::debug_file_function, reinterpret_cast<void*>(write_debug_file)}};
  for (const auto& [name, function] : pipeline.externs)
    externs[name] = function.extern_c_function().address();
  function_ = std::make_unique<codegen::JitFunction>(module, target, externs,
                                                     compile_callees(pipeline, site), site);
}

codegen::Closures JitCode::compile_callees(const PipelineContents& pipeline, SourceLocation site) {
  codegen::Closures closures;
  for (const auto& stage : reach_.functions()) {
    const Pipeline* const callee = callee_of(pipeline, *stage);
    if (!callee) continue;
    callees_.push_back(compile_callee(*callee, *stage, target_, site));
    closures[stage->external->name] =
        closure_for(callees_.back(), *stage, contents_of(*callee, site).handlers);
  }
  return closures;
}

bool JitCode::is_current() const {
  return reach_.is_current() && std::ranges::all_of(callees_, &JitCode::is_current);
}

int JitCode::run(JITUserContext* context, const JITHandlers& handlers,
                 std::span<const void* const> addresses) const {
  CallScope scope(context, handlers);
  const int code = function_->run(scope.context(), addresses);
  return code == 0 ? 0 : scope.finish(code, advice_on(code, parameters_, addresses));
}

int report_failure(JITUserContext* context, const JITHandlers& handlers, int code,
                   const std::string& message) {
  CallScope scope(context, handlers);
  scope.context().handlers.custom_error(&scope.context(), message.c_str());
  return scope.finish(code);
}

} // namespace sylvite::frontend
