#include "frontend/reductions/value_ranges.h"

#include "frontend/reductions/growth.h"
#include "frontend/reductions/intermediate.h"
#include "ir/pipeline/term_walk.h"

#include <algorithm>
#include <cmath>

namespace sylvite::frontend {
namespace {

using ir::Facts;
using ir::Integer;
constexpr Integer endless = ValueRange::endless;

/// What is known of a value from its type alone.
ValueRange any(ir::Type type) {
  return type.is_floating() ? ValueRange{} : ValueRange::of(type);
}

Integer end_of(double value) {
  return std::abs(value) < static_cast<double>(endless) ? static_cast<Integer>(value)
                                                        : (value < 0 ? -endless : endless);
}

ValueRange of_literal(const ir::Scalar& value) {
  if (!value.type.is_floating()) return ValueRange::point(value.integer);
  const Integer below = end_of(std::floor(value.floating));
  const Integer above = end_of(std::ceil(value.floating));
  if (below <= -endless || above >= endless) return {};
  return {below, above, below == above};
}

/// The range after its values are rounded to a floating type, which keeps their order.
ValueRange rounded(const ValueRange& range, ir::Type type) {
  const auto round = [&](Integer end) { return end_of(ir::Scalar::of(type, end).floating); };
  const ValueRange result{round(range.min), round(range.max)};
  return {result.min, result.max, range.is_whole && -endless < result.min && result.max < endless};
}

/// The range of the result of unbounded arithmetic, once it is a value of the type.
ValueRange stored(const ValueRange& range, ir::Type type) {
  if (type.is_floating()) return rounded(range, type);
  return range.is_within(any(type)) ? range : any(type);
}

ValueRange saturated(const ValueRange& range, ir::Type type) {
  return {std::clamp(range.min, type.min(), type.max()),
          std::clamp(range.max, type.min(), type.max()), true};
}

Facts facts_of(const ValueRange& range) {
  return {static_cast<int64_t>(std::clamp<Integer>(range.min, Facts::no_min, Facts::no_max - 1)),
          static_cast<int64_t>(std::clamp<Integer>(range.max, Facts::no_min + 1, Facts::no_max))};
}

ValueRange range_of(const Facts& facts, bool is_whole) {
  return {facts.has_min() ? facts.min : -endless, facts.has_max() ? facts.max : endless, is_whole};
}

ValueRange of_square(ScratchIr& scratch, const ValueRange& range) {
  const ir::Expr x = scratch.unknown(ir::types::exact64, facts_of(range));
  return range_of(scratch.builder().mul(x, x).facts(), range.is_whole);
}

/// The operator on unbounded integers that gives the same result, unless that wraps or rounds.
std::optional<Op> unbounded_form(Op op) {
  switch (op) {
  case Op::Add:
  case Op::Sub:
  case Op::Mul:
  case Op::Min:
  case Op::Max:
  case Op::Abs:
  case Op::Absd: return op;
  case Op::WideningAdd: return Op::Add;
  case Op::WideningSub: return Op::Sub;
  case Op::WideningMul: return Op::Mul;
  default: return std::nullopt;
  }
}

bool has_term_at_every_point(ValueRanges& ranges, const pipeline::Definition& update) {
  const auto is_not_empty = [&](const auto& rvar) { return ranges.of(rvar.extent).min > 0; };
  return !is_scatter(update) && update.predicates.empty() &&
         (!update.domain || std::ranges::all_of(update.domain->dimensions, is_not_empty));
}

} // namespace

ValueRange ValueRange::of(ir::Type type) {
  if (!type.is_floating()) return {type.min(), type.max(), true};
  Integer limit = 1;
  while (ir::Scalar::of(type, limit + 1) != ir::Scalar::of(type, limit)) limit *= 2;
  return {-limit, limit, true};
}

ValueRange hull(const ValueRange& a, const ValueRange& b) {
  return {std::min(a.min, b.min), std::max(a.max, b.max), a.is_whole && b.is_whole};
}

ValueRange intersection(const ValueRange& a, const ValueRange& b) {
  return {std::max(a.min, b.min), std::min(a.max, b.max), a.is_whole || b.is_whole};
}

std::string to_string(const ValueRange& range) {
  return format("[{}, {}]", range.min <= -endless ? "-inf" : ir::to_string(range.min),
                range.max >= endless ? "inf" : ir::to_string(range.max));
}

ValueRange ValueRanges::of(const TermPtr& term) {
  if (const auto known = terms_.find(term); known != terms_.end()) return known->second;
  const ValueRange range = find(term);
  terms_.emplace(term, range);
  return range;
}

ValueRange ValueRanges::of(Op op, const std::vector<ValueRange>& operands) {
  std::vector<ir::Expr> unknowns;
  for (const ValueRange& operand : operands) {
    unknowns.push_back(scratch_.unknown(ir::types::exact64, facts_of(operand)));
  }
  return range_of(scratch_.builder().build(op, ir::types::exact64, unknowns).facts(),
                  std::ranges::all_of(operands, &ValueRange::is_whole));
}

ValueRange ValueRanges::find(const TermPtr& term) {
  if (const auto* literal = term->as<Term::Literal>()) return of_literal(literal->value);
  if (const auto* step = term->as<Term::Operation>()) return of_operation(step->op, *term);
  if (const auto* call = term->as<Term::FuncCall>()) {
    return of_component(*call->function, call->component);
  }
  if (term->as<Term::StrictFloat>() || term->as<Term::MemoizeTag>()) return of(term->operands[0]);
  ValueRange range = any(term->type);
  if (const auto* rvar = term->as<Term::ReductionVariable>()) {
    const auto& dimension = rvar->domain->dimensions[rvar->dimension];
    const ValueRange min = of(dimension.min);
    const Integer last_step = std::max<Integer>(of(dimension.extent).max - 1, 0);
    range = intersection(range, {min.min, min.max + last_step});
  } else if (const auto* value = term->as<Term::ParameterValue>()) {
    const Parameter& parameter = *value->parameter;
    if (parameter.min && parameter.min->as<Term::Literal>()) range.min = of(parameter.min).min;
    if (parameter.max && parameter.max->as<Term::Literal>()) range.max = of(parameter.max).max;
  }
  return range;
}

ValueRange ValueRanges::of_operation(Op op, const Term& term) {
  const ir::Type type = term.type;
  if (type.is_bool() || op == Op::Fail) return any(type);
  std::vector<ValueRange> operands;
  for (const TermPtr& operand : term.operands) operands.push_back(of(operand));
  if (const auto unbounded = unbounded_form(op)) {
    const ValueRange range = of(*unbounded, operands);
    const bool is_square =
        unbounded == Op::Mul && pipeline::same_structure(term.operands[0], term.operands[1]);
    return stored(is_square ? intersection(range, of_square(scratch_, operands[0])) : range, type);
  }

  const ValueRange& first = operands[0];
  switch (op) {
  case Op::Data:
  case Op::Likely:
  case Op::Print:
  case Op::PromiseClamped: return first;
  case Op::Select:
  case Op::If: return hull(operands[1], operands[2]);
  case Op::Neg: return of(Op::Sub, {ValueRange::point(0), first});
  case Op::Floor:
  case Op::Ceil:
  case Op::Round:
  case Op::Trunc: return rounded({first.min, first.max, true}, type);
  case Op::Cast:
    if (type.is_floating() || !term.operands[0]->type.is_floating()) return stored(first, type);
    // A float that is not bounded may be NaN, which gives 0.
    if (first.min <= -endless || first.max >= endless) {
      return hull(saturated(first, type), ValueRange::point(0));
    }
    return saturated(first, type);
  default: return of_wrapping(op, term, operands);
  }
}

ValueRange ValueRanges::of_wrapping(Op op, const Term& term,
                                    const std::vector<ValueRange>& operands) {
  if (!term.type.is_wrapping()) return any(term.type);
  std::vector<ir::Expr> unknowns;
  for (size_t i = 0; i < operands.size(); ++i) {
    // An amount may come with either sign, but in a rule it has the type of the value.
    const bool is_plain_amount = op == Op::Shl && operands[i].is_within(any(term.type));
    const ir::Type type = is_plain_amount ? term.type : term.operands[i]->type;
    if (!type.is_wrapping()) return any(term.type);
    const bool is_constant = operands[i].min == operands[i].max;
    unknowns.push_back(is_constant ? scratch_.builder().literal(type, operands[i].min)
                                   : scratch_.unknown(type, facts_of(operands[i])));
  }
  const Facts facts = scratch_.builder().build(op, term.type, unknowns).facts();
  return intersection(range_of(facts, true), any(term.type));
}

ValueRange ValueRanges::of_component(const Function& function, int component) {
  const ir::Type type = function.types[component];
  // An update that reads its own Func finds this first entry.
  const auto [entry, is_new] = components_.try_emplace({&function, component}, any(type));
  if (!is_new || function.external) return entry->second;
  const Growth growth(*this, function, component);
  if (growth.unsupported || growth.is_bitwise) return entry->second;
  const bool loses_start = fold_that_replaces_start(*this, function, component) &&
                           has_term_at_every_point(*this, function.definitions[1]);
  const ValueRange range = growth.range_from(
      loses_start ? *growth.replacements : of(function.definitions.front().values[component]));
  const bool has_rounded = !growth.sums.empty() && !range.is_within(ValueRange::of(type));
  return entry->second = has_rounded ? any(type) : range;
}

} // namespace sylvite::frontend
