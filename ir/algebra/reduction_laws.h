// The laws of rules/reduction_laws.rules, each as the set of types for which it is proved.
#pragma once

#include "ir/core/type_set.h"

namespace sylvite::ir::laws {

extern const TypeSet gather_added, gather_subtracted, subtract_twice, sign_of_factor;
extern const TypeSet narrow_sum, narrow_difference, narrow_product, narrow_choice;
extern const TypeSet min_starts_at_infinity, max_starts_at_infinity;
extern const TypeSet zero_absorbs, false_absorbs, true_absorbs;
extern const TypeSet first_least, last_least, first_greatest, last_greatest;
extern const TypeSet later_rank_loses_ties, earlier_rank_wins_ties;
extern const TypeSet saturates_past_room, saturates_unless_room, saturates_on_carry,
    saturates_by_min, saturates_wider;
extern const TypeSet complex_real_part, complex_imaginary_part, matrix_entry;

} // namespace sylvite::ir::laws
