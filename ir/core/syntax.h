// The grammar of expressions, which IR text and rules share, and its tree, which has no types yet.
#pragma once

#include "ir/core/lexer.h"
#include "ir/core/type.h"

#include <sylvite/error.h>

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace sylvite::ir {

/// A mistake in a text. Its `what()` is `line:column: error: message`.
struct TextError : CompileError {
  TextError(TextPosition where, std::string problem);

  TextPosition position;
  std::string message;
};

struct Syntax {
  enum class Form : uint8_t {
    Integer, ///< The text is the number, with its sign.
    Float,
    Truth,
    String,
    Name,
    Call,  ///< The text is the function's name, which for `a + b` is `add`.
    Index, ///< `buffer[operands]`
    List,  ///< `[operands]`
  };

  Form form = Form::Name;
  TextPosition position;
  std::string text;
  std::optional<Type> type; ///< From `x:u8` or `reinterpret<u8>(x)`.
  std::vector<Syntax> operands;
  int height = 1;

  bool is_number() const { return form == Form::Integer || form == Form::Float; }
  /// The value of an Integer. Anything else is an error.
  Integer integer() const;
};

/// A cursor over the tokens of a text, less its comments. Bad text raises a TextError.
class Parser {
public:
  /// The text must outlive the parser. An expression nested deeper than the limit is an error.
  Parser(std::string_view text, int max_height);

  const Token& peek(size_t ahead = 0) const;
  const Token& next();
  bool at_end() const { return peek().kind == Token::Kind::End; }
  /// Whether the token is this word or punctuation.
  bool at(std::string_view text, size_t ahead = 0) const { return peek(ahead).text == text; }
  bool accept(std::string_view text);
  void expect(std::string_view text);
  [[noreturn]] void expected(std::string_view what) const;

  /// How many tokens have been read.
  size_t offset() const { return offset_; }
  std::span<const Token> tokens_since(size_t offset) const;

  std::string name();
  std::string string();
  Type type();
  Syntax expression();
  /// Expressions between commas, up to and including the closing bracket.
  std::vector<Syntax> list(std::string_view close);

private:
  Syntax binary(int least_precedence, int depth);
  Syntax unary(int depth);
  Syntax primary(int depth);
  Syntax named(int depth);
  Syntax with_list(Syntax node, std::string_view close, int depth);
  void adopt(Syntax& parent, Syntax operand) const;
  void check_height(int height, TextPosition position) const;

  std::vector<Token> tokens_;
  size_t offset_ = 0;
  int max_height_;
};

} // namespace sylvite::ir
