#include "rulegen/halide_form.h"

#include "rulegen/spacing.h"

#include <fmt/core.h>

#include <array>
#include <utility>

namespace sylvite::rulegen {
namespace {

using ir::Token;

constexpr auto renamed_functions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"h_add", "reduce_add"},
    {"h_min", "reduce_min"},
    {"h_max", "reduce_max"},
    {"h_and", "reduce_and"},
    {"h_or", "reduce_or"},
    {"lanes_of", "lanes"},
    {"is_const", "is_literal"},
    {"can_prove", "known"},
    {"widen", "wide"},
});

/// The tokens outside C++ comments, and not on a line that starts with a patch's `-`.
std::vector<Token> live_tokens(std::string_view source) {
  const std::vector<Token> all = ir::tokenize(source);
  const auto spells = [&](size_t at, std::string_view first, std::string_view second) {
    return all[at].text == first && all[at + 1].text == second &&
           all[at + 1].text.data() == all[at].text.data() + 1;
  };
  std::vector<Token> live;
  int dead_line = 0;
  bool in_comment = false;
  for (size_t at = 0; at + 1 < all.size(); ++at) {
    const Token& token = all[at];
    if (token.position.line == dead_line || token.kind == Token::Kind::Comment) continue;
    if (in_comment ? spells(at, "*", "/") : spells(at, "/", "*")) {
      in_comment = !in_comment;
      ++at;
    } else if (in_comment) {
      continue;
    } else if (spells(at, "/", "/") || (token.text == "-" && token.position.column == 1)) {
      dead_line = token.position.line;
    } else {
      live.push_back(token);
    }
  }
  return live;
}

bool starts_rewrite(std::span<const Token> tokens) {
  return tokens.size() >= 2 && tokens[0].text == "rewrite" && tokens[1].text == "(";
}

/// Halide names a lane count by a C++ variable, `lanes`, where a rule has a constant wildcard.
std::string_view renamed(std::string_view word, bool is_function) {
  if (!is_function) return word == "lanes" ? "c9" : word;
  for (const auto& [theirs, ours] : renamed_functions) {
    if (word == theirs) return ours;
  }
  return word;
}

/// Takes the arguments of one `rewrite` off the front of `rest`, and gives the rule's tokens.
std::vector<Token> take_rule(std::span<const Token>& rest) {
  std::vector<Token> rule;
  int depth = 1;
  int commas = 0;
  for (; !rest.empty() && !starts_rewrite(rest); rest = rest.subspan(1)) {
    Token token = rest[0];
    const std::string_view next = rest.size() > 1 ? rest[1].text : "";
    depth += token.text == "(" ? 1 : token.text == ")" ? -1 : 0;
    if (depth == 0) break;
    // `can_prove(condition, this)` also passes the simplifier.
    if (token.text == "this" || (token.text == "," && next == "this")) continue;
    if (token.text == "," && depth == 1) token.text = ++commas == 1 ? "=>" : "if";
    token.text = renamed(token.text, next == "(");
    rule.push_back(token);
  }
  return rule;
}

} // namespace

std::string translate_halide_rules(std::string_view source, std::string_view types) {
  const std::vector<Token> tokens = live_tokens(source);
  std::string text;
  int line = 1;
  for (std::span<const Token> rest = tokens; !rest.empty();) {
    if (!starts_rewrite(rest)) {
      rest = rest.subspan(1);
      continue;
    }
    for (; line < rest[0].position.line; ++line) text += '\n';
    rest = rest.subspan(2);
    text += fmt::format("for {} {{ {}; }}", types, join_tokens(take_rule(rest)));
  }
  return text;
}

} // namespace sylvite::rulegen
