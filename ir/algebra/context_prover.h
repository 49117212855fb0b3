// Shows inequalities, and finds constant ranges, with the help of a Context.
#pragma once

#include "ir/algebra/context.h"
#include "ir/algebra/rule_context.h"

namespace sylvite::ir {

/// Rules that are run with this in place of a plain RuleContext see the context through `known`.
class ContextProver final : public RuleContext {
public:
  ContextProver(Builder& builder, Context& context) : RuleContext(builder), context_(context) {
    ignore_samples();
  }

  /// To be called when the context has changed what is known about a symbol.
  void forget() { ranges_.reset(); }

  /// How many steps one proof may take.
  void set_budget(int steps) { budget_ = steps; }

  /// Each end is a literal or infinite.
  Interval constant_range(Expr e);

private:
  bool prove(const Conjecture& conjecture) override;
  Interval range_of(const Symbol* symbol);
  bool holds_over_ranges(const Inequality& goal);
  const Inequality::Term* latest_variable(const Inequality& goal) const;

  Context& context_;
  std::optional<IntervalAnalysis> ranges_;
  int bindings_open_ = 0;
  int budget_ = 0;
};

} // namespace sylvite::ir
