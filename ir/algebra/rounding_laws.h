// The laws of rules/rounding_laws.rules, each as the set of types for which it is proved.
#pragma once

#include "ir/core/type_set.h"

namespace sylvite::ir::laws {

extern const TypeSet round_by_adding, round_by_size, trunc_by_size;
extern const TypeSet floor_from_nearest, ceil_from_floor;

} // namespace sylvite::ir::laws
