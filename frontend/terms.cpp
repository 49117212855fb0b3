#include "frontend/terms.h"

#include <sylvite/operators.h>

#include <atomic>

namespace sylvite::frontend {
namespace {

Expr operation_on(Op op, Type type, Operands operands) {
  std::vector<TermPtr> terms;
  terms.reserve(operands.size());
  for (const Expr& operand : operands) terms.push_back(Access::term(operand));
  return node(Term::Operation{op}, type, terms, first_site(operands));
}

} // namespace

ir::Type ir_type(Type type, SourceLocation site) {
  const int bits = type.bits();
  const auto of_kind = [&](ir::Kind kind) { return ir::Type{kind}.with_bits(bits); };
  const bool is_wide = bits == 16 || bits == 32 || bits == 64;
  if (type == Bool()) return ir::types::boolean;
  if (type == Handle()) return ir::types::handle;
  if (type == BFloat(16)) return ir::types::bf16;
  if (type == Int(bits) && (is_wide || bits == 8)) return of_kind(ir::Kind::Int);
  if (type == UInt(bits) && (is_wide || bits == 8)) return of_kind(ir::Kind::UInt);
  if (type == Float(bits) && is_wide) return of_kind(ir::Kind::Float);
  refuse(site, format("a value cannot have the type {}", to_string(type)),
         "use a scalar type of 8, 16, 32 or 64 bits; vectors come from `vectorize`");
}

Type public_type(ir::Type type) {
  switch (type.kind) {
  case ir::Kind::Bool: return Bool();
  case ir::Kind::UInt: return UInt(type.bits);
  case ir::Kind::Int:
  case ir::Kind::Exact: return Int(type.bits);
  case ir::Kind::Float:
  case ir::Kind::Real: return Float(type.bits);
  case ir::Kind::BFloat: return BFloat(type.bits);
  case ir::Kind::Handle: return Handle();
  }
  ir::internal_error("a type has no kind");
}

TermPtr term_of(const Expr& e, std::string_view role, SourceLocation site) {
  if (e.defined()) return Access::term(e);
  refuse(site.file ? site : site_of(e), format("{} is an undefined Expr", role),
         "assign a value to the Expr before using it");
}

std::vector<TermPtr> terms_of(const std::vector<Expr>& all, std::string_view role,
                              SourceLocation site) {
  std::vector<TermPtr> terms;
  terms.reserve(all.size());
  for (const Expr& e : all) terms.push_back(term_of(e, role, site));
  return terms;
}

std::vector<Expr> exprs_of(const std::vector<TermPtr>& terms, SourceLocation site) {
  std::vector<Expr> all;
  all.reserve(terms.size());
  for (const TermPtr& term : terms) all.push_back(Access::expr(term, site));
  return all;
}

Expr literal(Type type, ir::Integer value) {
  return Access::expr(literal_term(ir::Scalar::of(ir_type(type, {}), value)));
}

Expr float_literal(Type type, double value) {
  return Access::expr(literal_term(ir::Scalar::of_float(ir_type(type, {}), value)));
}

TermPtr coordinate_literal(int value) {
  return Access::term(literal(Int(32), value));
}

const ir::Scalar* as_literal(const Expr& e) {
  const auto* found = Access::term(e)->as<Term::Literal>();
  return found ? &found->value : nullptr;
}

std::optional<ir::Integer> as_integer(const TermPtr& term) {
  const auto* found = term ? term->as<Term::Literal>() : nullptr;
  if (!found || term->type.is_floating()) return std::nullopt;
  return found->value.integer;
}

std::optional<ir::Integer> as_integer(const Expr& e) {
  return as_integer(Access::term(e));
}

SourceLocation first_site(Operands operands) {
  for (const Expr& operand : operands) {
    if (site_of(operand).file) return site_of(operand);
  }
  return {};
}

Expr node(Term::Node kind, Type type, const std::vector<TermPtr>& operands, SourceLocation site) {
  return Access::expr(pipeline::make_term(std::move(kind), ir_type(type, site), operands, site),
                      site);
}

Expr operation(Op op, Type type, const Expr& a) {
  return operation_on(op, type, {a});
}

Expr operation(Op op, Type type, const Expr& a, const Expr& b) {
  return operation_on(op, type, {a, b});
}

Expr operation(Op op, Type type, const Expr& a, const Expr& b, const Expr& c) {
  return operation_on(op, type, {a, b, c});
}

TermPtr operation_term(Op op, std::vector<TermPtr> operands) {
  const bool compares = ir::info(op).typing == ir::Typing::Comparison;
  const ir::Type type = compares ? ir::types::boolean : operands.back()->type;
  return make_term(Term::Operation{op}, type, std::move(operands));
}

TermPtr literal_term(const ir::Scalar& value) {
  return make_term(Term::Literal{value}, value.type);
}

TermPtr cast_term(ir::Type type, const TermPtr& term) {
  return Access::term(Internal::cast_to(public_type(type), Access::expr(term)));
}

std::optional<Op> op_of(const TermPtr& term) {
  const auto* step = term->as<Term::Operation>();
  return step && !step->is_strict ? std::optional(step->op) : std::nullopt;
}

bool is_call_of(const TermPtr& term, const Function& function) {
  const auto* call = term->as<Term::FuncCall>();
  return call && call->function.get() == &function;
}

uint32_t unique_number() {
  static std::atomic<uint32_t> count = 0;
  return count++;
}

std::string unique_name(std::string_view prefix) {
  return format("{}{}", prefix, unique_number());
}

} // namespace sylvite::frontend
