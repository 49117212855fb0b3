// Splits IR text and rule files into tokens.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace sylvite::ir {

/// A place in a text, counting from 1. A tab is one column.
struct TextPosition {
  int line = 0;
  int column = 0;
};

struct Token {
  enum class Kind : uint8_t {
    Word,       ///< `x`, `min`, `output.extent.0`
    QuotedName, ///< Any name, between backquotes.
    Integer,    ///< `3`, `0xff`
    Float,      ///< `0.5`, `1e-3`
    String,
    Punctuation,
    Comment,
    Invalid, ///< A character that starts no token, or a quotation that does not end.
    End,
  };

  Kind kind = Kind::End;
  std::string_view text; ///< As written, within the text that was split.
  TextPosition position;
};

/// The last token is End. A byte order mark counts for nothing. LF, CRLF and CR each end a line.
std::vector<Token> tokenize(std::string_view text);

} // namespace sylvite::ir
