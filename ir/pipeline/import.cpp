#include "ir/pipeline/import.h"

#include "ir/core/diagnostic.h"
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

/// A min or a max that changes no value is simplified away, yet it may have been written to bound a
/// sum of terms that cancel, such as `x / 8 * 16 - x`. A promise keeps that bound.
Expr build_keeping_bounds(ir::Builder& builder, Op op, std::span<const Expr> operands) {
  const Expr result = builder.build(op, ir::result_type(op, operands), operands);
  const bool is_limited_sum =
      (op == Op::Min || op == Op::Max) && (result.is(Op::Add) || result.is(Op::Sub));
  if (!is_limited_sum || result != operands[0]) return result;
  return op == Op::Min ? builder.make(Op::PromiseClamped, {result, result, operands[1]})
                       : builder.make(Op::PromiseClamped, {result, operands[1], result});
}

/// Finds how much of an expression of i32 data can be read as arithmetic on coordinates.
class Promotion {
public:
  enum class Reach : uint8_t {
    Bounded,    ///< Only arithmetic whose operands have bounds, so that other data still wraps.
    Everything, ///< All of it, i64 too: the user's word that an index does not overflow.
  };

  /// An end is known if coordinates or the range of narrow data bound it.
  struct Promoted {
    Expr value;
    bool has_min = true;
    bool has_max = true;
    bool has_coordinate = false;
  };

  Promotion(ir::Builder& builder, Reach reach) : builder_(builder), reach_(reach) {}

  Promoted operator()(Expr e) {
    if (e.is(Op::Data)) return {.value = e[0], .has_coordinate = true};
    if (const Promoted* known = memo_.find(e)) return *known;
    std::optional<Promoted> result = e.is(Op::Cast) ? promote_cast(e) : promote_operator(e);
    if (!result) result = convert(e);
    memo_.set(e, *result);
    return *result;
  }

private:
  static ir::Type exact_like(Expr e) { return e.type().with_kind(ir::Kind::Exact); }

  Promoted convert(Expr data) {
    return {builder_.cast(exact_like(data), data), data.facts().min > types::i32.min(),
            data.facts().max < types::i32.max()};
  }

  std::optional<Promoted> promote_cast(Expr e) {
    const Expr source = e[0];
    // A float that is turned into an index is a position, and its bounds come from the float's.
    if (source.type().is_floating())
      return Promoted{.value = convert(e).value, .has_coordinate = true};
    if (reach_ == Reach::Bounded) return std::nullopt;

    const auto is_wide_int = [](Expr x) {
      return x.type() == types::i32 || x.type() == types::i64;
    };
    Expr value = source.type().is_exact() ? source : Expr();
    if (is_wide_int(source)) value = (*this)(source).value;
    if ((source.is(Op::Abs) || source.is(Op::Absd)) && is_wide_int(source[0])) {
      std::vector<Expr> operands;
      for (const Expr operand : source.operands()) operands.push_back((*this)(operand).value);
      value = builder_.build(source.op(), operands[0].type(), operands);
    }
    if (!value) return std::nullopt;
    return Promoted{builder_.cast(exact_like(e), value)};
  }

  std::optional<Promoted> promote_operator(Expr e) {
    if (!applies_to_coordinates(e.op())) return std::nullopt;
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
    const bool may_overflow = e.is(Op::Add) || e.is(Op::Sub) || e.is(Op::Mul) || e.is(Op::Div);
    if (reach_ == Reach::Bounded &&
        (!all.has_coordinate || (may_overflow && !(all.has_min && all.has_max)))) {
      return std::nullopt;
    }

    if (e.is(Op::Min)) all.has_max = any.has_max;
    if (e.is(Op::Max)) all.has_min = any.has_min;
    if (e.is(Op::Mod)) all.has_min = all.has_max = last.has_min && last.has_max;
    if (e.is(Op::PromiseClamped)) all.has_min = all.has_max = true;
    all.value = builder_.build(e.op(), exact_like(e), operands);
    return all;
  }

  ir::Builder& builder_;
  Reach reach_;
  ir::ExprMap<Promoted> memo_;
};

} // namespace

ir::Type working_type(ir::Type type, bool strict_float) {
  const bool relaxed = !strict_float && (type == types::f32 || type == types::f64);
  return relaxed ? type.with_kind(ir::Kind::Real) : type;
}

Expr as_coordinate(ir::Builder& builder, Expr e) {
  if (e.type() != types::i32) return builder.cast(types::exact, e);
  const Promotion::Promoted careful = Promotion(builder, Promotion::Reach::Bounded)(e);
  if (careful.has_min && careful.has_max) return careful.value;
  return Promotion(builder, Promotion::Reach::Everything)(e).value;
}

Importer::Importer(ir::Builder& builder, Resolve resolve, bool strict_float, bool checks_promises)
    : builder_(builder), resolve_(std::move(resolve)), strict_float_(strict_float),
      checks_promises_(checks_promises) {}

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

/// The promised value, or a failure if it is out of its range.
Expr Importer::checked_promise(std::span<const Expr> operands) {
  const auto comparable = [&](Expr e) {
    return e.type().is_exact() ? builder_.cast(types::i32, e) : e;
  };
  const Expr value = comparable(operands[0]);
  const Expr low = comparable(operands[1]);
  const Expr high = comparable(operands[2]);
  ir::Arena& arena = builder_.arena();
  const Expr failure = builder_.make(Op::Fail, operands[0].type(),
                                     {arena.string("error: `unsafe_promise_clamped` was given "),
                                      value, arena.string(", which is not in ["), low,
                                      arena.string(", "), high, arena.string("]")});
  const Expr holds = builder_.both(builder_.le(low, value), builder_.le(value, high));
  return builder_.make(Op::If, {holds, operands[0], failure});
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
  if (term.as<Term::MemoizeTag>()) return import(term.operands[0], strict);
  if (term.as<Term::Scatter>()) {
    ir::fail({.message = "an update that uses `scatter` or `gather` is not a reduction"});
  }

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

  if (op == Op::Data) return as_data(operands[0], strict);
  if (op == Op::PromiseClamped && checks_promises_) operands[0] = checked_promise(operands);
  // A failure has no value, so `require` of a coordinate is a coordinate.
  if (op == Op::If && operands[1].type().is_exact() && operands[2].is(Op::Fail)) {
    operands[2] = builder_.build(Op::Fail, operands[1].type(), operands[2].operands());
  }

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
  if (on_coordinates && op != Op::Cast) return build_keeping_bounds(builder_, op, operands);

  if (op == Op::Reinterpret) strict = true;
  for (Expr& operand : operands) operand = as_data(operand, strict);
  const ir::Type type = working_type(term.type, strict);
  return op == Op::Cast ? builder_.cast(type, operands[0]) : builder_.build(op, type, operands);
}

} // namespace sylvite::pipeline
