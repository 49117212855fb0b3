// Functions of floating-point values. An integer argument is first cast to Float(32).
// docs/language.md gives the error of each.
#pragma once

#include <sylvite/expr.h>

namespace sylvite {

Expr sqrt(Expr x);
Expr hypot(Expr x, Expr y);
Expr floor(Expr x);
Expr ceil(Expr x);
/// Ties go to the even neighbour.
Expr round(Expr x);
Expr trunc(Expr x);
/// `x - trunc(x)`.
Expr fract(Expr x);

Expr is_nan(Expr x);
Expr is_inf(Expr x);
Expr is_finite(Expr x);

// These vectorize, except on Float(64), where they call the C library.
Expr exp(Expr x);
Expr log(Expr x);
/// An exponent that is a signed literal multiplies `x` by itself, whatever its type.
Expr pow(Expr x, Expr y);
Expr sin(Expr x);
Expr cos(Expr x);
Expr tanh(Expr x);
Expr erf(Expr x);

// These call the C library for each value.
Expr tan(Expr x);
Expr asin(Expr x);
Expr acos(Expr x);
Expr atan(Expr x);
Expr atan2(Expr y, Expr x);
Expr sinh(Expr x);
Expr cosh(Expr x);
Expr asinh(Expr x);
Expr acosh(Expr x);
Expr atanh(Expr x);

// Cheaper and less exact, in Float(32), for finite arguments with finite and normal results.
Expr fast_exp(Expr x);
Expr fast_log(Expr x);
Expr fast_pow(Expr x, Expr y);
Expr fast_sin(Expr x);
Expr fast_cos(Expr x);
Expr fast_inverse(Expr x);
Expr fast_inverse_sqrt(Expr x);

/// Keeps IEEE arithmetic throughout the expression: nothing in it is reassociated or fused.
Expr strict_float(Expr e);

} // namespace sylvite
