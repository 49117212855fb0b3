// A claim in the plain form that the search and the encodings read.
#pragma once

#include "verifier/logic.h"
#include "verifier/prover.h"

#include <functional>
#include <map>

namespace sylvite::verifier {

/// It has primitive operators only, and says outright which values must be specified. So a shift
/// by the width or more may be given any value.
struct Problem {
  std::vector<const ir::Symbol*> variables;
  std::vector<ir::Expr> assumptions; ///< None is a conjunction.
  ir::Expr goal;

  bool is_trivial() const;
  /// The distinct nodes that pass the test, parents first.
  std::vector<ir::Expr> find(const std::function<bool(ir::Expr)>& test) const;
  bool has(const std::function<bool(ir::Expr)>& test) const { return !find(test).empty(); }
};

/// Makes problems in an arena of its own. It numbers variables in order of first use, so claims
/// that differ only in their names, as the lanes of a vector do, become identical.
class ProblemMaker {
public:
  /// Appends the claim's symbol for each of the problem's variables to `originals`.
  Problem make(const Claim& claim, std::vector<const ir::Symbol*>& originals);

  /// The case in which a variable has one value. The variable is no longer one of its own.
  Problem with_value(const Problem& problem, const ir::Symbol* variable, ir::Integer value);

  /// With every occurrence of one node replaced by another.
  Problem replacing(const Problem& problem, ir::Expr from, ir::Expr to);

  Logic& logic() { return logic_; }

private:
  ir::Expr numbered_variable(size_t number, const ir::Symbol& original);

  ir::Arena arena_;
  Logic logic_{arena_};
  std::map<std::string, ir::Expr> variables_;
};

} // namespace sylvite::verifier
