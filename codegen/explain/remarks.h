// Remarks: the places where a schedule gives slower code than it seems to ask for, and why.
#pragma once

#include "lowering/module.h"

#include <sylvite/target.h>

#include <string>
#include <string_view>
#include <vector>

namespace sylvite::codegen {

struct Remark {
  std::string_view kind; ///< One word, as docs/explaining.md lists them.
  SourceLocation location;
  std::string message;
  std::string help;
  const ir::Stmt* stmt = nullptr; ///< Where in the module's body it shows, if anywhere.
};

/// In the order of their source lines, with no two alike. They are about the steady state, and not
/// the copies of a loop that serve its edges.
std::vector<Remark> find_remarks(lowering::Module& module, const Target& target);

/// For each, `file:line: remark: message [kind]` and a line for any help.
std::string to_string(const std::vector<Remark>& remarks);

} // namespace sylvite::codegen
