// The one way to space the tokens of a rule file.
#pragma once

#include "ir/core/lexer.h"

#include <span>
#include <string>

namespace sylvite::rulegen {

/// Whether a space goes before `tokens[at]`, which is not the first.
bool has_space_before(std::span<const ir::Token> tokens, size_t at);

/// The tokens on one line, as in `x*c0 + -1 => fold(c0/2) if !b`.
std::string join_tokens(std::span<const ir::Token> tokens);

} // namespace sylvite::rulegen
