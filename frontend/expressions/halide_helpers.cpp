#include "frontend/expressions/coercion.h"
#include "frontend/scratch_ir.h"
#include "ir/core/large_stack.h"
#include "ir/pipeline/term_walk.h"

#include <sylvite/internal/halide_helpers.h>

namespace sylvite {

using namespace frontend;

namespace {

const ir::Scalar* literal_in(const Expr& e) {
  return e.defined() ? as_literal(e) : nullptr;
}

} // namespace

void Internal::Report::warn() {
  is_issued = true;
  ir::warn({site, text.str()});
}

void Internal::Report::fail() const {
  refuse(site, text.str());
}

void Internal::Report::fail_internally() const {
  ir::internal_error(text.str(), site);
}

std::string Internal::unique_name(const std::string& prefix) {
  return frontend::unique_name(prefix + "$");
}

std::string Internal::unique_name(char prefix) {
  return frontend::unique_name({&prefix, 1});
}

std::optional<int64_t> Internal::as_const_int(const Expr& e) {
  if (!literal_in(e) || !e.type().is_int()) return std::nullopt;
  return static_cast<int64_t>(literal_in(e)->integer);
}

std::optional<uint64_t> Internal::as_const_uint(const Expr& e) {
  if (!literal_in(e) || !e.type().is_uint()) return std::nullopt;
  return static_cast<uint64_t>(literal_in(e)->integer);
}

std::optional<double> Internal::as_const_float(const Expr& e) {
  if (!literal_in(e) || !e.type().is_float()) return std::nullopt;
  return literal_in(e)->floating;
}

bool Internal::is_const(const Expr& e) {
  return literal_in(e) != nullptr;
}

bool Internal::is_const(const Expr& e, int64_t value) {
  return as_integer(e) == value || as_const_float(e) == static_cast<double>(value);
}

bool Internal::equal(const Expr& a, const Expr& b) {
  if (!a.defined() || !b.defined()) return a.same_as(b);
  return pipeline::same_structure(Access::term(a), Access::term(b));
}

Expr Internal::substitute(const std::string& name, const Expr& replacement, Expr e) {
  require_defined(e, "substitute");
  const TermPtr value = coordinate_of(replacement, "what replaces a Var", site_of(e));
  pipeline::TermRewrite rewrite([&](const TermPtr& term) {
    const auto* variable = term->as<Term::Variable>();
    return variable && variable->name == name ? value : term;
  });
  return Access::expr(rewrite(Access::term(e)), site_of(e));
}

Expr Internal::simplify(Expr e) {
  require_defined(e, "simplify");
  TermPtr result = Access::term(e);
  ir::run_on_large_stack([&] {
    ScratchIr scratch;
    const ir::Expr value = scratch.value(result);
    if (!value.is(Op::Literal)) return;
    result = literal_term(converted(ir::Scalar::of_literal(value), result->type));
  });
  return Access::expr(result, site_of(e));
}

bool Internal::can_prove(Expr condition) {
  require_bool(condition, "can_prove");
  return is_const_one(simplify(relayed(condition)));
}

} // namespace sylvite
