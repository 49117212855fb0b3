#include "frontend/tuner/analysis/estimates.h"

#include "frontend/errors.h"
#include "frontend/expressions/target_queries.h"

#include <algorithm>

namespace sylvite::tuner {
namespace {

using Field = Term::BufferField::Field;

template <typename Dimension>
const auto& pick(const Dimension& dimension, Field field) {
  return field == Field::Min ? dimension.min : dimension.extent;
}

} // namespace

Estimates::Estimates(const pipeline::Program& program, const Reach& reach, const Target& target,
                     SourceLocation site)
    : target_(target) {
  for (const auto& output : program.outputs) {
    for (const auto& buffer : output->output_buffers) outputs_[buffer.get()] = output.get();
  }
  std::vector<std::string> missing;
  for (const auto& parameter : reach.parameters()) {
    if (parameter->kind == Parameter::Kind::Scalar) {
      const std::optional<ir::Scalar> value = find_value(*parameter);
      if (!value) missing.push_back(format("the Param `{}` has none", parameter->name));
      values_[parameter.get()] = value.value_or(ir::Scalar{parameter->type});
      continue;
    }
    const auto output = outputs_.find(parameter.get());
    const bool is_output = output != outputs_.end();
    std::vector<std::string> names;
    for (const int d : add_buffer(*parameter)) {
      names.push_back(is_output ? output->second->args[d] : format("dim({})", d));
    }
    if (names.empty()) continue;
    const std::string note =
        format("the {} `{}` has none for {}", is_output ? "output" : "input",
               is_output ? output->second->name : parameter->name, quote_all(names));
    if (std::ranges::count(missing, note) == 0) missing.push_back(note);
  }
  if (missing.empty()) return;
  ir::fail({site, "cannot schedule the pipeline: estimates are missing", missing,
            "call `set_estimates({{0, width}, {0, height}})` on an output or an input, and "
            "`set_estimate(value)` on a Param"});
}

std::optional<ir::Scalar> Estimates::value_of(const Term& leaf) const {
  if (const auto* literal = leaf.as<Term::Literal>()) return literal->value;
  if (const auto* query = leaf.as<Term::TargetQuery>()) {
    return ir::Scalar::of(leaf.type, answer(*query, target_));
  }
  if (const auto* scalar = leaf.as<Term::ParameterValue>()) {
    const auto found = values_.find(scalar->parameter.get());
    if (found != values_.end()) return found->second;
  }
  if (const auto* part = leaf.as<Term::BufferField>()) {
    const halide_dimension_t& dimension = shape_of(*part->buffer)[part->dimension];
    return ir::Scalar::of(leaf.type, part->field == Field::Stride ? dimension.stride
                                                                  : pick(dimension, part->field));
  }
  return std::nullopt;
}

std::optional<ir::Scalar> Estimates::evaluate(const TermPtr& term) {
  if (!term) return std::nullopt;
  if (const auto* scalar = term->as<Term::ParameterValue>()) return find_value(*scalar->parameter);
  if (const auto* part = term->as<Term::BufferField>()) {
    const std::optional<int> value = find_field(*part->buffer, part->dimension, part->field);
    return value ? std::optional(ir::Scalar::of(term->type, *value)) : std::nullopt;
  }
  const auto* operation = term->as<Term::Operation>();
  if (!operation) return value_of(*term);
  std::vector<ir::Scalar> operands;
  for (const TermPtr& operand : term->operands) {
    const std::optional<ir::Scalar> value = evaluate(operand);
    if (!value) return std::nullopt;
    operands.push_back(*value);
  }
  if (ir::info(operation->op).category == ir::Category::Effect) return std::nullopt;
  return ir::apply(operation->op, term->type, operands);
}

std::optional<int> Estimates::coordinate(const TermPtr& term) {
  if (!open_.insert(term.get()).second) return std::nullopt;
  const std::optional<ir::Scalar> value = evaluate(term);
  open_.erase(term.get());
  return value ? std::optional(static_cast<int>(value->integer)) : std::nullopt;
}

std::optional<ir::Scalar> Estimates::find_value(const Parameter& scalar) {
  if (scalar.type.is_handle()) return scalar.value.value_or(ir::Scalar{scalar.type});
  if (!scalar.estimate || !open_.insert(scalar.estimate.get()).second) return scalar.value;
  const std::optional<ir::Scalar> value = evaluate(scalar.estimate);
  open_.erase(scalar.estimate.get());
  return value ? ir::apply(ir::Op::Cast, scalar.type, {&*value, 1}) : scalar.value;
}

std::optional<int> Estimates::find_field(const Parameter& buffer, int dimension, Field field) {
  const Parameter::Dimension& given = buffer.dimensions[dimension];
  if (field == Field::Stride) {
    const std::optional<int> stride = coordinate(given.stride);
    return stride ? stride : free_stride(buffer, dimension);
  }
  std::vector<TermPtr> sources{pick(given, field), pick(given.estimate, field)};
  if (const auto output = outputs_.find(&buffer); output != outputs_.end()) {
    sources.insert(sources.begin(), pick(output->second->schedule.dimensions[dimension], field));
  }
  for (const TermPtr& source : sources) {
    if (const std::optional<int> value = coordinate(source)) return value;
  }
  if (buffer.bound) return pick(buffer.bound->dim[dimension], field);
  return std::nullopt;
}

/// It steps over the dimensions before it, and over any later one that is interleaved with those.
int Estimates::free_stride(const Parameter& buffer, int dimension) {
  if (buffer.kind == Parameter::Kind::Buffer) return buffer.bound->dim[dimension].stride;
  int64_t next = 1;
  for (int d = 0; d < std::ssize(buffer.dimensions); ++d) {
    if (d == dimension) continue;
    const std::optional<int> stride = d < dimension ? find_field(buffer, d, Field::Stride)
                                                    : coordinate(buffer.dimensions[d].stride);
    if (!stride || (d > dimension && *stride > next)) continue;
    next = std::max(next, int64_t{*stride} * find_field(buffer, d, Field::Extent).value_or(1));
  }
  return static_cast<int>(std::min<int64_t>(next, INT32_MAX));
}

std::vector<int> Estimates::add_buffer(const Parameter& buffer) {
  std::vector<int> missing;
  Shape& shape = shapes_[&buffer];
  for (int d = 0; d < std::ssize(buffer.dimensions); ++d) {
    const std::optional<int> min = find_field(buffer, d, Field::Min);
    const std::optional<int> extent = find_field(buffer, d, Field::Extent);
    if (!extent) missing.push_back(d);
    shape.emplace_back(min.value_or(0), std::max(extent.value_or(1), 0),
                       find_field(buffer, d, Field::Stride).value_or(1));
  }
  return missing;
}

} // namespace sylvite::tuner
