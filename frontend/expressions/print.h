// The text of an expression as the user wrote it, in time linear in the size of its graph.
#pragma once

#include <sylvite/expr.h>

#include <string>

namespace sylvite::frontend {

/// All of it. Each long part is written once, and given a name.
std::string full_text(const Expr& e);

/// Short enough for a message. Each long part is written as an ellipsis.
std::string abridged_text(const Expr& e);

} // namespace sylvite::frontend
