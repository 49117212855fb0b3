// The buffer inputs and outputs of param.h.
#include "frontend/definition.h"
#include "frontend/parameters/parameters.h"
#include "frontend/terms.h"
#include "frontend/uses.h"
#include "ir/pipeline/ownership.h"

#include <sylvite/operators.h>

#include <bit>

namespace sylvite {

using namespace frontend;
using Internal::Dimension;

namespace {

using Field = Term::BufferField::Field;
using ParameterPtr = std::shared_ptr<Parameter>;

ParameterPtr defined_parameter(const OutputImageParam& image, SourceLocation site) {
  if (image.defined()) return Access::parameter(image);
  refuse(site, "the ImageParam is not defined", "construct it, as in `ImageParam(UInt(8), 2)`");
}

Dimension dimension_of(const ParameterPtr& buffer, int index, SourceLocation site) {
  if (index < 0 || index >= std::ssize(buffer->dimensions)) {
    refuse(site, format("`{}` has {}, so none at index {}", buffer->name,
                        count_of(buffer->dimensions.size(), "dimension"), index));
  }
  return Access::dimension(buffer, index);
}

Expr field_of(const Dimension& handle, Field field, int index) {
  return node(Term::BufferField{Access::parameter(handle), field, index}, Int(32), {}, {});
}

TermPtr adopt(Parameter& buffer, const Expr& value, SourceLocation site) {
  const std::string role = format("a constraint on the shape of `{}`", buffer.name);
  return adopt_constraint(buffer, optional_coordinate(value, role, site));
}

Dimension constrain(const Dimension& handle, int index, TermPtr Parameter::Dimension::* field,
                    const Expr& value, SourceLocation site) {
  Parameter& buffer = *Access::parameter(handle);
  buffer.dimensions[index].*field = adopt(buffer, value, site);
  ++buffer.revision;
  return handle;
}

} // namespace

Expr Dimension::min() const {
  return field_of(*this, Field::Min, index_);
}

Expr Dimension::max() const {
  return min() + extent() - 1;
}

Expr Dimension::extent() const {
  return field_of(*this, Field::Extent, index_);
}

Expr Dimension::stride() const {
  return field_of(*this, Field::Stride, index_);
}

Dimension Dimension::set_min(const Expr& min, CallSite site) {
  return constrain(*this, index_, &Parameter::Dimension::min, min, site);
}

Dimension Dimension::set_extent(const Expr& extent, CallSite site) {
  return constrain(*this, index_, &Parameter::Dimension::extent, extent, site);
}

Dimension Dimension::set_bounds(const Expr& min, const Expr& extent, CallSite site) {
  return set_min(min, site).set_extent(extent, site);
}

Dimension Dimension::set_stride(const Expr& stride, CallSite site) {
  return constrain(*this, index_, &Parameter::Dimension::stride, stride, site);
}

Dimension Dimension::set_estimate(const Expr& min, const Expr& extent, CallSite site) {
  Parameter& buffer = *Access::parameter(*this);
  buffer.dimensions[index_].estimate = {adopt(buffer, min, site), adopt(buffer, extent, site)};
  return *this;
}

Expr Dimension::min_estimate() const {
  const ParameterPtr buffer = Access::parameter(*this);
  return constraint_of(buffer, buffer->dimensions[index_].estimate.min);
}

Expr Dimension::extent_estimate() const {
  const ParameterPtr buffer = Access::parameter(*this);
  return constraint_of(buffer, buffer->dimensions[index_].estimate.extent);
}

Dimension Dimension::dim(int index, CallSite site) const {
  return dimension_of(Access::parameter(*this), index, site);
}

const std::string& OutputImageParam::name(CallSite site) const {
  return defined_parameter(*this, site)->name;
}

Type OutputImageParam::type(CallSite site) const {
  return public_type(defined_parameter(*this, site)->type);
}

int OutputImageParam::dimensions(CallSite site) const {
  return static_cast<int>(defined_parameter(*this, site)->dimensions.size());
}

Dimension OutputImageParam::dim(int index, CallSite site) const {
  return dimension_of(defined_parameter(*this, site), index, site);
}

int OutputImageParam::host_alignment(CallSite site) const {
  return std::max(defined_parameter(*this, site)->host_alignment, type().bytes());
}

OutputImageParam& OutputImageParam::set_host_alignment(int bytes, CallSite site) {
  Parameter& buffer = *defined_parameter(*this, site);
  if (bytes <= 0 || !std::has_single_bit(static_cast<unsigned>(bytes))) {
    refuse(site, format("the alignment of `{}` is {}", buffer.name, bytes), "use a power of two");
  }
  buffer.host_alignment = bytes;
  ++buffer.revision;
  return *this;
}

OutputImageParam& OutputImageParam::set_estimates(const Region& estimates, CallSite site) {
  if (std::ssize(estimates) != dimensions(site)) {
    refuse(site, format("`{}` has {}, but is given {}", name(), count_of(dimensions(), "dimension"),
                        count_of(estimates.size(), "estimate")));
  }
  for (int d = 0; const Range& range : estimates)
    dim(d++).set_estimate(range.min, range.extent, site);
  return *this;
}

OutputImageParam& OutputImageParam::store_in(MemoryType memory, CallSite site) {
  if (memory == MemoryType::Auto || memory == MemoryType::Heap) return *this;
  refuse(site, format("that kind of memory is not supported for `{}`", name(site)));
}

OutputImageParam::operator Argument() const {
  return argument_for(defined_parameter(*this, {}));
}

ExternFuncArgument::ExternFuncArgument(const OutputImageParam& image)
    : parameter_(defined_parameter(image, {})) {}

ImageParam::ImageParam(Type type, int dimensions, const std::string& name, CallSite site) {
  const std::string image_name = name.empty() ? unique_name("p") : name;
  const auto function = make_function(image_name + "_im", site);
  declare(*function, {ir_type(type, site)}, dimension_count(dimensions, site));
  const ParameterPtr image = make_parameter(Parameter{.name = image_name,
                                                      .kind = Parameter::Kind::Image,
                                                      .type = function->types[0],
                                                      .location = site});
  image->dimensions = function->output_buffers[0]->dimensions;

  std::vector<TermPtr> args;
  for (const std::string& arg : function->args) args.push_back(variable_named(arg));
  define(function, args, {make_term(Term::ImageCall{image}, image->type, args)}, site);
  freeze(*function);
  parameter_ = image;
  function_ = function;
}

void ImageParam::set(const Buffer<>& buffer, CallSite site) {
  Parameter& image = *defined_parameter(*this, site);
  if (buffer.defined() && buffer.type() != type()) {
    refuse(site, format("cannot set `{}`, of type {}, to a buffer of type {}", image.name,
                        to_string(type()), to_string(buffer.type())));
  }
  frontend::bind(image, buffer);
}

Buffer<> ImageParam::get(CallSite site) const {
  return Buffer<>::sharing(std::static_pointer_cast<Internal::BufferContents>(
      defined_parameter(*this, site)->bound_contents));
}

Expr ImageParam::operator()(const std::vector<Expr>& args, CallSite site) const {
  return func(site)(args, site);
}

Expr ImageParam::operator()(const std::vector<Var>& args, CallSite site) const {
  return func(site)(args, site);
}

void ImageParam::trace_loads(CallSite site) {
  Parameter& image = *defined_parameter(*this, site);
  image.trace_loads = true;
  ++image.revision;
}

ImageParam& ImageParam::add_trace_tag(const std::string& tag, CallSite site) {
  func(site).add_trace_tag(tag);
  return *this;
}

Func ImageParam::func(SourceLocation site) const {
  defined_parameter(*this, site);
  return Access::func(std::static_pointer_cast<Function>(function_));
}

} // namespace sylvite
