// The Funcs that a program reaches, in an order in which they can be computed.
#pragma once

#include "ir/pipeline/function.h"

#include <functional>
#include <unordered_set>
#include <vector>

namespace sylvite::pipeline {

/// Calls `visit` on each term under `root` that is not in `seen`, operands last. It does not
/// recurse, and it does not follow calls into the Funcs that they call.
void for_each_term(const TermPtr& root, std::unordered_set<const Term*>& seen,
                   const std::function<void(const Term&)>& visit);

/// The pure definition, the updates, and what specializations compute in the place of an update.
std::vector<const Definition*> all_definitions(const Function& function);

/// The Func that a call from `caller` reads, once `in` and `clone_in` have redirected it.
const Function& resolve_call(const Function& caller, const Function& callee);

/// Each Func comes after those that it calls, and Funcs joined by `compute_with` are adjacent.
/// The order depends only on the structure of the program. A cycle is a CompileError.
std::vector<const Function*> realization_order(const Program& program);

} // namespace sylvite::pipeline
