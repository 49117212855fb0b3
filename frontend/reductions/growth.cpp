#include "frontend/reductions/growth.h"

#include "ir/pipeline/scatter.h"
#include "ir/pipeline/term_walk.h"

#include <algorithm>

namespace sylvite::frontend {
namespace {

bool is_rvar(const TermPtr& term, int dimension) {
  const auto* rvar = term->as<Term::ReductionVariable>();
  return rvar && rvar->dimension == dimension;
}

} // namespace

std::optional<Fold> fold_through_strict(FoldFinder& finder, const TermPtr& value, int component) {
  if (!value->as<Term::StrictFloat>()) return finder.fold(value, component);
  std::optional<Fold> fold = fold_through_strict(finder, value->operands[0], component);
  if (!fold) return fold;
  for (TermPtr* part : {&fold->term, &fold->subtracted}) {
    if (*part) *part = make_term(Term::StrictFloat{}, (*part)->type, {*part});
  }
  return fold;
}

std::optional<Fold> scan_in_place(const FoldFinder& finder, const pipeline::Definition& update,
                                  int component) {
  const TermPtr& value = update.values[component];
  const std::optional<Op> op = op_of(value);
  if ((op != Op::Add && op != Op::Min && op != Op::Max) || !update.domain) return std::nullopt;
  for (int d = 0; d < std::ssize(update.domain->dimensions); ++d) {
    const auto names_it = [&](const TermPtr& arg) { return is_rvar(arg, d); };
    if (std::ranges::none_of(update.args, names_it)) return std::nullopt;
  }
  const bool is_on_left = finder.old_component(value->operands[0]) == component;
  const TermPtr& here = value->operands[!is_on_left];
  const TermPtr& behind = value->operands[is_on_left];
  if (finder.old_component(here) != component || behind->node != here->node) return std::nullopt;
  return Fold{op, behind, here};
}

std::optional<Fold> fold_that_replaces_start(ValueRanges& ranges, const Function& function,
                                             int component) {
  const TermPtr& start = function.definitions.front().values[component];
  const auto* literal = start->as<Term::Literal>();
  if (!literal || function.definitions.size() < 2) return std::nullopt;
  FoldFinder finder(function, function.definitions[1]);
  auto fold = fold_through_strict(finder, function.definitions[1].values[component], component);
  if (!fold || !fold->op || !finder.old_component(fold->old)) return std::nullopt;
  const Op op = *fold->op;
  if (op != Op::Min && op != Op::Max && op != Op::BitAnd) return std::nullopt;
  if (pipeline::same_structure(start, identity_term(op, start->type))) return fold;

  const ir::Scalar& value = literal->value;
  const double at = value.type.is_floating() ? value.floating : static_cast<double>(value.integer);
  const ValueRange terms = ranges.of(fold->term);
  const bool is_beyond = op == Op::Min ? static_cast<double>(terms.max) < at
                                       : op == Op::Max && at < static_cast<double>(terms.min);
  return is_beyond ? fold : std::nullopt;
}

Growth::Growth(ValueRanges& ranges, const Function& function, int component) : ranges_(ranges) {
  for (size_t index = 1; index < function.definitions.size() && !unsupported; ++index) {
    const bool is_known = add(function, function.definitions[index], component);
    if (!is_known || (is_bitwise && !sums.empty())) unsupported = index;
  }
}

bool Growth::add(const Function& function, const pipeline::Definition& update, int component) {
  const TermPtr& value = update.values[component];
  if (value->as<Term::Undefined>()) return true;
  if (pipeline::assignments_of(update).size() > 1) return false;
  FoldFinder finder(function, update);
  if (!finder.reads_func(value)) {
    add_replacement(value);
    return true;
  }
  if (const std::optional<Fold> scan = scan_in_place(finder, update, component)) {
    is_modular = is_modular && scan->op == Op::Add;
    if (scan->op != Op::Add) return true;
    const ValueRange before =
        range_from(ranges_.of(function.definitions.front().values[component]));
    add_sum(update, scan->old, hull(before, ValueRange::point(0)));
    return true;
  }
  const std::optional<Fold> fold = fold_through_strict(finder, value, component);
  if (!fold || !fold->op) return fold.has_value();
  is_modular = is_modular && fold->op == Op::Add;
  switch (*fold->op) {
  case Op::Add:
  case Op::SaturatingAdd:
  case Op::SaturatingSub: add_sum(update, fold->old, step_of(*fold)); return true;
  case Op::BitAnd:
  case Op::BitOr:
  case Op::BitXor: is_bitwise = true; [[fallthrough]];
  case Op::Min:
  case Op::Max:
  case Op::And:
  case Op::Or: add_replacement(fold->term); return true;
  default: return false;
  }
}

ValueRange Growth::step_of(const Fold& fold) const {
  ValueRange step = ValueRange::point(0);
  const auto move = [&](Op direction, const TermPtr& term) {
    if (term) step = ranges_.of(direction, {step, hull(ranges_.of(term), ValueRange::point(0))});
  };
  move(fold.op == Op::SaturatingSub ? Op::Sub : Op::Add, fold.term);
  move(Op::Sub, fold.subtracted);
  return step;
}

void Growth::add_sum(const pipeline::Definition& update, const TermPtr& old,
                     const ValueRange& step) {
  Sum& sum = sums.emplace_back(step);
  for (int d = 0; update.domain && d < std::ssize(update.domain->dimensions); ++d) {
    // In `f(r.x) += g(r.x, r.y)`, all the steps behind a value have one `r.x`.
    bool is_fixed = false;
    for (size_t i = 0; i < update.args.size(); ++i) {
      is_fixed = is_fixed || (is_rvar(update.args[i], d) && is_rvar(old->operands[i], d));
    }
    if (!is_fixed) sum.extents.push_back(update.domain->dimensions[d].extent);
  }
}

void Growth::add_replacement(const TermPtr& term) {
  const ValueRange range = ranges_.of(term);
  replacements = hull(replacements.value_or(range), range);
}

ValueRange Growth::base_from(const ValueRange& start) const {
  return hull(start, replacements.value_or(start));
}

ValueRange Growth::range_from(const ValueRange& start, Extents extents) const {
  ValueRange range = base_from(start);
  for (const Sum& sum : sums) {
    ValueRange total = sum.step;
    for (const TermPtr& extent : sum.extents) {
      const ValueRange known = ranges_.of(extent);
      const ir::Integer least = std::min(std::max<ir::Integer>(known.min, 1), known.max);
      const ir::Integer count = extents == Extents::Greatest ? known.max : least;
      total = ranges_.of(Op::Mul, {total, ValueRange::point(std::max<ir::Integer>(count, 0))});
    }
    range = ranges_.of(Op::Add, {range, total});
  }
  return range;
}

} // namespace sylvite::frontend
