#include "frontend/reductions/retype.h"

#include "ir/algebra/reduction_laws.h"

#include <algorithm>

namespace sylvite::frontend {

TermPtr Retyper::operator()(const TermPtr& term) {
  if (const auto known = retyped_.find(term); known != retyped_.end()) return known->second;
  const TermPtr result = find(term);
  retyped_.emplace(term, result);
  return result;
}

TermPtr Retyper::find(const TermPtr& term) {
  if (term->as<Term::Undefined>()) return make_term(Term::Undefined{}, type_);
  const std::optional<Op> op = op_of(term);
  if (term->type == type_ || !op) return convert(term);
  if (op == Op::Cast && ranges_.of(term->operands[0]).is_within(ValueRange::of(term->type))) {
    return (*this)(term->operands[0]);
  }
  if (!can_compute_at_type(*op, term)) return convert(term);

  std::vector<TermPtr> operands = term->operands;
  for (size_t i = op == Op::Select ? 1 : 0; i < operands.size(); ++i) {
    operands[i] = (*this)(operands[i]);
  }
  if (op != Op::Neg) return operation_term(*op, std::move(operands));
  return operation_term(Op::Sub, {literal_term(ir::Scalar::of(type_, 0)), operands[0]});
}

bool Retyper::can_compute_at_type(Op op, const TermPtr& term) {
  const auto operands_fit = [&](ir::Type type) {
    return std::ranges::all_of(term->operands, [&](const TermPtr& operand) {
      return ranges_.of(operand).is_within(ValueRange::of(type));
    });
  };
  if (!type_.is_wrapping()) return false;
  if (term->type.is_floating()) {
    // The greatest exact integer is also what the next one rounds to.
    const ValueRange exact = ValueRange::of(term->type);
    if (!ranges_.of(term).is_within({exact.min + 1, exact.max - 1})) return false;
    if (!operands_fit(ir::types::i64)) return false;
  } else if (term->type.bits <= type_.bits) {
    return false;
  }
  switch (op) {
  case Op::Min:
  case Op::Max: return operands_fit(type_);
  case Op::Add: return ir::laws::narrow_sum.has(type_);
  case Op::Neg:
  case Op::Sub: return ir::laws::narrow_difference.has(type_);
  case Op::Mul: return ir::laws::narrow_product.has(type_);
  case Op::Select: return ir::laws::narrow_choice.has(type_);
  default: return false;
  }
}

TermPtr Retyper::convert(const TermPtr& term) {
  const ValueRange range = ranges_.of(term);
  const bool would_saturate = term->type.is_floating() && type_.is_wrapping() &&
                              range.is_within(ValueRange::of(ir::types::i64)) &&
                              !range.is_within(ValueRange::of(type_));
  return cast_term(type_, would_saturate ? cast_term(ir::types::i64, term) : term);
}

TermPtr Retyper::fold(const Fold& fold, const TermPtr& old, bool may_saturate) {
  if (!fold.op) return old;
  Op op = *fold.op;
  const bool keeps_saturating = may_saturate && type_.is_wrapping();
  if (op == Op::SaturatingAdd && !keeps_saturating) op = Op::Add;
  if (op == Op::SaturatingSub && !keeps_saturating) op = Op::Sub;
  if (op == Op::And) op = Op::Min;
  if (op == Op::Or) op = Op::Max;

  const bool is_arithmetic =
      op == Op::Add || op == Op::Sub || op == Op::Mul || op == Op::Min || op == Op::Max;
  const bool is_on_bits = op == Op::BitAnd || op == Op::BitOr || op == Op::BitXor ||
                          op == Op::SaturatingAdd || op == Op::SaturatingSub;
  if (type_.is_bool() || !(is_arithmetic || (is_on_bits && type_.is_wrapping()))) return nullptr;
  const TermPtr result = fold.term ? operation_term(op, {old, (*this)(fold.term)}) : old;
  return fold.subtracted ? operation_term(Op::Sub, {result, (*this)(fold.subtracted)}) : result;
}

} // namespace sylvite::frontend
