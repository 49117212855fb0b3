// The Parameter of parameter.h.
#include "frontend/errors.h"
#include "frontend/parameters/parameters.h"
#include "frontend/terms.h"

#include <sylvite/parameter.h>

namespace sylvite {

using frontend::Access;
using frontend::format;
using frontend::refuse;
using Internal::AnyParameter;

namespace {

std::shared_ptr<pipeline::Parameter> defined_parameter(const AnyParameter& handle,
                                                       SourceLocation site) {
  if (!handle.defined()) refuse(site, "the Parameter is not defined");
  return Access::parameter(handle);
}

} // namespace

AnyParameter::AnyParameter(Type type, bool is_buffer, int dimensions, const std::string& name,
                           CallSite site) {
  if (!is_buffer && dimensions != 0) refuse(site, "a scalar Parameter has no dimensions");
  *this = is_buffer ? ImageParam(type, dimensions, name, site).parameter()
                    : Param<>(type, name, site).parameter();
}

AnyParameter Internal::ScalarParam::parameter() const {
  return Access::referring_to<AnyParameter>(Access::parameter(*this));
}

AnyParameter OutputImageParam::parameter() const {
  return Access::referring_to<AnyParameter>(Access::parameter(*this));
}

const std::string& AnyParameter::name(CallSite site) const {
  return defined_parameter(*this, site)->name;
}

Type AnyParameter::type(CallSite site) const {
  return frontend::public_type(defined_parameter(*this, site)->type);
}

int AnyParameter::dimensions(CallSite site) const {
  return static_cast<int>(defined_parameter(*this, site)->dimensions.size());
}

bool AnyParameter::is_buffer(CallSite site) const {
  return defined_parameter(*this, site)->kind != pipeline::Parameter::Kind::Scalar;
}

void AnyParameter::set_buffer(const Buffer<>& buffer, CallSite site) {
  Access::referring_to<ImageParam>(Access::parameter(as_image(site))).set(buffer, site);
}

Buffer<> AnyParameter::buffer(CallSite site) const {
  return Access::referring_to<ImageParam>(Access::parameter(as_image(site))).get(site);
}

bool AnyParameter::has_scalar_value(CallSite site) const {
  return defined_parameter(*this, site)->value.has_value();
}

Param<> AnyParameter::as_param(CallSite site) const {
  if (is_buffer(site)) refuse(site, format("the Parameter `{}` is a buffer, not a scalar", name()));
  return Access::referring_to(Access::parameter(*this), Param<>(type(), name(), site));
}

OutputImageParam AnyParameter::as_image(CallSite site) const {
  if (!is_buffer(site))
    refuse(site, format("the Parameter `{}` is a scalar, not a buffer", name()));
  return Access::referring_to<OutputImageParam>(Access::parameter(*this));
}

ExternFuncArgument::ExternFuncArgument(const AnyParameter& image)
    : ExternFuncArgument(image.as_image(SourceLocation{})) {}

AnyParameter::operator Argument() const {
  return frontend::argument_for(defined_parameter(*this, {}));
}

} // namespace sylvite
