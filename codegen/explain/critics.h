// The parts of `find_remarks`, and what they share.
#pragma once

#include "codegen/explain/remarks.h"
#include "codegen/explain/rule_trail.h"
#include "ir/algebra/builder.h"
#include "lowering/provenance.h"

namespace sylvite::codegen {

/// What the critics look at, and what they find.
struct Review {
  ir::Builder& builder;
  const ir::Block& body;
  const lowering::Provenance& provenance;
  const Target& target; ///< With its implied features.
  std::vector<Remark> remarks;
};

/// Guards and divisions in inner loops, and allocations that do little work each.
void review_loops(Review& review);

/// Vectors that are taken apart, and dot products. `selected` is the body with its instructions.
void review_vectors(Review& review, const ir::Block& selected);

/// A name or an expression between backquotes, on one line whatever it holds.
std::string backquoted(std::string_view name);
std::string backquoted(ir::Expr e);
/// As in "`x` of `f.update(0)`". The inner half of `vectorize(x, 8)` is `x` to the user.
std::string describe(const ir::LoopOrigin& loop);

} // namespace sylvite::codegen
