// The laws of rules/widening_laws.rules, each as the set of wide types for which it is proved.
#pragma once

#include "ir/core/type_set.h"

namespace sylvite::ir::laws {

extern const TypeSet pad_to_double, pad_to_fourfold, pad_to_eightfold;

} // namespace sylvite::ir::laws
