#include "rulegen/spacing.h"

#include "ir/core/spelling.h"

#include <algorithm>
#include <initializer_list>

namespace sylvite::rulegen {
namespace {

using ir::Token;

bool is_one_of(const Token& token, std::initializer_list<std::string_view> texts) {
  return std::find(texts.begin(), texts.end(), token.text) != texts.end();
}

bool ends_operand(const Token& token) {
  if (token.kind == Token::Kind::Punctuation) return is_one_of(token, {")", "]"});
  return !is_one_of(token, {"if", "with", "in"});
}

/// Whether the token is one of the three in the `<u8>` of `reinterpret<u8>`.
bool is_in_type_argument(std::span<const Token> tokens, size_t at) {
  for (size_t open = std::max<size_t>(at, 3) - 2; open <= at && open + 2 < tokens.size(); ++open) {
    if (tokens[open].text == "<" && tokens[open + 2].text == ">" &&
        ir::takes_type_argument(tokens[open - 1].text)) {
      return true;
    }
  }
  return false;
}

/// Of what follows a colon: otherwise it is the rule that the colon names.
bool is_annotation(std::span<const Token> rest) {
  return ir::parse_type(rest[0].text) && (rest.size() == 1 || rest[1].text != "(");
}

} // namespace

bool has_space_before(std::span<const Token> tokens, size_t at) {
  const Token& left = tokens[at - 1];
  const Token& right = tokens[at];
  if (is_one_of(right, {",", ";", ":", ")", "]", "*", "/"})) return false;
  if (left.text == ":") return !is_annotation(tokens.subspan(at));
  if (is_one_of(left, {"(", "[", "!", "~", "*", "/"})) return false;
  if (left.text == "-" && (at == 1 || !ends_operand(tokens[at - 2]))) return false;
  if (is_in_type_argument(tokens, at) || is_in_type_argument(tokens, at - 1)) return false;
  return right.text != "(" || !ends_operand(left);
}

std::string join_tokens(std::span<const Token> tokens) {
  std::string text;
  for (size_t at = 0; at < tokens.size(); ++at) {
    if (at > 0 && has_space_before(tokens, at)) text += ' ';
    text += tokens[at].text;
  }
  return text;
}

} // namespace sylvite::rulegen
