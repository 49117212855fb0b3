// Proves that a component of a Func keeps its values when it is computed at another type.
#pragma once

#include "frontend/reductions/growth.h"

#include <vector>

namespace sylvite::frontend {

struct RangeProof {
  /// What takes the place of an identity that the type does not hold. Null if the start stays.
  TermPtr start;
  /// The values wrap or saturate at the old type, so each step must still be computed there.
  bool computes_at_old_type = false;
  bool changes_rounding = false;
  std::vector<pipeline::Requirement> requirements;
};

/// Refuses a change that it cannot prove. It recurses, so use it under `ir::run_on_large_stack`.
RangeProof prove_range(ValueRanges& ranges, const Function& function, int component, ir::Type type,
                       SourceLocation site);

/// The identity at the type, if the first update is a min, a max or an and that starts from a
/// constant which it replaces, and which the type does not hold. Otherwise null.
TermPtr replacement_start(ValueRanges& ranges, const Function& function, int component,
                          ir::Type type);

} // namespace sylvite::frontend
