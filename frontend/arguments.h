// Turns the arguments of a call into coordinates, with the placeholder `_` written out.
#pragma once

#include "frontend/access.h"

#include <optional>
#include <string>
#include <vector>

namespace sylvite::frontend {

/// One coordinate for each of the callee's dimensions.
std::vector<TermPtr> call_coordinates(const std::string& callee, size_t dimensions,
                                      const std::vector<Expr>& args, SourceLocation site);

/// The coordinates on the left of a Func's first definition. The placeholder stands for every
/// implicit variable that the definition uses.
std::vector<TermPtr> defining_coordinates(const std::string& func, const std::vector<Expr>& args,
                                          const std::vector<TermPtr>& values, SourceLocation site);

} // namespace sylvite::frontend
