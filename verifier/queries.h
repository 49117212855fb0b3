// Turns the expressions of a rule into plain ones: a query becomes a variable with axioms.
#pragma once

#include "ir/core/traverse.h"
#include "verifier/obligation.h"

namespace sylvite::verifier {

/// What each wildcard stands for.
using Bindings = std::map<const ir::Symbol*, ir::Expr>;

class QueryResolver {
public:
  /// What must hold for the rule to fire goes into `obligation`, with the axioms and the inputs.
  QueryResolver(Logic& logic, Obligation& obligation, LaneCounts counts = {})
      : logic_(logic), obligation_(obligation), counts_(std::move(counts)) {}

  /// Copies an expression of the file to the logic's arena, with each instruction's meaning in
  /// place of its call. A wildcard with no binding is given a variable.
  ir::Expr import(const RuleFile& file, ir::Expr e, Bindings& bindings);
  ir::Expr import(const ir::Symbol* wildcard, Bindings& bindings);

  /// Replaces the queries of an imported expression.
  ir::Expr resolve(ir::Expr e);

  /// So that the conditions of each fold are added again when it is next resolved.
  void forget_folds() { resolved_.clear(); }

  /// The variable for a query of an operand that is resolved already.
  ir::Expr ask(ir::Query query, ir::Expr operand);

  /// A resolved expression, at other values of the wildcards that are not constants.
  ir::Expr elsewhere(ir::Expr e);

  ir::Expr lane_count(ir::Type type);

  /// `op` on operands of which one may be a scalar and the other a vector.
  ir::Expr combine(ir::Op op, ir::Expr a, ir::Expr b);
  /// `a <= b`, unless `value` is NaN, which has no bounds.
  ir::Expr ordered(ir::Expr a, ir::Expr b, ir::Expr value);
  /// Equal, and for floats, in their bits or both NaN.
  ir::Expr identical(ir::Expr a, ir::Expr b);
  ir::Expr as_exact(ir::Expr e);
  /// An exact value at the type, assuming that it fits.
  ir::Expr fitted(ir::Type type, ir::Expr e);

  /// Assumes that no real is divided by zero or has a negative root, outside a select.
  void assume_finite(ir::Expr e);

private:
  ir::Type import(ir::Type type);
  ir::Expr input(const std::string& name, ir::Type type);
  ir::Expr resolve_query(ir::Expr e);

  ir::Expr type_limit(ir::Query query, ir::Type type);
  ir::Expr common_divisor(ir::Expr a, ir::Expr b);
  void add_axioms(ir::Query query, ir::Expr answer, ir::Expr operand);

  Logic& logic_;
  Obligation& obligation_;
  LaneCounts counts_;
  std::map<std::string, ir::Expr> inputs_; ///< The scalar ones that are not wildcards.
  std::map<std::pair<ir::Query, uint32_t>, ir::Expr> answers_;
  ir::ExprMap<ir::Expr> resolved_;
  ir::ExprMap<ir::Expr> elsewhere_;
};

} // namespace sylvite::verifier
