#include "lowering/stages/parameters.h"

#include "lowering/statements.h"

#include <sylvite/abi.h>

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::lowering {

using pipeline::Parameter;
using pipeline::Term;
using ParameterPtr = std::shared_ptr<Parameter>;

std::string describe(const Parameter& buffer) {
  return fmt::format("{} `{}`", buffer.kind == Parameter::Kind::Output ? "output" : "input",
                     buffer.name);
}

Parameters::Parameters(Context& context)
    : context_(context), builder_(context.builder),
      importer_(
          builder_,
          [this](const Term& term, std::span<const Expr> operands) {
            const auto* call = term.as<Term::ImageCall>();
            return call ? read_element(buffer(call->buffer), operands) : resolve(term);
          },
          context.options.strict_float) {}

Expr Parameters::coordinate(const pipeline::TermPtr& term) {
  return term ? importer_.coordinate(term) : Expr();
}

Expr Parameters::value(const pipeline::TermPtr& term) {
  return term ? importer_.value(term) : Expr();
}

Expr Parameters::resolve(const Term& term) {
  if (const auto* use = term.as<Term::ParameterValue>()) {
    if (use->parameter->kind == Parameter::Kind::Scalar) return scalar(use->parameter).value;
    return builder_.variable(buffer(use->parameter).descriptor.fields);
  }
  if (const auto* use = term.as<Term::BufferField>()) {
    const Axis& axis = buffer(use->buffer).shape[use->dimension];
    switch (use->field) {
    case Term::BufferField::Field::Min: return axis.min;
    case Term::BufferField::Field::Extent: return axis.extent;
    case Term::BufferField::Field::Stride: return axis.stride;
    }
  }
  if (const auto* query = term.as<Term::TargetQuery>()) {
    const ir::Type type = term.type.is_bool() ? term.type : types::exact;
    return builder_.literal(type, context_.options.ask_target(*query));
  }
  if (term.as<Term::UserContext>()) return builder_.variable(context_.module.context);
  ir::fail({.message = "a bound, a factor or a condition of the schedule uses a Var, a Func or an "
                       "image, where only Params and the sizes of buffers are allowed"});
}

Parameters::Scalar& Parameters::scalar(const ParameterPtr& parameter) {
  const auto [position, is_new] = positions_.try_emplace(parameter.get(), scalars_.size());
  if (!is_new) return scalars_[position->second];

  ir::Arena& arena = builder_.arena();
  const Symbol* const argument = arena.declare(Symbol{parameter->name, parameter->type});
  const Expr given = builder_.variable(argument);
  Scalar& made = scalars_.emplace_back(parameter, argument, given);
  const ir::Type type = parameter->type == types::i32 ? types::exact : parameter->type;
  made.value = builder_.cast(type, given);

  // The range is checked on the argument and then carried by a new symbol, so that it cannot
  // erase its own check.
  ir::Facts facts;
  if (const Expr min = value(parameter->min)) {
    check(builder_, unpacking_, builder_.le(builder_.cast(given.type(), min), given),
          halide_error_code_param_too_small, parameter->location,
          {fmt::format("`{}` is ", parameter->name), given, ", but must be at least ", min});
    facts.min = min.facts().min;
  }
  if (const Expr max = value(parameter->max)) {
    check(builder_, unpacking_, builder_.le(given, builder_.cast(given.type(), max)),
          halide_error_code_param_too_large, parameter->location,
          {fmt::format("`{}` is ", parameter->name), given, ", but must be at most ", max});
    facts.max = max.facts().max;
  }
  if (!type.is_integer()) return made;
  if (facts.min > facts.max) facts = {};
  const Symbol* const checked =
      arena.declare(Symbol{parameter->name + ".value", type, Symbol::Role::Value, facts});
  unpacking_.emplace_back(ir::Let{checked, made.value});
  made.value = builder_.variable(checked);
  return made;
}

ExternalBuffer& Parameters::buffer(const ParameterPtr& parameter) {
  const auto [position, is_new] = positions_.try_emplace(parameter.get(), buffers_.size());
  if (!is_new) return buffers_[position->second];

  ExternalBuffer& made = buffers_.emplace_back(parameter);
  const std::string what = describe(*parameter);
  const Symbol* const fields = declare_buffer(builder_, parameter->name + ".buffer", types::u64);
  check(builder_, unpacking_,
        builder_.make(Op::Ne, {builder_.variable(fields), null_handle(builder_)}),
        halide_error_code_buffer_argument_is_null, parameter->location, {what + " is missing"});
  made.descriptor = Descriptor::open(builder_, unpacking_, fields);

  const int count = static_cast<int>(parameter->dimensions.size());
  const Expr dimensions = made.descriptor.dimensions(builder_);
  check(builder_, unpacking_, builder_.eq(dimensions, builder_.literal(types::i32, count)),
        halide_error_code_bad_dimensions, parameter->location,
        {fmt::format("{} needs {} dimensions, but its buffer has ", what, count), dimensions});
  made.shape = made.given = made.descriptor.read_shape(builder_, unpacking_, count);

  const bool is_output = parameter->kind == Parameter::Kind::Output;
  made.host = builder_.arena().declare(
      Symbol{.name = parameter->name,
             .type = pipeline::working_type(parameter->type, context_.options.strict_float),
             .role = is_output ? Symbol::Role::Buffer : Symbol::Role::ReadOnlyBuffer,
             .facts = {.modulus = std::max(parameter->host_alignment, 1)}});
  unpacking_.emplace_back(ir::Let{made.host, made.descriptor.host(builder_)});
  constrain(made);
  return made;
}

/// An element that is needed before the loops are. The buffer has not been checked by then, and in
/// a bounds query it has no elements, so that gives 0.
Expr Parameters::read_element(const ExternalBuffer& image, std::span<const Expr> point) {
  const Parameter& parameter = *image.parameter;
  Expr is_held = builder_.eq(image.descriptor.type(builder_), type_word(builder_, parameter.type));
  Expr index = builder_.coordinate(0);
  for (size_t d = 0; d < point.size(); ++d) {
    const Axis& axis = image.given[d];
    const Expr offset = builder_.sub(point[d], axis.min);
    is_held = builder_.both(
        is_held, builder_.both(builder_.le(axis.min, point[d]), builder_.lt(offset, axis.extent)));
    index = builder_.add(index, builder_.mul(offset, axis.stride));
  }
  const Expr is_query = builder_.eq(builder_.variable(image.host), null_handle(builder_));
  check(builder_, unpacking_, builder_.either(is_query, is_held),
        halide_error_code_access_out_of_bounds, parameter.location,
        {describe(parameter) + " lacks the element that an RDom or a specialization reads"});

  // The image's own symbol takes coordinates, and not an index.
  const ir::Type type = image.host->type;
  const Symbol* const elements = builder_.arena().declare(Symbol{
      .name = parameter.name + ".elements", .type = type, .role = Symbol::Role::ReadOnlyBuffer});
  unpacking_.emplace_back(ir::Let{elements, builder_.variable(image.host)});
  const Expr element = builder_.make(
      Op::If, {is_query, builder_.literal(type, 0), load(builder_, type, elements, index)});
  return add_let(builder_, unpacking_, parameter.name + ".element", element);
}

/// A constraint may use the fields of its own buffer. It sees the constraints that are literals or
/// come before it, and otherwise what the caller gave. The checks make those equal.
void Parameters::constrain(ExternalBuffer& buffer) {
  const auto& constraints = buffer.parameter->dimensions;
  for (const bool literals : {true, false}) {
    for (size_t d = 0; d < constraints.size(); ++d) {
      const auto apply = [&](Expr& field, const pipeline::TermPtr& term) {
        if (term && (term->as<Term::Literal>() != nullptr) == literals) field = coordinate(term);
      };
      apply(buffer.shape[d].min, constraints[d].min);
      apply(buffer.shape[d].extent, constraints[d].extent);
      apply(buffer.shape[d].stride, constraints[d].stride);
    }
  }
}

Argument Parameters::argument_for(const ParameterPtr& parameter) {
  if (parameter->kind != Parameter::Kind::Scalar) {
    return {parameter, buffer(parameter).descriptor.fields};
  }
  return {parameter, scalar(parameter).argument};
}

void Parameters::list_arguments() {
  Module& module = context_.module;
  std::vector<ParameterPtr> outputs;
  for (const auto& function : context_.program.outputs) {
    outputs.insert(outputs.end(), function->output_buffers.begin(), function->output_buffers.end());
  }
  const auto& listed = context_.options.inputs;
  if (listed) {
    for (const ParameterPtr& input : *listed) module.arguments.push_back(argument_for(input));
  }

  const auto holds = [](const std::vector<ParameterPtr>& list, const ParameterPtr& parameter) {
    return std::find(list.begin(), list.end(), parameter) != list.end();
  };
  const auto account_for = [&](const ParameterPtr& used) {
    if (holds(outputs, used) || (listed && holds(*listed, used))) return;
    if (used->kind == Parameter::Kind::Output) {
      ir::fail({used->location,
                fmt::format("the pipeline uses the output buffer of `{}`, which is not one of its "
                            "outputs",
                            used->name)});
    }
    if (listed && used->kind != Parameter::Kind::Buffer) {
      ir::fail({.location = used->location,
                .message = fmt::format("the pipeline uses `{}`, which is not among its arguments",
                                       used->name),
                .help = "add it to the list, or get the list from `infer_arguments()`"});
    }
    (listed ? module.constants : module.arguments).push_back(argument_for(used));
  };
  for (const ExternalBuffer& used : buffers_) account_for(used.parameter);
  for (const Scalar& used : scalars_) account_for(used.parameter);
  for (const ParameterPtr& output : outputs) module.arguments.push_back(argument_for(output));
}

Block Parameters::finish() {
  list_arguments();
  return std::move(unpacking_);
}

} // namespace sylvite::lowering
