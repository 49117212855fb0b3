// The scalar inputs of param.h.
#include "frontend/expressions/coercion.h"
#include "frontend/parameters/parameters.h"
#include "frontend/uses.h"
#include "ir/pipeline/ownership.h"

#include <sylvite/operators.h>

#include <cstring>

namespace sylvite {

using namespace frontend;
using Internal::ScalarParam;

namespace {

/// The value with the parameter's type, to be kept by the parameter.
TermPtr adopt_value(Parameter& parameter, const Expr& value, SourceLocation site) {
  if (!value.defined()) return nullptr;
  require_uniform(Access::term(value), format("a limit of `{}`", parameter.name), site);
  const Expr converted = Internal::cast_to(public_type(parameter.type), Expr(value, site));
  return adopt_constraint(parameter, Access::term(converted));
}

} // namespace

ScalarParam::ScalarParam(Type type, const std::string& name, SourceLocation site)
    : parameter_(make_parameter(Parameter{.name = name.empty() ? unique_name("p") : name,
                                          .type = ir_type(type, site),
                                          .location = site})) {}

const std::string& ScalarParam::name() const {
  return Access::parameter(*this)->name;
}

Type ScalarParam::type() const {
  return public_type(Access::parameter(*this)->type);
}

void ScalarParam::require_type(Type expected, SourceLocation site) const {
  if (type() == expected) return;
  refuse(site, format("the Param `{}` has type {}, not {}", name(), to_string(type()),
                      to_string(expected)));
}

void ScalarParam::set_range(const Expr& min, const Expr& max, CallSite site) {
  set_min_value(min, site);
  set_max_value(max, site);
}

void ScalarParam::set_min_value(const Expr& min, CallSite site) {
  Parameter& parameter = *Access::parameter(*this);
  parameter.min = adopt_value(parameter, min, site);
  ++parameter.revision;
}

void ScalarParam::set_max_value(const Expr& max, CallSite site) {
  Parameter& parameter = *Access::parameter(*this);
  parameter.max = adopt_value(parameter, max, site);
  ++parameter.revision;
}

void ScalarParam::estimate(const Expr& value, SourceLocation site) {
  Parameter& parameter = *Access::parameter(*this);
  parameter.estimate = adopt_value(parameter, value, site);
}

Expr ScalarParam::min_value() const {
  return constraint_of(Access::parameter(*this), Access::parameter(*this)->min);
}

Expr ScalarParam::max_value() const {
  return constraint_of(Access::parameter(*this), Access::parameter(*this)->max);
}

void ScalarParam::write(Type type, const void* value, SourceLocation site) {
  Parameter& parameter = *Access::parameter(*this);
  uint64_t bits = 0;
  std::memcpy(&bits, value, type.bytes());
  const ir::Scalar given = ir::Scalar::of_bits(ir_type(type, site), bits);
  if (!parameter.type.is_floating() &&
      converted(converted(given, parameter.type), given.type) != given) {
    refuse(site, format("the value {} does not fit `{}`, which has type {}", ir::to_string(given),
                        name(), to_string(this->type())));
  }
  parameter.value = converted(given, parameter.type);
}

void ScalarParam::read(Type expected, void* value, SourceLocation site) const {
  require_type(expected, site);
  const auto& held = Access::parameter(*this)->value;
  if (!held) refuse(site, format("the Param `{}` has no value", name()), "call its `set` first");
  const uint64_t bits = held->bits();
  std::memcpy(value, &bits, expected.bytes());
}

ScalarParam::operator Argument() const {
  return argument_for(Access::parameter(*this));
}

Expr::Expr(const ScalarParam& param, CallSite site)
    : Expr(node(Term::ParameterValue{Access::parameter(param)}, param.type(), {}, site), site) {}

} // namespace sylvite
