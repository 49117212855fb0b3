// The few helpers of Halide::Internal that ordinary programs borrow. Its IR is not offered.
#pragma once

#include <sylvite/operators.h>

#include <bit>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <string>
#include <type_traits>

// A program's own checks, as in `_halide_user_assert(n > 0) << "no rows"`.
#define SYLVITE_REPORT(kind)                                                                       \
  for (::sylvite::Internal::Report halide_report; !halide_report.is_issued; halide_report.kind())  \
  halide_report.text
#define _halide_user_warning SYLVITE_REPORT(warn)
#define _halide_user_error SYLVITE_REPORT(fail)
#define _halide_internal_error SYLVITE_REPORT(fail_internally)
#define _halide_user_assert(condition)                                                             \
  while (!(condition)) _halide_user_error
#define _halide_internal_assert(condition)                                                         \
  while (!(condition)) _halide_internal_error

namespace sylvite::Internal {

struct Report {
  Report(CallSite site = {}) : site(site) {}
  void warn();
  [[noreturn]] void fail() const;
  [[noreturn]] void fail_internally() const;

  std::ostringstream text;
  SourceLocation site;
  bool is_issued = false;
};

/// A name that starts with the prefix, and that no earlier call has given.
std::string unique_name(const std::string& prefix);
std::string unique_name(char prefix);

/// Empty if it is not set.
inline std::string get_env_variable(const char* name) {
  const char* const value = std::getenv(name);
  return value ? value : "";
}

// For references in plain C++.

template <typename To, typename From>
To reinterpret_bits(const From& value) {
  return std::bit_cast<To>(value);
}

/// What `/` gives in a pipeline.
template <typename T>
T div_imp(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    if (b == 0) return 0;
    if constexpr (std::is_signed_v<T>) {
      if (b == -1) return static_cast<T>(0 - static_cast<uint64_t>(a));
      if (a % b < 0) return static_cast<T>(a / b + (b < 0 ? 1 : -1));
    }
  }
  return static_cast<T>(a / b);
}

/// What `%` gives in a pipeline.
template <typename T>
T mod_imp(T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    const uint64_t whole = static_cast<uint64_t>(div_imp(a, b)) * static_cast<uint64_t>(b);
    return b == 0 ? 0 : static_cast<T>(static_cast<uint64_t>(a) - whole);
  } else {
    return a - b * static_cast<T>(__builtin_floor(a / b));
  }
}

// Literals.

template <typename Number>
Expr make_const(Type type, Number value, CallSite site = {}) {
  return cast_to(type, Expr(value, site));
}
// clang-format off
inline Expr make_zero(Type type, CallSite site = {}) { return make_const(type, 0, site); }
inline Expr make_one(Type type, CallSite site = {}) { return make_const(type, 1, site); }
inline Expr make_bool(bool value) { return make_const(Bool(), value); }
inline Expr const_true() { return make_bool(true); }
inline Expr const_false() { return make_bool(false); }
// clang-format on

/// Each is empty unless the Expr is a literal of that kind.
std::optional<int64_t> as_const_int(const Expr& e);
std::optional<uint64_t> as_const_uint(const Expr& e);
std::optional<double> as_const_float(const Expr& e);

bool is_const(const Expr& e);
bool is_const(const Expr& e, int64_t value);
// clang-format off
inline bool is_const_zero(const Expr& e) { return is_const(e, 0); }
inline bool is_const_one(const Expr& e) { return is_const(e, 1); }
// clang-format on

// Whole expressions.

/// Whether they were written alike.
bool equal(const Expr& a, const Expr& b);
/// Puts the replacement wherever the Var of that name stands.
Expr substitute(const std::string& name, const Expr& replacement, Expr e);
/// A literal if the rules find the value constant, and otherwise the Expr as it is.
Expr simplify(Expr e);
/// Whether the rules find the condition true for every value of its variables.
bool can_prove(Expr condition);

} // namespace sylvite::Internal
