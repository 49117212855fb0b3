// A schedule as a list of directives, which can be saved, applied to a pipeline and shown as C++.
//
// Names that the user left out differ from run to run, so everything is found by its number.
#pragma once

#include "frontend/access.h"

#include <string>
#include <vector>

namespace sylvite::tuner {

struct Directive {
  int func = 0;  ///< As for `Pipeline::get_func`, just before this directive.
  int stage = 0; ///< 0 for the pure definition.
  std::string method;
  /// A loop is the number of a variable, perhaps with a letter for a part of it, as in "0" or "2i".
  /// A level is three operands: a Func, a stage and a loop.
  std::vector<std::string> operands;

  auto operator<=>(const Directive&) const = default;
};

using Script = std::vector<Directive>;

/// The operand for `Var::outermost()`.
inline constexpr const char* outermost = "outermost";

/// Returns C++ that does the same. A directive that does not fit is a CompileError.
std::string apply(const Script& script, const Pipeline& pipeline, SourceLocation site);

} // namespace sylvite::tuner
