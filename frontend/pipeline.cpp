// Making a Pipeline, and its settings.
#include "codegen/runtime/hooks.h"
#include "frontend/definition.h"
#include "frontend/expressions/coercion.h"
#include "frontend/expressions/message.h"
#include "frontend/pipeline_contents.h"
#include "frontend/reach.h"
#include "frontend/uses.h"
#include "ir/core/large_stack.h"
#include "ir/pipeline/call_graph.h"

#include <algorithm>

namespace sylvite {

using namespace frontend;

PipelineContents& frontend::contents_of(const Internal::Compilable& pipeline, SourceLocation site) {
  if (const auto& contents = Access::contents(pipeline)) return *contents;
  refuse(site, "the Pipeline is not defined", "construct it from its outputs");
}

PipelineContents& frontend::complete_contents_of(const Internal::Compilable& pipeline,
                                                 SourceLocation site) {
  PipelineContents& contents = contents_of(pipeline, site);
  for (const auto& output : contents.program.outputs) require_definition(*output, "compile", site);
  return contents;
}

const Buffer<>& Realization::operator[](size_t index) const {
  if (index < size()) return buffers_[index];
  refuse({}, format("a Realization of {} has none at index {}", count_of(size(), "buffer"), index));
}

Buffer<>& Realization::operator[](size_t index) {
  return const_cast<Buffer<>&>(std::as_const(*this)[index]);
}

const Buffer<>& Internal::only_buffer(const Realization& result, SourceLocation where) {
  if (result.size() == 1) return result[0];
  refuse(where, format("a Realization of {} is not one Buffer", count_of(result.size(), "buffer")),
         "choose one, as in `realization[0]`");
}

JITHandlers& Internal::Compilable::jit_handlers(CallSite site) {
  return contents_of(*this, site).handlers;
}

Pipeline::Pipeline(const Func& output) : Pipeline(std::vector<Func>{output}) {}

Pipeline::Pipeline(const std::vector<Func>& outputs, Internal::CallSite site) {
  if (outputs.empty()) refuse(site, "a Pipeline needs at least one output");
  contents_ = std::make_shared<PipelineContents>();
  auto& functions = contents_->program.outputs;
  for (const Func& output : outputs) {
    if (std::find(functions.begin(), functions.end(), Access::function(output)) !=
        functions.end()) {
      refuse(site, format("`{}` is an output twice", output.name()), "name each output once");
    }
    functions.push_back(Access::function(output));
  }
}

std::vector<Func> Pipeline::outputs(Internal::CallSite site) const {
  std::vector<Func> funcs;
  for (const auto& output : contents_of(*this, site).program.outputs) {
    funcs.push_back(Access::func(output));
  }
  return funcs;
}

Func Pipeline::get_func(size_t index, Internal::CallSite site) const {
  const pipeline::Program& program = complete_contents_of(*this, site).program;
  std::vector<const Function*> order;
  ir::run_on_large_stack([&] { order = pipeline::realization_order(program); });
  if (index >= order.size()) {
    refuse(site, format("the Pipeline has {}, so none at index {}", count_of(order.size(), "Func"),
                        index));
  }
  const Reach reach(program);
  const auto is_chosen = [&](const auto& function) { return function.get() == order[index]; };
  return Access::func(*std::find_if(reach.functions().begin(), reach.functions().end(), is_chosen));
}

void Pipeline::add_requirement(Expr condition, const std::vector<Expr>& message) {
  const SourceLocation site = site_of(condition);
  require_bool(condition, "add_requirement");
  pipeline::Requirement requirement{Access::term(condition),
                                    failed_requirement(condition, message)};
  require_uniform(requirement.condition, "a requirement", site);
  for (const TermPtr& part : requirement.message) require_uniform(part, "a requirement", site);
  contents_of(*this, site).program.requirements.push_back(std::move(requirement));
  invalidate_cache();
}

void Pipeline::trace_pipeline(Internal::CallSite site) {
  contents_of(*this, site).program.trace_pipeline = true;
  invalidate_cache();
}

void Pipeline::set_jit_externs(const std::map<std::string, JITExtern>& externs,
                               Internal::CallSite site) {
  contents_of(*this, site).externs = externs;
  invalidate_cache();
}

const std::map<std::string, JITExtern>& Pipeline::get_jit_externs(Internal::CallSite site) {
  return contents_of(*this, site).externs;
}

void Pipeline::invalidate_cache() {
  if (!defined()) return;
  const std::lock_guard lock(contents_->code_mutex);
  contents_->code = nullptr;
}

int Internal::JITSharedRuntime::get_num_threads() {
  return runtime::thread_count();
}

int Internal::JITSharedRuntime::set_num_threads(int count) {
  return runtime::set_thread_count(count);
}

void Internal::JITSharedRuntime::memoization_cache_set_size(int64_t bytes) {
  runtime::set_cache_size(bytes);
}

void Internal::JITSharedRuntime::memoization_cache_evict(uint64_t eviction_key) {
  runtime::cache_evict(eviction_key);
}

void Internal::JITSharedRuntime::release_all() {
  runtime::stop_threads();
  runtime::set_thread_count(0);
  runtime::cache_clear();
}

} // namespace sylvite
