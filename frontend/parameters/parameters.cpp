#include "frontend/parameters/parameters.h"

#include "frontend/parameters/buffer_parameter.h"
#include "frontend/terms.h"
#include "ir/pipeline/ownership.h"

namespace sylvite::frontend {

Argument argument_for(const std::shared_ptr<Parameter>& parameter) {
  ArgumentEstimates estimates;
  estimates.scalar_min = constraint_of(parameter, parameter->min);
  estimates.scalar_max = constraint_of(parameter, parameter->max);
  estimates.scalar_estimate = constraint_of(parameter, parameter->estimate);
  for (const Parameter::Dimension& dimension : parameter->dimensions) {
    estimates.buffer_estimates.emplace_back(constraint_of(parameter, dimension.estimate.min),
                                            constraint_of(parameter, dimension.estimate.extent));
  }
  const Argument::Kind kind = parameter->kind == Parameter::Kind::Scalar   ? Argument::InputScalar
                              : parameter->kind == Parameter::Kind::Output ? Argument::OutputBuffer
                                                                           : Argument::InputBuffer;
  const auto dimensions = static_cast<int>(parameter->dimensions.size());
  return Access::referring_to(
      parameter,
      Argument(parameter->name, kind, public_type(parameter->type), dimensions, estimates));
}

void bind(Parameter& image, const Buffer<>& buffer) {
  image.bound = buffer.defined() ? buffer.shared_raw_buffer() : nullptr;
  image.bound_contents = buffer.contents();
}

Expr constraint_of(const std::shared_ptr<Parameter>& parameter, const TermPtr& constraint) {
  return Access::expr(constraint ? pipeline::lend(constraint, parameter) : nullptr);
}

} // namespace sylvite::frontend

namespace sylvite {

Argument Argument::of_buffer(const Buffer<>& buffer, SourceLocation site) {
  return frontend::argument_for(frontend::parameter_for(buffer, site));
}

} // namespace sylvite
