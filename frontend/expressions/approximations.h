// Elementary functions of a Float(32), written with arithmetic alone so that they vectorize.
#pragma once

#include <sylvite/expr.h>

namespace sylvite::frontend::approximate {

// For every argument, infinities, NaN and subnormals included.
Expr exp(const Expr& x);
Expr log(const Expr& x);
Expr pow(const Expr& x, const Expr& y);
Expr sin(const Expr& x);
Expr cos(const Expr& x);
Expr tanh(const Expr& x);
Expr erf(const Expr& x);

// For finite arguments with finite and normal results.
Expr fast_exp(const Expr& x);
Expr fast_log(const Expr& x);
Expr fast_sin(const Expr& x);
Expr fast_cos(const Expr& x);

} // namespace sylvite::frontend::approximate
