// Expressions that are more than arithmetic: hints, promises, checks, printing and random numbers.
#pragma once

#include <sylvite/expr.h>

#include <vector>

namespace sylvite {

/// Marks the side of a min, max or select that is taken in a loop's steady state.
Expr likely(Expr e);
/// The same, since by default only the loops where it pays are partitioned.
Expr likely_if_innermost(Expr e);

/// The value, which the compiler may assume to be in that range. An undefined end promises nothing.
/// Only the target feature `check_unsafe_promises` checks it.
Expr unsafe_promise_clamped(Expr value, const Expr& low, const Expr& high);

/// A value that is never stored: the point keeps what it had.
Expr undef(Type type);
template <typename T>
Expr undef() {
  return undef(type_of<T>());
}

/// Prints a line of the values, and gives the first.
Expr print(const std::vector<Expr>& values, Internal::CallSite site = {});
template <Internal::Printable... More>
Expr print(Expr value, const More&... more) {
  return print(Internal::list_of(value, more...), Internal::site_of(value));
}

Expr print_when(Expr condition, const std::vector<Expr>& values);
template <Internal::Printable... More>
Expr print_when(Expr condition, const Expr& value, const More&... more) {
  return print_when(Internal::relayed(condition), Internal::list_of(value, more...));
}

/// Gives the first value where the condition holds. Elsewhere the pipeline fails, with a message
/// of all the values.
Expr require(Expr condition, const std::vector<Expr>& values);
template <Internal::Printable... More>
Expr require(Expr condition, const Expr& value, const More&... more) {
  return require(Internal::relayed(condition), Internal::list_of(value, more...));
}

/// The value. A memoized Func takes it to depend on the parameters in the keys, and on nothing
/// else.
Expr memoize_tag(Expr value, const std::vector<Expr>& keys);
template <Internal::ExprLike... Keys>
Expr memoize_tag(Expr value, const Keys&... keys) {
  return memoize_tag(Internal::relayed(value), std::vector<Expr>{Internal::to_expr(keys)...});
}

/// In an update, `f(scatter(a, b)) = gather(c, d)` stores `c` at `a` and `d` at `b`, after it has
/// evaluated all four. The two are one function, and all in one update list as many values.
Expr scatter(const std::vector<Expr>& values, Internal::CallSite site = {});
Expr gather(const std::vector<Expr>& values, Internal::CallSite site = {});
template <Internal::ExprLike... More>
Expr scatter(Expr first, const More&... more) {
  return scatter(Internal::list_of(first, more...), Internal::site_of(first));
}
template <Internal::ExprLike... More>
Expr gather(Expr first, const More&... more) {
  return scatter(Internal::relayed(first), more...);
}

/// Each call makes an independent variable. Its value depends only on the Int(32) seed, on the
/// definition that uses it and on that definition's variables, so no schedule changes it.
Expr random_uint(Expr seed = Expr());
Expr random_int(Expr seed = Expr());
/// At least 0 and less than 1.
Expr random_float(Expr seed = Expr());

/// The context that the pipeline was called with, to pass to a C function.
Expr user_context_value();

namespace Internal {

/// A call of a C function, whose parameters have those types.
Expr call_c_function(const char* name, bool is_pure, Type result, const std::vector<Type>& types,
                     const std::vector<const Expr*>& arguments);

} // namespace Internal
} // namespace sylvite
