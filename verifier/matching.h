// Applies one rule to another's expressions, in which the wildcards stand for anything.
#pragma once

#include "verifier/prover.h"
#include "verifier/queries.h"

namespace sylvite::verifier {

/// Whether the expression is a literal by the time a rule has fired.
bool is_constant(ir::Expr e);

/// Every way in which the pattern matches, with commutative operands in either order. The two may
/// be in different arenas.
std::vector<Bindings> matches_of(ir::Expr pattern, ir::Expr subject);

/// Reasons under the assumption that one rule fires.
class Firing {
public:
  Firing(Prover& prover, const RuleFile& file, const Instance& rule);

  Logic& logic() { return logic_; }
  /// The rule's own expressions in the logic's arena, with their queries.
  ir::Expr pattern() const { return pattern_; }
  ir::Expr result() const { return result_; }

  /// What another rule gives if it is certain to fire on this expression, and otherwise null.
  ir::Expr apply(const RuleFile& file, const Instance& other, ir::Expr e);
  /// Whether they differ only in the order of commutative operands, and in how constants are found.
  bool are_alike(ir::Expr a, ir::Expr b);

private:
  bool implies(const std::vector<ir::Expr>& conditions);

  Prover& prover_;
  ir::Arena arena_;
  Logic logic_{arena_};
  Obligation known_;
  QueryResolver queries_{logic_, known_};
  ir::Expr pattern_;
  ir::Expr result_;
  std::vector<ir::Expr> premises_;
};

} // namespace sylvite::verifier
