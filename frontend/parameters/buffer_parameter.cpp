#include "frontend/parameters/buffer_parameter.h"

#include "frontend/arguments.h"
#include "frontend/terms.h"
#include "ir/pipeline/ownership.h"

#include <mutex>

namespace sylvite::frontend {

std::shared_ptr<Parameter> parameter_for(const Buffer<>& buffer, SourceLocation site) {
  if (!buffer.defined()) {
    refuse(site, "a pipeline cannot read an undefined Buffer",
           "construct it with its extents first, or use an ImageParam and set it later");
  }
  // Threads may define their own pipelines on one Buffer.
  static std::mutex slots;
  const std::lock_guard lock(slots);
  std::weak_ptr<void>& slot = buffer.contents()->parameter;
  auto parameter = std::static_pointer_cast<Parameter>(slot.lock());
  if (!parameter || std::ssize(parameter->dimensions) != buffer.dimensions()) {
    slot = parameter = make_parameter(Parameter{.name = buffer.name(),
                                                .kind = Parameter::Kind::Buffer,
                                                .type = ir_type(buffer.type(), site),
                                                .location = site,
                                                .bound = buffer.shared_raw_buffer()});
    parameter->dimensions.resize(buffer.dimensions());
    refresh_shape(*parameter);
  }
  return parameter;
}

void refresh_shape(Parameter& buffer) {
  const auto update = [&](TermPtr& constraint, int value) {
    if (as_integer(constraint) == value) return;
    constraint = coordinate_literal(value);
    ++buffer.revision;
  };
  // The pipeline itself reports a change in the number of dimensions.
  if (buffer.bound->dimensions != std::ssize(buffer.dimensions)) return;
  for (const halide_dimension_t* actual = buffer.bound->dim; auto& dimension : buffer.dimensions) {
    update(dimension.min, actual->min);
    update(dimension.extent, actual->extent);
    update(dimension.stride, actual->stride);
    ++actual;
  }
}

} // namespace sylvite::frontend

namespace sylvite {

using namespace frontend;

Expr Internal::call_buffer(const Buffer<>& buffer, const std::vector<Expr>& args,
                           SourceLocation where) {
  const auto parameter = parameter_for(buffer, where);
  return node(Term::ImageCall{parameter}, buffer.type(),
              call_coordinates(buffer.name(), buffer.dimensions(), args, where), where);
}

std::shared_ptr<void> ExternFuncArgument::parameter_of(const Buffer<>& buffer,
                                                       SourceLocation site) {
  return parameter_for(buffer, site);
}

} // namespace sylvite
