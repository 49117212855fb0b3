// The text form of a block, line by line, for reports that write things beside its statements.
#pragma once

#include "ir/core/stmt.h"

#include <string>
#include <vector>

namespace sylvite::ir {

struct ListedLine {
  int depth = 0; ///< How many blocks enclose it.
  std::string text;
  const Stmt* stmt = nullptr;   ///< The one that begins here, if any does.
  const Block* opens = nullptr; ///< The block that follows, one deeper, if any does.
};

/// The lines of `to_string(block)`, without their indentation.
std::vector<ListedLine> listing_of(const Block& block);

} // namespace sylvite::ir
