// The functions that `rulegen emit` writes from rules/, and what those of each set are given.
#pragma once

#include "ir/algebra/rule_context.h"

namespace sylvite::ir {

/// For the `bounds` rules on symbolic ends. An infinite end is null, and so is whatever uses one.
class IntervalContext : public RuleContext {
public:
  using RuleContext::RuleContext;
  virtual Expr lower_end(Expr e) = 0;
  virtual Expr upper_end(Expr e) = 0;

  Expr build(Op op, Type type, std::span<const Expr> operands) override {
    for (const Expr operand : operands) {
      if (!operand) return {};
    }
    return RuleContext::build(op, type, operands);
  }
  /// A literal in a guard, which need not fit.
  Expr unbounded(Type type, Number value) const {
    return value.is_known() ? builder().literal(type, value.value()) : Expr();
  }
  static bool holds(Expr condition) { return condition && condition.is_true(); }
};

/// For the `monotonicity` rules.
class DirectionContext : public VariableContext {
public:
  using VariableContext::VariableContext;
  virtual bool rising(Expr e) = 0;
  virtual bool falling(Expr e) = 0;
};

/// Each applies the first rule that matches at the root of `e`. If none does, the result is null,
/// unknown or false.
namespace generated {

/// Where the root forms chains, these two are given a pair of terms.
Expr simplify(RuleContext& m, Expr e);
Expr cancel(RuleContext& m, Expr e);
/// The rules whose patterns span three or more terms, which are given the whole chain.
Expr simplify_chain(RuleContext& m, Expr e);
Expr cancel_chain(RuleContext& m, Expr e);

Expr solve(VariableContext& m, Expr e);

Number constant_lower(RuleContext& m, Expr e);
Number constant_upper(RuleContext& m, Expr e);
Number constant_modulus(RuleContext& m, Expr e);
Expr symbolic_lower(IntervalContext& m, Expr e);
Expr symbolic_upper(IntervalContext& m, Expr e);

bool rising(DirectionContext& m, Expr e);
bool falling(DirectionContext& m, Expr e);

bool inequalities(RuleContext& m, const Inequality& goal);

/// The rules of each set.
std::span<const RuleInfo> simplify_rules();
std::span<const RuleInfo> cancel_rules();
std::span<const RuleInfo> solve_rules();
std::span<const RuleInfo> bounds_rules();
std::span<const RuleInfo> alignment_rules();
std::span<const RuleInfo> monotonicity_rules();
std::span<const RuleInfo> inequalities_rules();

} // namespace generated
} // namespace sylvite::ir
