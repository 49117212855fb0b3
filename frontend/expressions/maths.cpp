#include "frontend/expressions/approximations.h"
#include "frontend/expressions/coercion.h"

#include <sylvite/maths.h>
#include <sylvite/operators.h>

#include <cmath>

namespace sylvite {

using namespace frontend;
using Internal::cast_to;

namespace {

/// The argument with the type that the function's result has.
Expr as_float(const Expr& x, std::string_view function) {
  require_number(x, function);
  return x.type().code() == Type::Float ? relayed(x) : cast_to(Float(32), x);
}

Expr primitive(Op op, const Expr& x) {
  const Expr value = as_float(x, ir::info(op).name);
  return operation(op, value.type(), value);
}

/// The C library has no half precision, so that goes by way of single.
Expr library_call(const std::string& name, Operands arguments) {
  const Type result = as_float(*arguments.begin(), name).type();
  const Type working = Float(std::max(result.bits(), 32));
  std::vector<TermPtr> operands;
  for (const Expr& argument : arguments) {
    require_number(argument, name);
    operands.push_back(Access::term(cast_to(working, argument)));
  }
  const Term::ExternCall call{working.bits() == 64 ? name : name + "f", true};
  return cast_to(result, node(call, working, operands, first_site(arguments)));
}

Expr vectorizable(const std::string& name, Expr (*approximation)(const Expr&), const Expr& x) {
  const Type result = as_float(x, name).type();
  if (result.bits() == 64) return library_call(name, {x});
  return at_line_of(x, cast(result, approximation(cast<float>(x))));
}

Expr fast(std::string_view name, Expr (*approximation)(const Expr&), const Expr& x) {
  require_number(x, name);
  const Expr result = approximation(cast<float>(x));
  return at_line_of(x, x.type() == Float(64) ? cast<double>(result) : result);
}

std::optional<ir::Integer> signed_literal(const Expr& e) {
  return e.type().is_int() ? as_integer(e) : std::nullopt;
}

Expr integer_power(const Expr& x, ir::Integer exponent) {
  if (exponent < 0) return 1 / integer_power(x, -exponent);
  if (exponent == 0) return literal(x.type(), 1);
  if (exponent == 1) return x;
  const Expr root = integer_power(x, exponent / 2);
  return exponent % 2 == 0 ? root * root : root * root * x;
}

/// The bits of a float without its sign, and those of infinity. No assumption about floats that
/// the compiler makes can change a test of these.
Matched magnitude_and_infinity(const Expr& x, std::string_view function) {
  require_float(x, function);
  const Type bits = Int(x.type().bits());
  const uint64_t infinity = as_literal(x.type().max())->bits();
  return {at_line_of(x, reinterpret(bits, x) & bits.max()), literal(bits, infinity)};
}

} // namespace

// clang-format off
Expr sqrt(Expr x) { return primitive(Op::Sqrt, x); }
Expr floor(Expr x) { return primitive(Op::Floor, x); }
Expr ceil(Expr x) { return primitive(Op::Ceil, x); }
Expr round(Expr x) { return primitive(Op::Round, x); }
Expr trunc(Expr x) { return primitive(Op::Trunc, x); }

Expr exp(Expr x) { return vectorizable("exp", approximate::exp, x); }
Expr log(Expr x) { return vectorizable("log", approximate::log, x); }
Expr sin(Expr x) { return vectorizable("sin", approximate::sin, x); }
Expr cos(Expr x) { return vectorizable("cos", approximate::cos, x); }
Expr tanh(Expr x) { return vectorizable("tanh", approximate::tanh, x); }
Expr erf(Expr x) { return vectorizable("erf", approximate::erf, x); }

Expr tan(Expr x) { return library_call("tan", {x}); }
Expr asin(Expr x) { return library_call("asin", {x}); }
Expr acos(Expr x) { return library_call("acos", {x}); }
Expr atan(Expr x) { return library_call("atan", {x}); }
Expr atan2(Expr y, Expr x) { return library_call("atan2", {y, x}); }
Expr sinh(Expr x) { return library_call("sinh", {x}); }
Expr cosh(Expr x) { return library_call("cosh", {x}); }
Expr asinh(Expr x) { return library_call("asinh", {x}); }
Expr acosh(Expr x) { return library_call("acosh", {x}); }
Expr atanh(Expr x) { return library_call("atanh", {x}); }

Expr fast_exp(Expr x) { return fast("fast_exp", approximate::fast_exp, x); }
Expr fast_log(Expr x) { return fast("fast_log", approximate::fast_log, x); }
Expr fast_sin(Expr x) { return fast("fast_sin", approximate::fast_sin, x); }
Expr fast_cos(Expr x) { return fast("fast_cos", approximate::fast_cos, x); }
// clang-format on

Expr fract(Expr x) {
  return relayed(x) - primitive(Op::Trunc, x);
}

Expr hypot(Expr x, Expr y) {
  require_number(x, "hypot");
  require_number(y, "hypot");
  return at_line_of(x, sqrt(x * x + y * y));
}

Expr pow(Expr x, Expr y) {
  require_number(x, "pow");
  require_number(y, "pow");
  if (const auto exponent = signed_literal(y)) return at_line_of(x, integer_power(x, *exponent));
  const Expr base = as_float(x, "pow");
  const ir::Scalar* exponent = as_literal(y);
  if (exponent && exponent->floating == 2) return at_line_of(x, base * base);
  if (base.type().bits() == 64 || (exponent && as_literal(x))) return library_call("pow", {x, y});
  return at_line_of(x, cast(base.type(), approximate::pow(cast<float>(x), cast<float>(y))));
}

Expr fast_pow(Expr x, Expr y) {
  require_number(x, "fast_pow");
  require_number(y, "fast_pow");
  if (const auto exponent = signed_literal(y)) return at_line_of(x, integer_power(x, *exponent));
  const Expr base = cast<float>(x);
  return at_line_of(x, select(base == 0, 0.0f, fast_exp(fast_log(base) * cast<float>(y))));
}

Expr fast_inverse(Expr x) {
  return 1 / as_float(x, "fast_inverse");
}

Expr fast_inverse_sqrt(Expr x) {
  return 1 / primitive(Op::Sqrt, x);
}

Expr is_nan(Expr x) {
  const auto [magnitude, infinity] = magnitude_and_infinity(x, "is_nan");
  return relayed(magnitude) > infinity;
}

Expr is_inf(Expr x) {
  const auto [magnitude, infinity] = magnitude_and_infinity(x, "is_inf");
  return relayed(magnitude) == infinity;
}

Expr is_finite(Expr x) {
  const auto [magnitude, infinity] = magnitude_and_infinity(x, "is_finite");
  return relayed(magnitude) < infinity;
}

Expr strict_float(Expr e) {
  require_defined(e, "strict_float");
  return node(Term::StrictFloat{}, e.type(), {Access::term(e)}, site_of(e));
}

} // namespace sylvite
