// The methods of generator.h, and those that every kind of generator shares.
#include "frontend/errors.h"
#include "frontend/generator/ports.h"
#include "frontend/generator/state.h"
#include "frontend/pipeline_contents.h"

namespace sylvite {

using namespace frontend;
using Internal::GeneratorBase;
using Phase = Internal::GeneratorState::Phase;

namespace {

/// Empty if the generator has scheduled it.
std::optional<AutoSchedulerResults> autoschedule(const Pipeline& pipeline,
                                                 const GeneratorContext& context) {
  const AutoschedulerParams& params = context.autoscheduler_params();
  if (!params.name.empty()) {
    return pipeline.apply_autoscheduler(context.target(), params, SourceLocation{});
  }
  if (params.extra.empty()) return std::nullopt;
  refuse({}, format("`autoscheduler.{}` is set, but no autoscheduler", params.extra.begin()->first),
         "add `autoscheduler=Sylvite`");
}

} // namespace

void AbstractGenerator::set_generatorparam_values(const GeneratorParamsMap& values) {
  for (const auto& [name, value] : values) set_generatorparam_value(name, value);
}

Module AbstractGenerator::build_module(const std::string& function_name) {
  Pipeline pipeline = build_pipeline();
  const std::optional<AutoSchedulerResults> tuned = autoschedule(pipeline, context());
  Module module = pipeline.compile_to_module(input_arguments(), function_name, context().target(),
                                             LinkageType::ExternalPlusMetadata, SourceLocation{});
  if (tuned) module.set_auto_scheduler_results(*tuned);
  return module;
}

Callable AbstractGenerator::compile_to_callable(const JITHandlers* handlers,
                                                const std::map<std::string, JITExtern>* externs) {
  Pipeline pipeline = build_pipeline();
  if (handlers) pipeline.jit_handlers() = *handlers;
  if (externs) pipeline.set_jit_externs(*externs);
  autoschedule(pipeline, context());
  return pipeline.compile_to_callable(input_arguments(), context().target(), SourceLocation{});
}

GeneratorBase::GeneratorBase() : generator_state_(std::make_unique<GeneratorState>(*this)) {}

GeneratorBase::~GeneratorBase() = default;

std::unique_ptr<GeneratorBase>
GeneratorBase::create_generator(std::unique_ptr<GeneratorBase> (*construct)(), size_t size,
                                const GeneratorContext& context, const std::string& name) {
  const Construction construction;
  std::unique_ptr<GeneratorBase> generator = construct();
  generator->generator_state_->name = name;
  generator->generator_state_->claim_members(construction, size);
  generator->init_from_context(context);
  return generator;
}

void GeneratorBase::init_from_context(const GeneratorContext& context) {
  target.set(context.target());
  generator_state_->autoscheduler = context.autoscheduler_params();
}

std::string GeneratorBase::name() const {
  return generator_state_->name;
}

GeneratorContext GeneratorBase::context() const {
  return GeneratorContext(target, generator_state_->autoscheduler);
}

void GeneratorBase::set_generatorparam_value(const std::string& name, const std::string& value) {
  generator_state_->set(name, value);
}

GeneratorDescription GeneratorBase::describe() {
  generator_state_->configure();
  return generator_state_->describe();
}

Pipeline GeneratorBase::build_pipeline() {
  generator_state_->run(nullptr);
  for (const PortState* output : generator_state_->outputs()) name_output_buffers(*output);
  return get_pipeline(SourceLocation{});
}

std::vector<Argument> GeneratorBase::input_arguments() {
  std::vector<Argument> arguments;
  for (const PortState* input : generator_state_->inputs()) {
    for (const Argument& argument : arguments_of(*input)) arguments.push_back(argument);
  }
  return arguments;
}

void GeneratorBase::add_port(std::unique_ptr<Port> port) {
  generator_state_->add_port(std::move(port));
}

void GeneratorBase::add_requirement(Expr condition, const std::vector<Expr>& message) {
  GeneratorState& state = *generator_state_;
  if (state.pipeline.defined()) return state.pipeline.add_requirement(relayed(condition), message);
  state.requirements.push_back({relayed(condition), message, site_of(condition)});
}

void GeneratorBase::trace_pipeline() {
  generator_state_->is_traced = true;
  if (generator_state_->pipeline.defined()) generator_state_->pipeline.trace_pipeline();
}

void GeneratorBase::apply_to_values(const std::vector<InputValue>& values) {
  generator_state_->run(&values);
  if (generator_state_->requirements.empty()) return;
  // The requirements go with the outputs, into whatever pipeline uses them.
  const Pipeline pipeline = get_pipeline(SourceLocation{});
  pipeline::Program& program = Access::contents(pipeline)->program;
  for (const auto& output : program.outputs) {
    output->requirements.insert(output->requirements.end(), program.requirements.begin(),
                                program.requirements.end());
  }
  program.requirements.clear();
}

Pipeline GeneratorBase::get_pipeline(CallSite site) {
  GeneratorState& state = *generator_state_;
  if (state.pipeline.defined()) return state.pipeline;
  if (state.phase < Phase::Generating) {
    refuse(site, "the generator has no pipeline yet", "call `apply` first");
  }
  std::vector<Func> funcs;
  for (const PortState* output : state.outputs()) {
    check_output(*output);
    funcs.insert(funcs.end(), output->funcs.begin(), output->funcs.end());
  }
  state.pipeline = Pipeline(funcs, site);
  for (const auto& [condition, message, line] : state.requirements) {
    state.pipeline.add_requirement(Expr(condition, line), message);
  }
  if (state.is_traced) state.pipeline.trace_pipeline();
  return state.pipeline;
}

Realization GeneratorBase::realize(const std::vector<int32_t>& sizes, CallSite site) {
  return get_pipeline(site).realize(sizes, get_target(), site);
}

void GeneratorBase::realize(const Pipeline::RealizationArg& outputs, CallSite site) {
  get_pipeline(site).realize(outputs, get_target(), site);
}

} // namespace sylvite
