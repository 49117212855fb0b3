// The parts of a line that a running pipeline prints or fails with.
#pragma once

#include "frontend/access.h"

#include <string>

namespace sylvite::frontend {

/// The opening text, then the values with a space between each two, then a newline.
std::vector<TermPtr> message_line(const std::string& opening, const std::vector<Expr>& values,
                                  SourceLocation site);

/// The line that says that a condition did not hold.
std::vector<TermPtr> failed_requirement(const Expr& condition, const std::vector<Expr>& values);

} // namespace sylvite::frontend
