#include "frontend/arguments.h"
#include "frontend/definition.h"
#include "frontend/terms.h"
#include "ir/pipeline/term_walk.h"

#include <sylvite/intrinsics.h>
#include <sylvite/operators.h>

#include <algorithm>

namespace sylvite {

using namespace frontend;
using Internal::Operator;

namespace {

std::vector<TermPtr> coordinates(const CallParts& call) {
  const Function& function = *call.function;
  require_definition(function, "call", call.site);
  return call_coordinates(function.name, function.args.size(), call.args, call.site);
}

Expr component_of(const CallParts& call, int component) {
  const std::vector<TermPtr> args = coordinates(call);
  return Access::expr(make_term(Term::FuncCall{call.function, component},
                                call.function->types[component], args, call.site),
                      call.site);
}

std::vector<TermPtr> value_terms(const CallParts& call, const Tuple& values) {
  return terms_of(values.as_vector(), format("the value of `{}`", call.function->name), call.site);
}

Stage assign(const CallParts& call, const Tuple& values) {
  const Function& function = *call.function;
  const std::vector<TermPtr> terms = value_terms(call, values);
  const std::vector<TermPtr> args =
      function.definitions.empty()
          ? defining_coordinates(function.name, call.args, terms, call.site)
          : coordinates(call);
  define(call.function, args, terms, call.site);
  return Access::stage(stage_of(call.function, function.definitions.size() - 1));
}

/// Defines the Func as the operator's identity everywhere, and returns the update's arguments.
std::vector<Expr> define_identity(const CallParts& call, Operator op, const Tuple& operands) {
  const Function& function = *call.function;
  const std::vector<TermPtr> terms = value_terms(call, operands);
  const auto args = defining_coordinates(function.name, call.args, terms, call.site);
  std::vector<TermPtr> pure;
  for (const TermPtr& arg : args) {
    const auto is_same = [&](const TermPtr& other) { return other->node == arg->node; };
    const bool is_pure =
        arg->as<Term::Variable>() && std::none_of(pure.begin(), pure.end(), is_same);
    pure.push_back(is_pure ? arg : Access::term(Var()));
  }
  std::vector<TermPtr> identities;
  const auto& declared = function.types.empty() ? function.required_types : function.types;
  for (size_t i = 0; i < terms.size(); ++i) {
    const Type type = public_type(i < declared.size() ? declared[i] : terms[i]->type);
    identities.push_back(Access::term(literal(type, op == Operator::Mul || op == Operator::Div)));
  }
  define(call.function, pure, identities, call.site);
  return exprs_of(args, call.site);
}

Stage accumulate(const FuncRef& left, Operator op, const Tuple& operands) {
  const CallParts call = Access::parts(left);
  const bool is_new = call.function->definitions.empty();
  const FuncRef target =
      is_new ? Access::call(call.function, define_identity(call, op, operands), call.site) : left;
  Tuple values = target;
  if (values.size() != operands.size()) {
    refuse(call.site,
           format("`{}` has {} at each point, but this update has {}", call.function->name,
                  count_of(values.size(), "value"), operands.size()));
  }
  value_terms(call, operands);
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = Internal::apply_operator(op, Expr(values[i], call.site), operands[i]);
  }
  return assign(Access::parts(target), values);
}

} // namespace

// clang-format off
Stage FuncRef::operator=(const Expr& value) { return *this = Tuple(value); }
Stage FuncRef::operator=(const Tuple& values) { return assign(Access::parts(*this), values); }
// NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it adds a definition, and copies nothing.
Stage FuncRef::operator=(const FuncRef& values) { return *this = Tuple(values); }

Stage FuncRef::operator+=(const Expr& value) { return *this += Tuple(value); }
Stage FuncRef::operator+=(const Tuple& values) { return accumulate(*this, Operator::Add, values); }
Stage FuncRef::operator+=(const FuncRef& values) { return *this += Tuple(values); }
Stage FuncRef::operator-=(const Expr& value) { return *this -= Tuple(value); }
Stage FuncRef::operator-=(const Tuple& values) { return accumulate(*this, Operator::Sub, values); }
Stage FuncRef::operator-=(const FuncRef& values) { return *this -= Tuple(values); }
Stage FuncRef::operator*=(const Expr& value) { return *this *= Tuple(value); }
Stage FuncRef::operator*=(const Tuple& values) { return accumulate(*this, Operator::Mul, values); }
Stage FuncRef::operator*=(const FuncRef& values) { return *this *= Tuple(values); }
Stage FuncRef::operator/=(const Expr& value) { return *this /= Tuple(value); }
Stage FuncRef::operator/=(const Tuple& values) { return accumulate(*this, Operator::Div, values); }
Stage FuncRef::operator/=(const FuncRef& values) { return *this /= Tuple(values); }
// clang-format on

FuncRef::operator Expr() const {
  const CallParts call = Access::parts(*this);
  if (size() != 1) {
    refuse(site_,
           format("`{}` has {} values at each point, where one is needed", call.function->name,
                  size()),
           "choose one, as in `f(x)[0]`");
  }
  return component_of(call, 0);
}

FuncTupleElementRef FuncRef::operator[](int component) const {
  if (component < 0 || std::cmp_greater_equal(component, size())) {
    refuse(site_,
           format("`{}` has {} at each point, so none at index {}",
                  Access::parts(*this).function->name, count_of(size(), "value"), component));
  }
  return {*this, component};
}

size_t FuncRef::size() const {
  const Function& function = *Access::parts(*this).function;
  require_definition(function, "call", site_);
  return function.types.size();
}

bool FuncRef::equivalent_to(const FuncRef& other) const {
  return function_ == other.function_ &&
         std::ranges::equal(args_, other.args_, pipeline::same_structure, Access::term,
                            Access::term);
}

Tuple::Tuple(const FuncRef& call) {
  for (size_t i = 0; i < call.size(); ++i) {
    values_.push_back(component_of(Access::parts(call), static_cast<int>(i)));
  }
}

Stage FuncTupleElementRef::operator=(const Expr& value) {
  Tuple values = call_;
  for (size_t i = 0; i < values.size(); ++i) {
    values[i] = undef(values[i].type());
  }
  values[component_] = value;
  return call_ = values;
}

// clang-format off
Stage FuncTupleElementRef::operator=(const FuncRef& value) { return *this = Expr(value); }
Stage FuncTupleElementRef::operator=(const FuncTupleElementRef& value) { return *this = Expr(value); }
Stage FuncTupleElementRef::operator+=(const Expr& value) { return *this = *this + value; }
Stage FuncTupleElementRef::operator-=(const Expr& value) { return *this = *this - value; }
Stage FuncTupleElementRef::operator*=(const Expr& value) { return *this = *this * value; }
Stage FuncTupleElementRef::operator/=(const Expr& value) { return *this = *this / value; }
// clang-format on

FuncTupleElementRef::operator Expr() const {
  return component_of(Access::parts(call_), component_);
}

} // namespace sylvite
