// The rules of the language that a definition must keep. Each check refuses one that does not.
#pragma once

#include "frontend/access.h"
#include "frontend/uses.h"

#include <string>
#include <vector>

namespace sylvite::frontend {

bool is_variable(const TermPtr& term, const std::string& name);

/// The names of the arguments of a first definition, which must be different Vars.
std::vector<std::string> distinct_variables(const Function& function,
                                            const std::vector<TermPtr>& args, SourceLocation site);
/// The arguments of an update that are the Func's own, each in its own place.
std::vector<std::string> pure_variables(const Function& function, const std::vector<TermPtr>& args);

/// Checks a definition against what is already known of its Func.
void check_signature(const Function& function, const std::vector<ir::Type>& types,
                     size_t dimensions, SourceLocation site);
/// Each Var that it uses must be one of the pure ones.
void check_bound(const Function& function, const Uses& uses, const std::vector<std::string>& pure,
                 SourceLocation site);
/// Keeps each iteration of a pure loop to its own points, which is what lets it be scheduled.
void check_self_calls(const Function& function, const std::vector<TermPtr>& args, const Uses& uses,
                      SourceLocation site);
void check_one_domain(const Function& function, const Uses& uses, SourceLocation site);
void check_scatters(const Function& function, const pipeline::Definition& definition,
                    const Uses& uses);
void check_updatable(const Function& function, SourceLocation site);

} // namespace sylvite::frontend
