// Reads rules as Halide's simplifier writes them: `rewrite(lhs, rhs[, guard])`.
#pragma once

#include <string>
#include <string_view>

namespace sylvite::rulegen {

/// The text of a rule file that has each `rewrite` on its original line, in a block for `types`,
/// such as "exact, i16". Other C++ and the lines that a patch removes are left out.
std::string translate_halide_rules(std::string_view source, std::string_view types);

} // namespace sylvite::rulegen
