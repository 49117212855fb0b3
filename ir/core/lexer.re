// The tokens of IR text and rule files. re2c turns this file into C++.
#include "ir/core/lexer.h"

#include <optional>

namespace sylvite::ir {
namespace {

/// Moves `at` past one token, or past one blank, which has no kind.
std::optional<Token::Kind> scan(std::string_view text, size_t& at) {
  using enum Token::Kind;
  size_t marker = at;
  /*!re2c
    re2c:api = custom;
    re2c:api:style = free-form;
    re2c:yyfill:enable = 0;
    re2c:define:YYCTYPE = "unsigned char";
    re2c:define:YYPEEK = "at < text.size() ? text[at] : 0";
    re2c:define:YYSKIP = "++at;";
    re2c:define:YYBACKUP = "marker = at;";
    re2c:define:YYRESTORE = "at = marker;";

    digits   = [0-9]+;
    exponent = [eE] [+-]? digits;
    fraction = digits "." [0-9]* | "." digits;
    in_line  = [^\x00\r\n];
    escape   = "\\" ([\\"`nt] | "x" [0-9a-fA-F]{2});

    [ \t\r\n] | "\r\n"                            { return std::nullopt; }
    "#" in_line*                                  { return Comment; }
    [a-zA-Z_] ([.$]? [a-zA-Z0-9_])*               { return Word; }
    digits | "0x" [0-9a-fA-F]+                    { return Integer; }
    (fraction exponent? | digits exponent) "f"?   { return Float; }
    ["] (in_line \ ["\\] | escape)* ["]           { return String; }
    [`] (in_line \ [`\\] | escape)* [`]           { return QuotedName; }
    "=>" | "==" | "!=" | "<=" | ">=" | "<<" | ">>" | "&&" | "||" |
    [-+*/%&|^~!<>=(){}[\],:;]                     { return Punctuation; }
    [\xC0-\xFF] [\x80-\xBF]*                      { return Invalid; }
    *                                             { return Invalid; }
  */
}

} // namespace

std::vector<Token> tokenize(std::string_view text) {
  constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
  if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());

  std::vector<Token> tokens;
  TextPosition position{1, 1};
  for (size_t at = 0; at < text.size();) {
    const size_t start = at;
    if (const auto kind = scan(text, at)) {
      tokens.push_back({*kind, text.substr(start, at - start), position});
    }
    position.column += static_cast<int>(at - start);
    if (text[start] == '\n' || text[start] == '\r') position = {position.line + 1, 1};
  }
  tokens.push_back({Token::Kind::End, {}, position});
  return tokens;
}

} // namespace sylvite::ir
