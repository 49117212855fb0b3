// Parts the term of a reduction into what varies with the RVars and what does not.
#pragma once

#include "frontend/reductions/fold.h"
#include "frontend/scratch_ir.h"

#include <optional>
#include <unordered_map>
#include <vector>

namespace sylvite::frontend {

/// The operator that rules/ proves to distribute over the reduction's, if nothing wraps.
std::optional<Op> scaling_of(Op reduction, ir::Type type);

/// Conditions without RVars that hold wherever the update has a term. It recurses.
std::vector<TermPtr> conditions_on_vars(const pipeline::Definition& update);

/// `factor` scales `varying`. One of them may be null.
struct Monomial {
  TermPtr factor;
  TermPtr varying;
  bool is_negated = false;
  bool is_regrouped = false; ///< `varying` is no part of the term as it was written.

  bool is_hoistable() const { return factor && varying; }
};

/// It recurses, so use it under `ir::run_on_large_stack`.
class Factoriser {
public:
  struct Options {
    /// Whether `(q(r) + m) * v(r)` becomes two monomials.
    bool splits_offsets = false;
    /// The type at which the parts are put together: that of the term, or a wider one.
    ir::Type type;
  };

  Factoriser(Op reduction, Op scaling, Options options)
      : reduction_(reduction), scaling_(scaling), options_(options) {}

  /// Monomials whose reduction is that of the fold's terms.
  std::vector<Monomial> expand(const Fold& fold);

private:
  using Monomials = std::vector<Monomial>;

  const Monomials& expand(const TermPtr& term);
  /// Empty if nothing would come of it.
  Monomials expand_operation(const TermPtr& term);
  Monomials concatenate(const TermPtr& term);
  Monomials multiply(const TermPtr& term);

  Op reduction_;
  Op scaling_;
  Options options_;
  ScratchIr scratch_;
  std::unordered_map<TermPtr, Monomials> expansions_;
};

} // namespace sylvite::frontend
