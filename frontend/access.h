// The bridge between the opaque handles of the public headers and the plain data behind them.
#pragma once

#include "ir/pipeline/function.h"

#include <sylvite/param.h>

#include <memory>

namespace sylvite::frontend {

using pipeline::Function;
using pipeline::Parameter;
using pipeline::ReductionDomain;
using pipeline::Term;
using pipeline::TermPtr;

/// What a Stage refers to.
struct StageParts {
  std::shared_ptr<Function> function;
  int index = 0;
  pipeline::ScheduleTree* tree = nullptr;

  /// What runs under `tree`, which a specialization may have of its own.
  pipeline::Definition& definition() const;
};

/// What a FuncRef refers to. The arguments may include the placeholder.
struct CallParts {
  std::shared_ptr<Function> function;
  const std::vector<Expr>& args;
  SourceLocation site;
};

} // namespace sylvite::frontend

namespace sylvite::Internal {

struct Access {
  using FunctionPtr = std::shared_ptr<pipeline::Function>;
  using ParameterPtr = std::shared_ptr<pipeline::Parameter>;

  static pipeline::TermPtr term(const Expr& e) { return typed<const pipeline::Term>(e.term_); }
  static Expr expr(const pipeline::TermPtr& term, SourceLocation site = {}) { return {term, site}; }

  static auto domain(const RDom& r) { return typed<pipeline::ReductionDomain>(r.domain_); }
  static RVar rvar(const std::string& name, const Expr& value) { return {name, value}; }

  static auto level(const LoopLevel& level) { return typed<pipeline::Level>(level.level_); }

  static frontend::StageParts parts(const Stage& stage) {
    return {typed<pipeline::Function>(stage.function_), stage.index_,
            static_cast<pipeline::ScheduleTree*>(stage.tree_)};
  }
  static Stage stage(const frontend::StageParts& parts) {
    return {parts.function, parts.index, parts.tree};
  }

  static frontend::CallParts parts(const FuncRef& call) {
    return {typed<pipeline::Function>(call.function_), call.args_, call.site_};
  }
  static FuncRef call(const FunctionPtr& function, std::vector<Expr> args, SourceLocation site) {
    return {function, std::move(args), site};
  }

  static const FunctionPtr& function(const Func& func);
  static Func func(const FunctionPtr& function) { return Func(std::shared_ptr<void>(function)); }
  static const std::shared_ptr<PipelineContents>& contents(const Compilable& compilable) {
    return compilable.contents_;
  }

  /// Of a Param, an OutputImageParam, a Dimension or an Argument.
  static ParameterPtr parameter(const auto& handle) {
    return typed<pipeline::Parameter>(handle.parameter_);
  }
  /// The handle, made to refer to that parameter.
  template <typename Handle>
  static Handle referring_to(const ParameterPtr& parameter, Handle handle = {}) {
    handle.parameter_ = parameter;
    return handle;
  }
  static Dimension dimension(const ParameterPtr& buffer, int index) { return {buffer, index}; }

  /// A Module or a Callable.
  template <typename Handle>
  static Handle holding(const auto& contents) {
    Handle handle;
    handle.contents_ = contents;
    return handle;
  }
  static ModuleContents& contents(const Module& module) { return *module.contents_; }

  static pipeline::ExternDefinition::Argument parts(const ExternFuncArgument& argument) {
    if (argument.function_) return typed<pipeline::Function>(argument.function_);
    if (argument.parameter_) return parameter(argument);
    return term(argument.scalar_);
  }

private:
  template <typename T, typename Void>
  static std::shared_ptr<T> typed(const std::shared_ptr<Void>& pointer) {
    return std::static_pointer_cast<T>(pointer);
  }
};

} // namespace sylvite::Internal

namespace sylvite::frontend {
using Internal::Access;
using Internal::relayed;
using Internal::site_of;
} // namespace sylvite::frontend
