#include "ir/core/elaborate.h"

#include "ir/core/diagnostic.h"
#include "ir/core/well_typed.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

namespace sylvite::ir {
namespace {

/// Counts below this one are those of `c0` to `c9`.
constexpr int first_anonymous_lanes = Type::first_symbolic_lanes + 10;

/// Empty if the number is too large or too small for the type.
template <typename Float>
std::optional<double> read_float(std::string_view text) {
  Float value = 0;
  const std::errc error = std::from_chars(text.data(), text.data() + text.size(), value).ec;
  return error == std::errc{} ? std::optional<double>(value) : std::nullopt;
}

} // namespace

Elaborator::Elaborator(Arena& arena, Names& names, Dialect dialect)
    : arena_(arena), names_(names), dialect_(std::move(dialect)) {}

void Elaborator::require(const Draft& draft, Type type) {
  unify(known(type), draft.type, draft.syntax->position);
}

void Elaborator::require_element(const Draft& draft, Type element) {
  solver_.unify(solver_.element(element), draft.type.element, draft.syntax->position);
}

void Elaborator::match(const Draft& draft, const Draft& other) {
  matches_.push_back({other.type, draft.type, draft.syntax->position});
}

void Elaborator::suggest_element(const Draft& a, const Draft& b) {
  solver_.accompany(a.type.element, b.type.element);
  solver_.accompany(b.type.element, a.type.element);
}

void Elaborator::solve() {
  if (dialect_.needs_annotations) check_annotations();
  solve_elements();
  solve_lanes();
  for (Binding& binding : bindings_) {
    if (binding.symbol) continue;
    const Type type = binding.counts_lanes ? types::exact : type_of(binding.type);
    binding.symbol = arena_.declare(Symbol{binding.syntax->text, type, binding.role});
    names_.emplace(binding.syntax->text, binding.symbol);
  }
}

void Elaborator::restart() {
  solver_ = {};
  bindings_.clear();
  binding_named_.clear();
  strong_defaults_.clear();
  weak_defaults_.clear();
  matches_.clear();
  reinterpretations_.clear();
  conditions_.clear();
  vector_operands_.clear();
}

/// Nothing has been derived yet, so a type that is known came from a cast or an annotation.
void Elaborator::check_annotations() {
  for (const Binding& binding : bindings_) {
    const Type type = solver_.find(binding.type.element).value_or(dialect_.default_type);
    if (type == dialect_.default_type || type.is_bool()) continue;
    if (binding.is_annotated || binding.counts_lanes) continue;
    throw TextError(binding.syntax->position,
                    fmt::format("`{0}` has the block's type, `{1}`, but is used as `{2}`; if that "
                                "is meant, write `{0}:{2}`",
                                binding.syntax->text, to_string(dialect_.default_type),
                                to_string(type)));
  }
}

void Elaborator::solve_elements() {
  std::vector<TypeSolver::Default> of_names;
  for (const Binding& binding : bindings_) {
    const bool is_buffer = binding.role == Symbol::Role::Buffer;
    of_names.push_back({binding.type.element, dialect_.default_type, is_buffer});
  }
  solver_.settle(of_names);
  for (const auto& [first, second, position] : matches_) {
    const std::optional<Type> a = solver_.find(first.element);
    const std::optional<Type> b = solver_.find(second.element);
    if (a && b && a != b) {
      throw TextError(position, fmt::format("this has type `{}`, but must have type `{}`",
                                            to_string(*b), to_string(*a)));
    }
    unify(first, second, position);
  }
  strong_defaults_.insert(strong_defaults_.end(), weak_defaults_.begin(), weak_defaults_.end());
  solver_.settle(strong_defaults_);
}

void Elaborator::solve_lanes() {
  for (const auto& [from, to, position] : reinterpretations_) {
    if (type_of(from).bits == type_of(to).bits) solver_.unify(from.lanes, to.lanes, position);
  }
  // A condition that chooses between scalars anywhere is a scalar everywhere.
  for (const Pair& pair : conditions_) {
    if (solver_.find(pair.second.lanes) == 1) solver_.suggest(pair.first.lanes, 1);
  }
  for (const auto& [follower, leader, position] : conditions_) {
    if (solver_.find(follower.lanes) != 1) solver_.unify(follower.lanes, leader.lanes, position);
  }
  if (!dialect_.is_rule) return;
  int anonymous = first_anonymous_lanes;
  for (const TypeSolver::Lanes lanes : vector_operands_) {
    if (!solver_.find(lanes)) solver_.suggest(lanes, anonymous++);
  }
}

Expr Elaborator::build(const Draft& draft) {
  Type type = type_of(draft.type);
  if (draft.op == Op::Literal) return build_literal(*draft.syntax, type);
  if (draft.op == Op::Variable) {
    const auto meaning = abbreviations_.find(draft.binding->symbol);
    return meaning == abbreviations_.end() ? arena_.variable(draft.binding->symbol)
                                           : meaning->second;
  }

  std::vector<Expr> operands;
  for (const Draft& operand : draft.operands) operands.push_back(build(operand));
  if (draft.is_implicit && operands[0].type() == type) return operands[0];

  Op op = draft.op;
  if (op == Op::Neg && type.is_integer()) {
    op = Op::Sub;
    operands.insert(operands.begin(), arena_.literal(type, 0));
  }
  const bool is_fold = op == Op::Query && static_cast<Query>(draft.payload) == Query::Fold;
  if (is_fold && type.is_floating() && operands[0].type() != type) {
    operands[0] = arena_.make(Op::Cast, type, {operands[0]});
  }
  const Payload payload = draft.binding ? payload_of(draft.binding->symbol) : draft.payload;
  const Expr e = arena_.intern(op, type, operands, payload);
  if (const auto problem = misapplication(e)) throw TextError(draft.syntax->position, *problem);
  return e;
}

Expr Elaborator::build_literal(const Syntax& syntax, Type type) {
  if (syntax.form == Syntax::Form::Truth) return arena_.literal(type, syntax.text == "true");
  const bool is_integer = syntax.form == Syntax::Form::Integer;
  if (type.is_floating() && is_integer && syntax.integer() != 0) {
    const Expr e = arena_.literal(type, syntax.integer());
    if (std::isfinite(e.floating())) return e;
  } else if (type.is_floating()) {
    const auto value = (type.bits == 32 ? read_float<float> : read_float<double>)(syntax.text);
    const Expr e = arena_.float_literal(type, value.value_or(0));
    if (value && std::isinf(e.floating()) == std::isinf(*value)) return e;
  } else if (is_integer) {
    const Integer value = syntax.integer();
    const bool wraps = type.kind == Kind::UInt && value < 0 && -type.max() <= value;
    const bool is_unbounded = type.is_exact() && dialect_.is_rule;
    if (type.can_store(value) || wraps || is_unbounded) return arena_.literal(type, value);
  }
  throw TextError(syntax.position, fmt::format("`{}` is not a value of type `{}`", syntax.text,
                                               to_string(type.element())));
}

void Elaborator::unify(Unknown a, Unknown b, TextPosition position) {
  solver_.unify(a.element, b.element, position);
  solver_.unify(a.lanes, b.lanes, position);
}

Type Elaborator::type_of(Unknown type) {
  const std::optional<Type> element = solver_.find(type.element);
  if (!element) internal_error("each element type has a default");
  return element->with_lanes(solver_.find(type.lanes).value_or(1));
}

} // namespace sylvite::ir
