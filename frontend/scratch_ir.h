// A private arena in which a directive asks the simplifier about the user's terms.
#pragma once

#include "frontend/access.h"
#include "ir/pipeline/import.h"

#include <utility>
#include <vector>

namespace sylvite::frontend {

/// Importing recurses, so use it under `ir::run_on_large_stack`.
class ScratchIr {
public:
  ScratchIr();

  ir::Builder& builder() { return builder_; }
  /// A new variable.
  ir::Expr unknown(ir::Type type, const ir::Facts& facts);

  /// An RVar is known to lie in its range. Nothing is known of a Var, a parameter or a call.
  ir::Expr value(const TermPtr& term);
  /// The meaning that `value` gives to a leaf or a call, for an importer of the caller's own.
  ir::Expr resolve(const Term& term, std::span<const ir::Expr> operands);

  /// It holds the RVar's values and at least two, so that the RVar is never taken for a constant.
  ir::Facts range_of(const ReductionDomain::Dimension& dimension);
  /// Whether a result of `value` may differ between the points of a domain.
  bool varies_with_rvars(ir::Expr e) const;

private:
  ir::Symbol symbol_for(const Term& term);

  ir::Arena arena_;
  ir::Builder builder_{arena_};
  pipeline::Importer importer_;
  std::vector<TermPtr> imported_; ///< The importer remembers terms by their addresses.
  std::vector<std::pair<const Term*, const ir::Symbol*>> symbols_;
};

} // namespace sylvite::frontend
