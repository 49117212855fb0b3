// Sums of coordinates and chains of min, max, and, or, in which any two terms can meet.
#pragma once

#include "ir/algebra/rule_context.h"

namespace sylvite::ir {

/// A generated matcher. It returns null if no rule applies.
using Rewrite = Expr (*)(RuleContext&, Expr);

/// The canonical order: outer loops first, then by structure, and a literal last.
bool precedes(Expr a, Expr b);

/// Joins the two operands of `e`, which are chains or single terms, into one canonical chain. Each
/// term of one meets each term of the other, and what `rewrite` makes of a pair takes their place.
Expr join_chains(RuleContext& context, Expr e, Rewrite rewrite);

/// The canonical chain of all terms but that of the split.
Expr rest_of_chain(RuleContext& context, const Split& split);

} // namespace sylvite::ir
