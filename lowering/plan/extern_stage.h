// Calls of the C functions that `define_extern` names.
#pragma once

#include "lowering/plan/plan.h"

#include <map>

namespace sylvite::lowering {

/// Adds a bounds query to the site's bindings, and returns what it says of each input, and of the
/// region itself, which the function may enlarge.
std::map<const Source*, Box> query_extern(Context& context, const Stage& stage, Site& site,
                                          const Box& region);

/// The call that fills the region of an extern Func's instance.
Block call_extern(Context& context, const Nest& nest);

} // namespace sylvite::lowering
