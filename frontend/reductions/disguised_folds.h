// Finds the folds that are not written as a chain of one operator, by asking the simplifier.
#pragma once

#include "frontend/reductions/fold.h"

namespace sylvite::frontend {

/// `select(c, true, f(x))` is an or, and `u8(min(u16(f(x)) + a, 255))` a saturating sum. It
/// recurses, so use it under `ir::run_on_large_stack`.
std::optional<Fold> find_disguised_fold(const FoldFinder& finder, const Function& function,
                                        const TermPtr& value, int component);

} // namespace sylvite::frontend
