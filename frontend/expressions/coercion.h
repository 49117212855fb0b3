// The implicit conversions of the language, which are Halide's, and the checks on operand types.
#pragma once

#include "frontend/terms.h"

#include <string_view>

namespace sylvite::frontend {

// Each refuses an undefined Expr, or one of another kind, as an operand of that function.
void require_defined(const Expr& e, std::string_view function);
void require_number(const Expr& e, std::string_view function);
void require_integer(const Expr& e, std::string_view function);
void require_float(const Expr& e, std::string_view function);
void require_bool(const Expr& e, std::string_view function);

/// Two numbers of one type, or of one width.
struct Matched {
  Expr a;
  Expr b;

  Type type() const { return a.type(); }
};

/// Converts both to the type in which arithmetic on them happens.
Matched match_types(const Expr& a, const Expr& b, std::string_view function);
/// Widens the narrower of two integers. Each keeps its sign.
Matched match_bits(const Expr& a, const Expr& b, std::string_view function);

/// What a cast of the value gives, and whether that is the same number.
ir::Scalar converted(const ir::Scalar& value, ir::Type type);
bool holds_exactly(ir::Type type, const ir::Scalar& value);

/// An integer as a literal of the type, which must hold it exactly.
Expr exact_literal(Type type, ir::Integer value, SourceLocation site);

/// The same value with another type, if that is certain to hold it.
std::optional<Expr> lossless_cast(Type type, const Expr& e);

/// A bound of `value`, converted to its type.
Expr matching_bound(const Expr& value, const Expr& bound, std::string_view function);

/// An Int(32), from any type that fits one.
TermPtr coordinate_of(const Expr& e, std::string_view role, SourceLocation site);

} // namespace sylvite::frontend
