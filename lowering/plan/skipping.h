// Finds when a Func need not be computed, because no consumer would use its values.
#pragma once

#include "lowering/plan/regions.h"

namespace sylvite::lowering {

/// Sets `is_needed` and `is_needed_here`. Those of the instance's consumers must be set.
void find_when_needed(Context& context, Regions& regions, Instance& instance);

/// A condition on parameters. Where it is false, nothing loads or stores the storage. The unchosen
/// arm of a select may still load, but the other specializations of a stage do not.
Expr is_accessed(Builder& builder, const Storage& storage);

} // namespace sylvite::lowering
