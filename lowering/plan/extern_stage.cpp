#include "lowering/plan/extern_stage.h"

#include "ir/pipeline/call_graph.h"
#include "lowering/mangling.h"
#include "lowering/stages/parameters.h"
#include "lowering/statements.h"

#include <fmt/core.h>

#include <array>

namespace sylvite::lowering {
namespace {

/// Makes the descriptor of one component of an input or of the output.
using Describe = std::function<const Symbol*(const Source& source, size_t component)>;

/// The one handle that is known to be more than a `void*` is the address of a buffer.
TypeCode code_of(const pipeline::Term& scalar) {
  const auto* use = scalar.as<pipeline::Term::ParameterValue>();
  const bool is_buffer = use && use->parameter->kind != pipeline::Parameter::Kind::Scalar;
  return is_buffer ? buffer_code : lowering::code_of(scalar.type);
}

void add_call(Context& context, Block& block, const Stage& stage, const Describe& describe,
              std::string_view purpose) {
  Builder& builder = context.builder;
  const pipeline::Function& function = *stage.func->function;
  const pipeline::ExternDefinition& external = function.external.value();
  std::vector<Expr> operands;
  std::vector<TypeCode> codes;
  const auto pass = [&](const Source& source) {
    for (size_t i = 0; i < source.buffers.size(); ++i) {
      operands.push_back(builder.variable(describe(source, i)));
      codes.push_back(buffer_code);
    }
  };
  for (const pipeline::ExternDefinition::Argument& argument : external.arguments) {
    if (const auto* term = std::get_if<pipeline::TermPtr>(&argument)) {
      operands.push_back(context.parameters->value(*term));
      codes.push_back(code_of(**term));
    } else if (const auto* input = std::get_if<std::shared_ptr<pipeline::Function>>(&argument)) {
      pass(*context.graph->by_function.at(&pipeline::resolve_call(function, **input)));
    } else {
      const auto& image = std::get<std::shared_ptr<pipeline::Parameter>>(argument);
      pass(*context.graph->by_parameter.at(image.get()));
    }
  }
  pass(*stage.func);
  const std::string message = ir::to_string(
      ir::Diagnostic{function.location, fmt::format("`{}`, called {} `{}`, returned ",
                                                    external.name, purpose, function.name)});
  const bool is_mangled = external.is_mangled.value_or(context.options.mangles_names);
  const std::string symbol = is_mangled ? mangled(external.name, codes) : external.name;
  check_status(builder, block, call(builder, symbol, operands), {builder.arena().string(message)});
}

/// A descriptor of part of a Func's storage. An empty box stands for all of it.
const Symbol* describe_part(Builder& builder, Block& block, const Storage& storage,
                            size_t component, const Box& part) {
  const Symbol* const buffer = storage.buffers[component];
  const Layout layout = layout_of(storage, component);
  Shape shape = layout.shape;
  std::vector<Expr> corner;
  for (size_t d = 0; d < part.size(); ++d) {
    corner.push_back(part[d].min);
    shape[d] = {part[d].min, extent_of(builder, part[d]), shape[d].stride};
    const Expr fold = layout.folds.empty() ? Expr() : layout.folds[d];
    if (!fold) continue;
    check(builder, block,
          builder.le(builder.add(builder.mod(part[d].min, fold), shape[d].extent), fold),
          halide_error_code_bad_extern_fold, storage.func.schedule().dimensions[d].storage_location,
          {fmt::format("an extern stage needs `{}` of `{}` over [", storage.func.function->args[d],
                       storage.func.name),
           part[d].min, ", ", part[d].max, "], which wraps round its fold of ", fold});
  }
  const Expr byte =
      builder.mul(index_of(builder, layout, corner), builder.coordinate(buffer->type.bytes()));
  return Descriptor::create(builder, block, buffer->name, buffer->type,
                            address_of(builder, buffer, byte), shape)
      .fields;
}

} // namespace

std::map<const Source*, Box> query_extern(Context& context, const Stage& stage, Site& site,
                                          const Box& region) {
  Builder& builder = context.builder;
  std::vector<std::pair<const Source*, Descriptor>> questions;
  const auto describe = [&](const Source& source, size_t component) {
    const Expr zero = builder.coordinate(0);
    Shape shape(source.dimensions, {zero, zero, zero});
    if (&source == stage.func) {
      shape = dense_shape(builder, region);
    } else if (!source.externals.empty()) {
      shape = source.externals[component]->shape;
    }
    const Symbol* const buffer = source.buffers[component];
    const Descriptor made = Descriptor::create(builder, site.bindings, buffer->name + ".query",
                                               buffer->type, null_handle(builder), shape);
    questions.emplace_back(&source, made);
    return made.fields;
  };
  add_call(context, site.bindings, stage, describe, "for the bounds of");

  std::map<const Source*, Box> answers;
  for (const auto& [source, descriptor] : questions) {
    const Shape shape =
        descriptor.read_shape(builder, site.bindings, source->dimensions, site.depth);
    const auto [answer, is_new] = answers.try_emplace(source, shape.size());
    const auto named = [&](Expr end) {
      return add_let(builder, site.bindings, source->name + ".answer", end, site.depth);
    };
    for (size_t d = 0; d < shape.size(); ++d) {
      Interval range = interval_from(builder, shape[d].min, shape[d].extent);
      if (!is_new) range = ir::hull(builder, answer->second[d], range);
      answer->second[d] = {named(range.min),
                           named(builder.max(range.max, builder.add(range.min, -1)))};
    }
  }
  return answers;
}

Block call_extern(Context& context, const Nest& nest) {
  Builder& builder = context.builder;
  const Box region = nest.loops.intervals(nest.loops.loop_count() - 1, Points::Written);
  Block block;
  const auto describe = [&](const Source& source, size_t component) {
    if (&source == nest.stage.func) {
      return describe_part(builder, block, *nest.instance.storage, component, region);
    }
    if (!source.externals.empty()) return source.externals[component]->descriptor.fields;
    const auto part = nest.folded_inputs.find(&source);
    return describe_part(builder, block, *nest.inputs.at(&source), component,
                         part == nest.folded_inputs.end() ? Box() : part->second);
  };
  add_call(context, block, nest.stage, describe, "to compute");
  Expr has_points = builder.boolean(true);
  for (const Interval& range : region)
    has_points = builder.both(has_points, builder.le(range.min, range.max));
  return guarded(has_points, std::move(block));
}

Block save_for_debugging(Context& context, const Instance& instance) {
  const std::string& path = instance.func.schedule().debug_file;
  if (path.empty()) return {};
  Builder& builder = context.builder;
  Block block;
  const std::array operands{
      builder.variable(context.module.context), builder.arena().string(path),
      builder.variable(describe_part(builder, block, *instance.storage, 0, instance.region))};
  check_status(builder, block, call(builder, debug_file_function, operands));
  return block;
}

} // namespace sylvite::lowering
