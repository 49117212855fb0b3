// Proves that the iterations of an update do not depend on the order in which they run.
#pragma once

#include "frontend/access.h"

namespace sylvite::frontend {

/// Whether iterations that differ in that dimension of the domain never write a point that the
/// other reads or writes.
bool iterations_are_independent(const Function& function, const pipeline::Definition& update,
                                int dimension);

/// Whether the update folds terms into each point with an associative and commutative operator.
bool is_commutative_reduction(const Function& function, const pipeline::Definition& update);

/// Whether the values of a Tuple update depend on each other, in a way in which the order of its
/// steps may decide more than which of two equal keys is found.
bool is_ordered_tuple(const Function& function, const pipeline::Definition& update);

} // namespace sylvite::frontend
