#include "frontend/reductions/factors.h"

#include "frontend/uses.h"
#include "ir/algebra/laws.h"
#include "ir/algebra/monotonic.h"
#include "ir/pipeline/term_walk.h"

#include <algorithm>

namespace sylvite::frontend {
namespace {

/// A part of a term that would make more sums than this stays whole.
constexpr size_t most_monomials = 16;

/// An invariant term, written without the RVars that it still names.
TermPtr at_first_point(const TermPtr& invariant) {
  return pipeline::TermRewrite([](const TermPtr& term) {
    if (const auto* rvar = term->as<Term::ReductionVariable>()) {
      return rvar->domain->dimensions[rvar->dimension].min;
    }
    return term;
  })(invariant);
}

/// A promise about RVars, such as that of a tail, holds only under its guards.
bool is_guarded_promise(const TermPtr& term) {
  if (op_of(term) != Op::PromiseClamped) return false;
  const Uses uses({term->operands[0]});
  return !uses.rvars.empty() && uses.func_calls.empty() && !uses.reads_image;
}

TermPtr without_promises(const TermPtr& root) {
  return pipeline::TermRewrite([](const TermPtr& term) {
    return is_guarded_promise(term) ? term->operands[0] : term;
  })(root);
}

ir::Direction direction_along(ScratchIr& scratch, const TermPtr& term, const TermPtr& rvar) {
  return ir::direction(scratch.builder(), scratch.value(term), scratch.resolve(*rvar, {}).symbol());
}

/// A coordinate that never falls is under its promised limit at the first point, if it is at any.
/// So a min may stand for the promise there, and keep a tile that has no terms from reading.
TermPtr with_promises_as_limits(ScratchIr& scratch, const TermPtr& root) {
  return pipeline::TermRewrite([&](const TermPtr& term) {
    if (!is_guarded_promise(term)) return term;
    const TermPtr &value = term->operands[0], &limit = term->operands[2];
    const auto never_falls = [&](const TermPtr& rvar) {
      const ir::Direction way = direction_along(scratch, value, rvar);
      return way == ir::Direction::Rising || way == ir::Direction::Constant;
    };
    const bool may_limit =
        Uses({limit}).rvars.empty() && std::ranges::all_of(Uses({value}).rvars, never_falls);
    return may_limit ? operation_term(Op::Min, {value, limit}) : value;
  })(root);
}

/// A condition on coordinates, at the corner of the domain where it holds if it ever does; or null.
TermPtr at_best_point(ScratchIr& scratch, const TermPtr& predicate) {
  const ir::Expr condition = scratch.value(predicate);
  if (condition.has(ir::ReadsMemory) || condition.has(ir::HasEffect)) return nullptr;
  bool is_monotonic = true;
  const TermPtr result = pipeline::TermRewrite([&](const TermPtr& term) {
    const auto* rvar = term->as<Term::ReductionVariable>();
    if (!rvar) return term;
    const auto& [name, min, extent] = rvar->domain->dimensions[rvar->dimension];
    const ir::Direction way = direction_along(scratch, predicate, term);
    is_monotonic = is_monotonic && way != ir::Direction::Unknown;
    const TermPtr last = operation_term(Op::Sub, {extent, coordinate_literal(1)});
    return way == ir::Direction::Rising ? operation_term(Op::Add, {min, last}) : min;
  })(predicate);
  return is_monotonic ? result : nullptr;
}

std::vector<Monomial> negated(std::vector<Monomial> monomials) {
  for (Monomial& monomial : monomials) monomial.is_negated = !monomial.is_negated;
  return monomials;
}

/// `a op b`, where null stands for the identity.
TermPtr join(Op op, const TermPtr& a, const TermPtr& b) {
  if (!b) return a;
  if (a) return operation_term(op, {a, b});
  return op == Op::Sub ? operation_term(op, {identity_term(Op::Add, b->type), b}) : b;
}

} // namespace

std::optional<Op> scaling_of(Op reduction, ir::Type type) {
  for (const Op scaling : {Op::Mul, Op::Add, Op::And, Op::Or, Op::BitAnd, Op::BitOr}) {
    const bool needs_no_wrap = scaling == Op::Add && type.is_wrapping();
    const ir::Type lawful = needs_no_wrap ? ir::types::exact : law_type(type);
    if (ir::distributes_over(scaling, reduction, lawful) && regroups(scaling, type)) return scaling;
  }
  return std::nullopt;
}

std::vector<TermPtr> conditions_on_vars(const pipeline::Definition& update) {
  ScratchIr scratch;
  std::vector<TermPtr> conditions;
  std::vector<TermPtr> pending = update.predicates;
  while (!pending.empty()) {
    const TermPtr predicate = without_promises(pending.back());
    pending.pop_back();
    if (op_of(predicate) == Op::And) {
      std::ranges::copy(predicate->operands, std::back_inserter(pending));
    } else if (const TermPtr weakest = at_best_point(scratch, predicate)) {
      conditions.push_back(weakest);
    }
  }
  return conditions;
}

std::vector<Monomial> Factoriser::expand(const Fold& fold) {
  Monomials all = fold.term ? expand(fold.term) : Monomials{};
  if (fold.subtracted) std::ranges::copy(negated(expand(fold.subtracted)), std::back_inserter(all));
  return all;
}

const Factoriser::Monomials& Factoriser::expand(const TermPtr& term) {
  if (const auto known = expansions_.find(term); known != expansions_.end()) return known->second;
  Monomials result;
  if (!scratch_.varies_with_rvars(scratch_.value(without_promises(term)))) {
    const TermPtr factor = at_first_point(with_promises_as_limits(scratch_, term));
    result = {{.factor = cast_term(options_.type, factor)}};
  } else {
    result = expand_operation(term);
  }
  if (result.empty() || result.size() > most_monomials) {
    result = {{.varying = cast_term(options_.type, term)}};
  }
  return expansions_[term] = std::move(result);
}

Factoriser::Monomials Factoriser::expand_operation(const TermPtr& term) {
  const std::optional<Op> op = op_of(term);
  const bool is_signed = (op == Op::Sub || op == Op::Neg) && signs_regroup(term->type);
  const bool has_signs = is_signed && reduction_ == Op::Add;
  Monomials result;
  if (has_signs && op == Op::Neg) {
    result = negated(expand(term->operands[0]));
  } else if (has_signs || op == reduction_) {
    result = concatenate(term);
  } else if (op == scaling_ || (is_signed && op == Op::Sub && scaling_ == Op::Add)) {
    result = multiply(term);
  } else if (op == Op::WideningMul || op == Op::WideningAdd) {
    result = expand(operation_term(
        op == Op::WideningMul ? Op::Mul : Op::Add,
        {cast_term(term->type, term->operands[0]), cast_term(term->type, term->operands[1])}));
  }
  const bool has_gain = std::ranges::any_of(result, [&](const Monomial& monomial) {
    return options_.splits_offsets ? monomial.factor != nullptr : monomial.is_hoistable();
  });
  return has_gain ? result : Monomials{};
}

Factoriser::Monomials Factoriser::concatenate(const TermPtr& term) {
  Monomials all = expand(term->operands[0]);
  const Monomials& right = expand(term->operands[1]);
  std::ranges::copy(op_of(term) == Op::Sub ? negated(right) : right, std::back_inserter(all));
  return all;
}

Factoriser::Monomials Factoriser::multiply(const TermPtr& term) {
  const Op op = *op_of(term);
  const Monomials& left = expand(term->operands[0]);
  Monomials right = expand(term->operands[1]);
  // Subtracting a min would make it a max.
  if (op == Op::Sub && right.size() > 1) {
    right = {{.varying = cast_term(options_.type, term->operands[1])}};
  }
  Monomials all;
  for (const Monomial& a : left) {
    for (const Monomial& b : right) {
      const bool regroups_varying = b.varying && (a.varying || op == Op::Sub);
      all.push_back({.factor = join(op, a.factor, b.factor),
                     .varying = join(op, a.varying, b.varying),
                     .is_negated = a.is_negated != b.is_negated,
                     .is_regrouped = a.is_regrouped || b.is_regrouped || regroups_varying});
    }
  }
  return all;
}

} // namespace sylvite::frontend
