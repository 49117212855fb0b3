#include "ir/algebra/interval.h"

#include "ir/algebra/auditor.h"
#include "ir/algebra/generated.h"

#include <algorithm>

namespace sylvite::ir {
namespace {

/// Of two ends on the same side, either of which may be infinite.
Expr looser(Builder& builder, Op op, Expr a, Expr b) {
  return a && b ? builder.make(op, {a, b}) : Expr();
}

Expr tighter(Builder& builder, Op op, Expr a, Expr b) {
  return a && b ? builder.make(op, {a, b}) : a ? a : b;
}

} // namespace

Interval hull(Builder& builder, const Interval& a, const Interval& b) {
  if (a.min && a.min.type().is_bool() && a.is_bounded() && b.is_bounded()) {
    return {builder.both(a.min, b.min), builder.either(a.max, b.max)};
  }
  return {looser(builder, Op::Min, a.min, b.min), looser(builder, Op::Max, a.max, b.max)};
}

Interval intersection(Builder& builder, const Interval& a, const Interval& b) {
  if (a.min && a.min.type().is_bool() && a.is_bounded() && b.is_bounded()) {
    return {builder.either(a.min, b.min), builder.both(a.max, b.max)};
  }
  return {tighter(builder, Op::Max, a.min, b.min), tighter(builder, Op::Min, a.max, b.max)};
}

class IntervalAnalysis::Engine final : public IntervalContext {
public:
  Engine(Builder& builder, Ranges ranges) : IntervalContext(builder), ranges_(std::move(ranges)) {}

  Expr lower_end(Expr e) override { return analyze(e).min; }
  Expr upper_end(Expr e) override { return analyze(e).max; }

  Interval analyze(Expr e) {
    if (e.is(Op::Literal)) return Interval::point(e);
    if (const Interval* known = memo_.find(e)) return *known;
    const Interval result = compute(e);
    memo_.set(e, result);
    return result;
  }

  void audit(Expr e, const Interval& result) {
    if (e.operands().empty() || !audited_.set(e, true)) return;
    std::vector<Auditor::Range> ranging;
    walk(e, [&](Expr part) {
      const Interval* const range = part.is(Op::Variable) ? memo_.find(part) : nullptr;
      if (range && *range != Interval::point(part)) ranging.push_back({part, *range});
      return true;
    });
    builder().auditor()->check_interval(e, result, ranging);
  }

private:
  Interval compute(Expr e) {
    if (e.is(Op::Variable)) {
      const std::optional<Interval> range = ranges_(e.symbol());
      return range ? completed(*range, e) : Interval::point(e);
    }
    if (e.is(Op::Likely) || e.is(Op::Print)) return analyze(e[0]);
    const bool is_impure = e.is(Op::Load) || e.is(Op::MaskedLoad) || e.is(Op::Fail) ||
                           (e.is(Op::Call) && e.callee().linkage == Callee::Linkage::Function);
    if (is_impure) return completed({}, e);
    if (std::ranges::all_of(e.operands(), [&](Expr x) { return analyze(x).is_point(); })) {
      return Interval::point(map_operands(builder(), e, [&](Expr x) { return lower_end(x); }));
    }
    return completed(by_rules(e), e);
  }

  Interval by_rules(Expr e) {
    if (e.is(Op::If)) {
      if (e[1].is(Op::Fail)) return analyze(e[2]);
      if (e[2].is(Op::Fail)) return analyze(e[1]);
      e = builder().arena().intern(Op::Select, e.type(), e.operands());
    }
    const Interval proved{generated::symbolic_lower(*this, e), generated::symbolic_upper(*this, e)};
    if (!e.is(Op::PromiseClamped)) return proved;
    return intersection(builder(), proved, {lower_end(e[1]), upper_end(e[2])});
  }

  /// Facts stand in for the ends that are missing.
  Interval completed(Interval interval, Expr e) const {
    const Type type = e.type();
    if (!type.is_integer() && !type.is_bool()) return interval;
    if (!interval.min) interval.min = literal(type, lower(e));
    if (!interval.max) interval.max = literal(type, upper(e));
    return interval;
  }

  Ranges ranges_;
  ExprMap<Interval> memo_;
  Visited audited_;
};

IntervalAnalysis::IntervalAnalysis(Builder& builder, Ranges ranges)
    : engine_(std::make_unique<Engine>(builder, std::move(ranges))) {}
IntervalAnalysis::IntervalAnalysis(IntervalAnalysis&&) noexcept = default;
IntervalAnalysis::~IntervalAnalysis() = default;

Interval IntervalAnalysis::operator()(Expr e) {
  const Interval result = engine_->analyze(e);
  if (engine_->builder().auditor()) engine_->audit(e, result);
  return result;
}

} // namespace sylvite::ir
