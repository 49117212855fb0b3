// The laws of rules/division_laws.rules, each as the set of types for which it is proved.
#pragma once

#include "ir/core/type_set.h"

namespace sylvite::ir::laws {

extern const TypeSet remainder_of_quotient, divide_complement, divide_by_negation;
extern const TypeSet divide_by_shifting, remainder_by_masking;

} // namespace sylvite::ir::laws
