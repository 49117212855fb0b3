#include "frontend/reductions/disguised_folds.h"

#include "frontend/reductions/value_ranges.h"
#include "ir/algebra/reduction_laws.h"
#include "ir/pipeline/term_walk.h"

#include <sylvite/fixed_point.h>
#include <sylvite/intrinsics.h>
#include <sylvite/operators.h>

#include <algorithm>

namespace sylvite::frontend {
namespace {

using Terms = std::vector<TermPtr>;

/// The left sides of the laws that spell a saturating sum at the type. The operands of `sum` are
/// `x` and `y`, and they have that type or a wider one.
std::vector<Expr> saturating_sums(const Expr& x, const Expr& y, const Expr& sum, ir::Type type) {
  using namespace ir::laws;
  const Type narrow = public_type(type);
  const Expr top = literal(x.type(), type.max());
  std::vector<Expr> all;
  const auto add = [&](ir::TypeSet proved, std::initializer_list<Expr> spellings) {
    if (proved.has(type)) all.insert(all.end(), spellings);
  };
  if (x.type() != narrow) {
    add(saturates_wider, {saturating_cast(narrow, sum), cast(narrow, min(sum, top)),
                          cast(narrow, clamp(sum, 0, top))});
    return all;
  }
  add(saturates_past_room, {select(top - y < x, top, sum), select(top - y <= x, top, sum)});
  add(saturates_unless_room, {select(x < top - y, sum, top), select(x <= top - y, sum, top)});
  add(saturates_on_carry, {select(sum < x, top, sum)});
  add(saturates_by_min, {x + min(y, top - x)});
  if (saturates_wider.has(type)) all.push_back(saturating_cast(narrow, widening_add(x, y)));
  return all;
}

class Unmasker {
public:
  Unmasker(const TermPtr& value, const TermPtr& old) : value_(value), old_(old) {}

  /// If the value is `op(old, term)`, then the term is what it gives for the identity.
  std::optional<Fold> by_identity(Op op) {
    const TermPtr identity = identity_term(op, old_->type);
    if (!identity || !regroups(op, old_->type)) return std::nullopt;
    const TermPtr term = pipeline::TermRewrite(
        [&](const TermPtr& part) { return part->node == old_->node ? identity : part; })(value_);
    if (!is_value(operation_term(op, {old_, term})) &&
        !is_value(operation_term(op, {term, old_}))) {
      return std::nullopt;
    }
    return Fold{op, old_, term};
  }

  std::optional<Fold> as_saturating_sum(const TermPtr& part) {
    const ir::Type type = old_->type;
    const bool is_wider = part->type.bits > type.bits;
    if (part->type != type && !(is_wider && ranges_.of(part).is_within(ValueRange::of(type)))) {
      return std::nullopt;
    }
    const Expr a = Access::expr(cast_term(part->type, old_));
    const Expr b = Access::expr(part);
    for (const Expr& sum : {a + b, b + a}) {
      for (const auto& [x, y] : {std::pair(a, b), std::pair(b, a)}) {
        for (const Expr& spelling : saturating_sums(x, y, sum, type)) {
          if (is_value(Access::term(spelling)))
            return Fold{Op::SaturatingAdd, old_, cast_term(type, part)};
        }
      }
    }
    return std::nullopt;
  }

private:
  bool is_value(const TermPtr& term) { return scratch_.value(term) == scratch_.value(value_); }

  ScratchIr scratch_;
  ValueRanges ranges_;
  TermPtr value_;
  TermPtr old_;
};

} // namespace

std::optional<Fold> find_disguised_fold(const FoldFinder& finder, const Function& function,
                                        const TermPtr& value, int component) {
  Terms calls;
  Terms parts; // The largest that do not read the Func.
  bool is_plain = true;
  pipeline::TermWalk([&](const TermPtr& term) {
    if (!finder.reads_func(term)) return;
    if (is_call_of(term, function)) return calls.push_back(term);
    is_plain = is_plain && op_of(term);
    std::ranges::copy_if(term->operands, std::back_inserter(parts), [&](const TermPtr& part) {
      return !finder.reads_func(part) && part->type.is_wrapping();
    });
  })(value);
  const auto is_old = [&](const TermPtr& call) { return finder.old_component(call) == component; };
  if (!is_plain || calls.empty() || !std::ranges::all_of(calls, is_old) ||
      calls.front()->type != value->type) {
    return std::nullopt;
  }

  Unmasker unmasker(value, calls.front());
  for (const Op op : {Op::Add, Op::Mul, Op::Min, Op::Max, Op::And, Op::Or}) {
    if (auto fold = unmasker.by_identity(op)) return fold;
  }
  constexpr size_t most_parts = 8;
  if (!regroups(Op::SaturatingAdd, value->type) || parts.size() > most_parts) return std::nullopt;
  for (const TermPtr& part : parts) {
    if (auto fold = unmasker.as_saturating_sum(part)) return fold;
  }
  return std::nullopt;
}

} // namespace sylvite::frontend
