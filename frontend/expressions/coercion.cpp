#include "frontend/expressions/coercion.h"

#include "frontend/scratch_ir.h"
#include "ir/core/large_stack.h"

#include <sylvite/operators.h>

#include <algorithm>

namespace sylvite::frontend {
namespace {

using Internal::cast_to;

void require_kind(const Expr& e, std::string_view function, bool holds, std::string_view kind,
                  const char* help) {
  if (holds) return;
  refuse(site_of(e), format("`{}` needs {}, not {}", function, kind, quote_typed(e)), help);
}

bool has_range_within(Type type, const TermPtr& term) {
  if (!type.is_int_or_uint() || !term->type.is_integer()) return false;
  ir::Facts facts;
  ir::run_on_large_stack([&] { facts = ScratchIr().value(term).facts(); });
  return facts.has_min() && facts.has_max() && type.can_represent(facts.min) &&
         type.can_represent(facts.max);
}

Type arithmetic_type(Type a, Type b) {
  if (a.is_float() != b.is_float()) return a.is_float() ? a : b;
  if (a.is_float()) return a.bits() > b.bits() ? a : b;
  const int bits = std::max(a.bits(), b.bits());
  return a.is_uint() && b.is_uint() ? UInt(bits) : Int(bits);
}

} // namespace

ir::Scalar converted(const ir::Scalar& value, ir::Type type) {
  return value.type.is_floating() ? ir::Scalar::of_float(type, value.floating)
                                  : ir::Scalar::of(type, value.integer);
}

bool holds_exactly(ir::Type type, const ir::Scalar& value) {
  if (value.type.is_integer() && !type.is_floating()) return type.can_store(value.integer);
  return converted(converted(value, type), value.type) == value;
}

void require_defined(const Expr& e, std::string_view function) {
  if (!e.defined()) term_of(e, format("an operand of `{}`", function));
}

void require_number(const Expr& e, std::string_view function) {
  require_defined(e, function);
  require_kind(e, function, !e.type().is_handle(), "a number",
               "to compute with an address, `reinterpret<uint64_t>` it");
}

void require_integer(const Expr& e, std::string_view function) {
  require_defined(e, function);
  require_kind(e, function, e.type().is_int_or_uint() && !e.type().is_bool(), "an integer",
               "convert it, as in `cast<int>(e)`");
}

void require_float(const Expr& e, std::string_view function) {
  require_defined(e, function);
  require_kind(e, function, e.type().is_float(), "a float", "convert it, as in `cast<float>(e)`");
}

void require_bool(const Expr& e, std::string_view function) {
  require_defined(e, function);
  require_kind(e, function, e.type().is_bool(), "a bool", "compare it, as in `e != 0`");
}

Matched match_types(const Expr& a, const Expr& b, std::string_view function) {
  if (!a.defined() || !b.defined()) require_defined(Expr(Expr(), first_site({a, b})), function);
  require_number(a, function);
  require_number(b, function);
  const Type type = arithmetic_type(a.type(), b.type());
  return {cast_to(type, a), cast_to(type, b)};
}

Matched match_bits(const Expr& a, const Expr& b, std::string_view function) {
  for (const Expr* operand : {&a, &b}) {
    if (!operand->defined() || !operand->type().is_bool()) require_integer(*operand, function);
  }
  if (a.type().is_bool() && b.type().is_bool()) require_integer(a, function);
  const int bits = std::max(a.type().bits(), b.type().bits());
  return {cast_to(a.type().with_bits(bits), a), cast_to(b.type().with_bits(bits), b)};
}

Expr exact_literal(Type type, ir::Integer value, SourceLocation site) {
  if (holds_exactly(ir_type(type, site), {ir::types::exact64, value})) return literal(type, value);
  refuse(site, format("the constant {} does not fit {}", ir::to_string(value), to_string(type)),
         "cast the other operand to a type that holds it, or write `cast(type, constant)`");
}

std::optional<Expr> lossless_cast(Type type, const Expr& e) {
  // Looks through the casts that widened it.
  Expr narrow = relayed(e);
  while (!type.can_represent(narrow.type())) {
    const TermPtr term = Access::term(narrow);
    if (const auto* constant = term->as<Term::Literal>()) {
      if (holds_exactly(ir_type(type, site_of(e)), constant->value)) break;
      return std::nullopt;
    }
    const auto* step = term->as<Term::Operation>();
    if (!step || step->op != Op::Cast ||
        !narrow.type().can_represent(public_type(term->operands[0]->type))) {
      if (has_range_within(type, term)) break;
      return std::nullopt;
    }
    narrow = Access::expr(term->operands[0], site_of(e));
  }
  return cast_to(type, narrow);
}

Expr matching_bound(const Expr& value, const Expr& bound, std::string_view function) {
  require_number(value, function);
  require_number(Expr(bound, site_of(value)), function);
  if (const auto exact = lossless_cast(value.type(), bound)) return relayed(*exact);
  refuse(site_of(value),
         format("the bound {} of `{}` does not fit {}", quote_typed(bound), function,
                quote_typed(value)),
         "cast the value or the bound, so that they have one type");
}

TermPtr coordinate_of(const Expr& e, std::string_view role, SourceLocation site) {
  TermPtr term = term_of(e, role, site);
  if (term->type == ir::types::i32) return term;
  const auto constant = as_integer(term);
  if (constant ? ir::types::i32.can_store(*constant) : Int(32).can_represent(e.type())) {
    return Access::term(cast_to(Int(32), e));
  }
  refuse(site, format("{} must fit int32, and is {}", role, quote_typed(e)),
         "convert it, as in `cast<int>(e)`");
}

} // namespace sylvite::frontend

namespace sylvite {

using namespace frontend;

Expr Internal::cast_to(Type type, const Expr& e) {
  require_defined(e, "cast");
  if (e.type() == type) return relayed(e);
  const ir::Type result = ir_type(type, site_of(e));
  if (type.is_handle() || e.type().is_handle()) {
    refuse(site_of(e), format("cannot cast {} to {}", quote_typed(e), to_string(type)),
           "`reinterpret` converts between a handle and a uint64");
  }
  // As in Halide, a bool is the last bit of the whole part.
  if (type.is_bool() && e.type().is_float()) return cast_to(type, cast_to(Int(32), e));
  // A cast is how a literal of any other type is written.
  if (const ir::Scalar* value = as_literal(e)) {
    return node(Term::Literal{converted(*value, result)}, type, {}, site_of(e));
  }
  return operation(Op::Cast, type, e);
}

Expr Internal::saturate_to(Type type, const Expr& e) {
  require_number(e, "saturating_cast");
  // A float holds infinity, so nothing is beyond it.
  if (e.type() == type || e.type().is_bool() || !type.is_int_or_uint()) return cast_to(type, e);
  if (type.is_bool()) return apply_operator(Operator::Ge, e, literal(e.type(), 1));
  return operation(Op::SaturatingCast, type, e);
}

Expr Internal::reinterpret_as(Type type, const Expr& e) {
  require_defined(e, "reinterpret");
  if (e.type() == type) return relayed(e);
  if (e.type().bits() != type.bits()) {
    refuse(site_of(e), format("cannot reinterpret {} as {}", quote_typed(e), to_string(type)),
           "the two types must have one width; `cast` converts the value instead");
  }
  return operation(Op::Reinterpret, type, e);
}

Expr cast(Type type, Expr e) {
  return Internal::cast_to(type, e);
}

Expr saturating_cast(Type type, Expr e) {
  return Internal::saturate_to(type, e);
}

Expr reinterpret(Type type, Expr e) {
  return Internal::reinterpret_as(type, e);
}

} // namespace sylvite
