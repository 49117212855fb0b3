#include "frontend/reductions/growth.h"

#include <algorithm>

namespace sylvite::frontend {

std::optional<Fold> fold_through_strict(FoldFinder& finder, const TermPtr& value, int component) {
  if (!value->as<Term::StrictFloat>()) return finder.fold(value, component);
  std::optional<Fold> fold = fold_through_strict(finder, value->operands[0], component);
  if (!fold) return fold;
  for (TermPtr* part : {&fold->term, &fold->subtracted}) {
    if (*part) *part = make_term(Term::StrictFloat{}, (*part)->type, {*part});
  }
  return fold;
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
  FoldFinder finder(function, update);
  if (!finder.reads_func(value)) {
    add_replacement(value);
    return true;
  }
  const std::optional<Fold> fold = fold_through_strict(finder, value, component);
  if (!fold || !fold->op) return fold.has_value();
  is_modular = is_modular && fold->op == Op::Add;
  switch (*fold->op) {
  case Op::Add:
  case Op::SaturatingAdd:
  case Op::SaturatingSub:
    add_sum(update, *fold, finder.old_component(fold->old).has_value());
    return true;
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

void Growth::add_sum(const pipeline::Definition& update, const Fold& fold, bool is_in_place) {
  Sum sum{ValueRange::point(0)};
  const auto move = [&](Op direction, const TermPtr& term) {
    if (!term) return;
    sum.step = ranges_.of(direction, {sum.step, hull(ranges_.of(term), ValueRange::point(0))});
  };
  move(fold.op == Op::SaturatingSub ? Op::Sub : Op::Add, fold.term);
  move(Op::Sub, fold.subtracted);

  for (int d = 0; update.domain && d < std::ssize(update.domain->dimensions); ++d) {
    // In `f(r.x) += g(r.x, r.y)`, each point is reached by one value of `r.x`.
    const bool picks_the_point = std::ranges::any_of(update.args, [&](const TermPtr& arg) {
      const auto* rvar = arg->as<Term::ReductionVariable>();
      return rvar && rvar->dimension == d;
    });
    if (!is_in_place || !picks_the_point)
      sum.extents.push_back(update.domain->dimensions[d].extent);
  }
  sums.push_back(std::move(sum));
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
