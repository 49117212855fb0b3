#include "ir/pipeline/import.h"

#include "ir/core/traverse.h"

#include <algorithm>
#include <vector>

namespace sylvite::pipeline {

using ir::Expr;
using ir::Op;
namespace types = ir::types;

namespace {

/// Whether the operator means the same on unbounded integers as on an i32 that does not overflow.
bool applies_to_coordinates(Op op) {
  switch (op) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
  case Op::Div:
  case Op::Mod:
  case Op::Min:
  case Op::Max:
  case Op::Eq:
  case Op::Ne:
  case Op::Lt:
  case Op::Le:
  case Op::Select:
  case Op::If:
  case Op::Likely:
  case Op::PromiseClamped:
  case Op::Cast: return true;
  default: return false;
  }
}

/// Finds how much of an i32 expression can be read as arithmetic on coordinates.
class Promotion {
public:
  /// An end is known if coordinates or the range of narrow data bound it.
  struct Promoted {
    Expr value;
    bool has_min = true;
    bool has_max = true;
    bool has_coordinate = false;
  };

  explicit Promotion(ir::Builder& builder) : builder_(builder) {}

  Promoted operator()(Expr e) {
    if (e.is(Op::Data)) return {.value = e[0], .has_coordinate = true};
    if (const Promoted* known = memo_.find(e)) return *known;
    const Promoted result = promote_operator(e).value_or(convert(e));
    memo_.set(e, result);
    return result;
  }

private:
  Promoted convert(Expr data) {
    return {builder_.cast(types::exact, data), data.facts().min > types::i32.min(),
            data.facts().max < types::i32.max()};
  }

  std::optional<Promoted> promote_operator(Expr e) {
    if (e.is(Op::Cast) || !applies_to_coordinates(e.op())) return std::nullopt;
    std::vector<Expr> operands;
    Promoted all;
    Promoted any{.has_min = false, .has_max = false};
    Promoted last;
    for (const Expr operand : e.operands()) {
      if (operand.type().is_bool()) {
        operands.push_back(operand);
        continue;
      }
      last = (*this)(operand);
      operands.push_back(last.value);
      all.has_min &= last.has_min;
      all.has_max &= last.has_max;
      any.has_min |= last.has_min;
      any.has_max |= last.has_max;
      all.has_coordinate |= last.has_coordinate;
    }
    if (!all.has_coordinate) return std::nullopt;

    switch (e.op()) {
    case Op::Min: all.has_max = any.has_max; break;
    case Op::Max: all.has_min = any.has_min; break;
    case Op::Mod: all.has_min = all.has_max = last.has_min && last.has_max; break;
    case Op::PromiseClamped: all.has_min = all.has_max = true; break;
    case Op::Add:
    case Op::Sub:
    case Op::Mul:
    case Op::Div:
      if (!all.has_min || !all.has_max) return std::nullopt;
      break;
    default: break;
    }
    all.value = builder_.build(e.op(), types::exact, operands);
    return all;
  }

  ir::Builder& builder_;
  ir::ExprMap<Promoted> memo_;
};

} // namespace

ir::Type working_type(ir::Type type, bool strict_float) {
  const bool relaxed = !strict_float && (type == types::f32 || type == types::f64);
  return relaxed ? type.with_kind(ir::Kind::Real) : type;
}

Expr as_coordinate(ir::Builder& builder, Expr e) {
  return e.type() == types::i32 ? Promotion(builder)(e).value : builder.cast(types::exact, e);
}

Importer::Importer(ir::Builder& builder, Resolve resolve, bool strict_float)
    : builder_(builder), resolve_(std::move(resolve)), strict_float_(strict_float) {}

Expr Importer::value(const TermPtr& term) {
  return as_data(import(term, strict_float_), strict_float_);
}

Expr Importer::coordinate(const TermPtr& term) {
  return as_coordinate(builder_, import(term, strict_float_));
}

Expr Importer::as_data(Expr e, bool strict) {
  if (e.type().is_exact()) return builder_.make(Op::Data, e.type().storage(), {e});
  return builder_.cast(working_type(e.type().storage(), strict), e);
}

Expr Importer::import(const TermPtr& term, bool strict) {
  // Only a term with several owners can be reached twice.
  if (term.use_count() == 1 || term->operands.empty()) return import_node(*term, strict);
  auto& memo = strict ? strict_ : relaxed_;
  if (const auto known = memo.find(term.get()); known != memo.end()) return known->second;
  const Expr result = import_node(*term, strict);
  memo.emplace(term.get(), result);
  return result;
}

Expr Importer::import_node(const Term& term, bool strict) {
  ir::Arena& arena = builder_.arena();
  const ir::Type type = working_type(term.type, strict);
  if (const auto* operation = term.as<Term::Operation>()) {
    return import_operation(term, operation->op, strict || operation->is_strict, strict);
  }
  if (const auto* literal = term.as<Term::Literal>()) {
    if (type.is_floating()) return arena.float_literal(type, literal->value.floating);
    return arena.literal(type == types::i32 ? types::exact : type, literal->value.integer);
  }
  if (const auto* string = term.as<Term::String>()) return arena.string(string->text);
  if (term.as<Term::StrictFloat>()) return import(term.operands[0], true);

  std::vector<Expr> operands;
  operands.reserve(term.operands.size());
  if (const auto* call = term.as<Term::ExternCall>()) {
    for (const TermPtr& operand : term.operands) {
      operands.push_back(as_data(import(operand, strict), strict));
    }
    using enum ir::Callee::Linkage;
    const ir::Callee* const callee =
        arena.declare(ir::Callee{call->name, call->is_pure ? PureFunction : Function});
    return builder_.build(Op::Call, type, operands, ir::payload_of(callee));
  }
  for (const TermPtr& operand : term.operands) {
    operands.push_back(as_coordinate(builder_, import(operand, strict)));
  }
  const Expr resolved = resolve_(term, operands);
  const bool is_call = term.as<Term::FuncCall>() || term.as<Term::ImageCall>();
  return is_call ? as_data(resolved, strict) : resolved;
}

Expr Importer::import_operation(const Term& term, Op op, bool strict, bool strict_operands) {
  std::vector<Expr> operands;
  operands.reserve(term.operands.size());
  for (const TermPtr& operand : term.operands) operands.push_back(import(operand, strict_operands));

  // On an unbounded integer, this is what a shift means.
  constexpr int widest_shift = 30;
  if ((op == Op::Shl || op == Op::Shr) && operands[0].type().is_exact() &&
      operands[1].is(Op::Literal) && operands[1].integer() >= 0 &&
      operands[1].integer() <= widest_shift) {
    const Expr scale = builder_.coordinate(ir::Integer{1} << operands[1].integer());
    return builder_.make(op == Op::Shl ? Op::Mul : Op::Div, {operands[0], scale});
  }

  const bool has_condition = op == Op::Select || op == Op::If;
  const bool on_coordinates =
      applies_to_coordinates(op) && std::all_of(operands.begin() + has_condition, operands.end(),
                                                [](Expr e) { return e.type().is_exact(); });
  if (op == Op::Cast && on_coordinates && term.type == types::i32) return operands[0];
  if (on_coordinates && op != Op::Cast) {
    return builder_.build(op, ir::result_type(op, operands), operands);
  }

  if (op == Op::Reinterpret) strict = true;
  for (Expr& operand : operands) operand = as_data(operand, strict);
  const ir::Type type = working_type(term.type, strict);
  return op == Op::Cast ? builder_.cast(type, operands[0]) : builder_.build(op, type, operands);
}

} // namespace sylvite::pipeline
