// Makes and inspects the terms behind Exprs. Nothing here coerces a type.
#pragma once

#include "frontend/access.h"
#include "frontend/errors.h"

#include <functional>
#include <initializer_list>
#include <optional>
#include <string_view>

namespace sylvite::frontend {

using ir::Op;

/// Of a Func, an image or an RDom. An Argument keeps the count in a byte.
inline constexpr int max_dimensions = 255;

/// Refuses a type that no value of a pipeline can have.
ir::Type ir_type(Type type, SourceLocation site);
Type public_type(ir::Type type);

/// Refuses an undefined Expr. The role is as in "the condition of select".
TermPtr term_of(const Expr& e, std::string_view role, SourceLocation site = {});
std::vector<TermPtr> terms_of(const std::vector<Expr>& all, std::string_view role,
                              SourceLocation site);
std::vector<Expr> exprs_of(const std::vector<TermPtr>& terms, SourceLocation site);

/// The value wraps or rounds to fit.
Expr literal(Type type, ir::Integer value);
Expr float_literal(Type type, double value);
TermPtr coordinate_literal(int value);
const ir::Scalar* as_literal(const Expr& e);
/// The value of an integer or bool literal.
std::optional<ir::Integer> as_integer(const TermPtr& term);
std::optional<ir::Integer> as_integer(const Expr& e);

using Operands = std::initializer_list<std::reference_wrapper<const Expr>>;

/// The line of the first that has one.
SourceLocation first_site(Operands operands);

Expr node(Term::Node kind, Type type, const std::vector<TermPtr>& operands, SourceLocation site);
Expr operation(Op op, Type type, const Expr& a);
Expr operation(Op op, Type type, const Expr& a, const Expr& b);
Expr operation(Op op, Type type, const Expr& a, const Expr& b, const Expr& c);

// For directives, which rewrite definitions whose types have been checked.

/// The operands have one type, apart from the condition of a Select.
TermPtr operation_term(Op op, std::vector<TermPtr> operands);
TermPtr literal_term(const ir::Scalar& value);
TermPtr cast_term(ir::Type type, const TermPtr& term);
/// Empty unless it is an operation that follows the usual rules for floats.
std::optional<Op> op_of(const TermPtr& term);
bool is_call_of(const TermPtr& term, const Function& function);

/// A result that took several steps, marked with the user's line and not with one of those steps.
inline Expr at_line_of(const Expr& operand, const Expr& result) {
  return {result, site_of(operand)};
}

inline const std::string& name_of(const Term::ReductionVariable& variable) {
  return variable.domain->dimensions[variable.dimension].name;
}

/// A name that starts with the prefix, and that no earlier call has given.
std::string unique_name(std::string_view prefix);
uint32_t unique_number();

} // namespace sylvite::frontend
