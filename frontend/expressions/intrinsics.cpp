#include "frontend/expressions/coercion.h"
#include "frontend/expressions/message.h"

#include <sylvite/intrinsics.h>
#include <sylvite/operators.h>

namespace sylvite {

using namespace frontend;

namespace {

const Expr& first_value(const std::vector<Expr>& values, std::string_view function,
                        SourceLocation site) {
  if (values.empty()) refuse(site, format("`{}` needs a value to give", function));
  require_defined(Expr(values[0], site), function);
  return values[0];
}

} // namespace

Expr likely(Expr e) {
  require_defined(e, "likely");
  return operation(Op::Likely, e.type(), e);
}

Expr likely_if_innermost(Expr e) {
  return likely(relayed(e));
}

Expr unsafe_promise_clamped(Expr value, const Expr& low, const Expr& high) {
  require_number(value, "unsafe_promise_clamped");
  const auto end = [&](const Expr& given) {
    return given.defined() ? matching_bound(value, given, "unsafe_promise_clamped") : value;
  };
  return operation(Op::PromiseClamped, value.type(), value, end(low), end(high));
}

Expr undef(Type type) {
  return node(Term::Undefined{}, type, {}, {});
}

Expr print(const std::vector<Expr>& values, Internal::CallSite site) {
  const Expr& value = first_value(values, "print", site);
  std::vector<TermPtr> operands = message_line("", values, site);
  operands.insert(operands.begin(), Access::term(value));
  return node(Term::Operation{Op::Print}, value.type(), operands, site);
}

Expr print_when(Expr condition, const std::vector<Expr>& values) {
  if (as_integer(condition)) condition = at_line_of(condition, condition != 0);
  require_bool(condition, "print_when");
  const Expr printed = print(values, site_of(condition));
  return operation(Op::If, printed.type(), condition, printed, values[0]);
}

Expr require(Expr condition, const std::vector<Expr>& values) {
  require_bool(condition, "require");
  const Expr& value = first_value(values, "require", site_of(condition));
  const Expr failure =
      node(Term::Operation{Op::Fail}, value.type(), failed_requirement(condition, values), {});
  return operation(Op::If, value.type(), condition, value, failure);
}

Expr memoize_tag(Expr value, const std::vector<Expr>& keys) {
  require_defined(value, "memoize_tag");
  std::vector<TermPtr> operands = terms_of(keys, "a key of `memoize_tag`", site_of(value));
  if (keys.empty()) operands.push_back(Access::term(value));
  operands.insert(operands.begin(), Access::term(value));
  return node(Term::MemoizeTag{}, value.type(), operands, site_of(value));
}

Expr scatter(const std::vector<Expr>& values, Internal::CallSite site) {
  Expr widest = first_value(values, "scatter", site);
  for (const Expr& value : values) {
    if (value.defined() && value.type() == widest.type()) continue;
    widest = match_types(widest, Expr(value, site), "scatter").a;
  }
  std::vector<TermPtr> operands;
  for (const Expr& value : values)
    operands.push_back(Access::term(Internal::cast_to(widest.type(), value)));
  return node(Term::Scatter{}, widest.type(), operands, site);
}

Expr gather(const std::vector<Expr>& values, Internal::CallSite site) {
  return scatter(values, site);
}

Expr user_context_value() {
  return node(Term::UserContext{}, Handle(), {}, {});
}

Expr Internal::call_c_function(const char* name, bool is_pure, Type result,
                               const std::vector<Type>& types,
                               const std::vector<const Expr*>& arguments) {
  std::vector<TermPtr> operands;
  for (size_t i = 0; i < arguments.size(); ++i) {
    const Expr& argument = *arguments[i];
    require_defined(argument, name);
    if (argument.type() != types[i]) {
      refuse(site_of(argument),
             format("argument {} of `{}` must have type {}, and is {}", i + 1, name,
                    to_string(types[i]), quote_typed(argument)),
             "cast it");
    }
    operands.push_back(Access::term(argument));
  }
  return node(Term::ExternCall{name, is_pure}, result, operands, site_of(*arguments[0]));
}

} // namespace sylvite
