#include "rulegen/format.h"

#include "rulegen/spacing.h"

namespace sylvite::rulegen {
namespace {

using ir::Token;

bool ends_item(const Token& token) {
  return token.text == ";" || token.text == "{" || token.text == "}";
}

class Formatter {
public:
  std::string format(std::string_view source) {
    const std::vector<Token> tokens = ir::tokenize(source);
    for (const Token& token : tokens) {
      if (token.kind != Token::Kind::Comment) code_.push_back(token);
    }
    for (const Token& token : tokens) {
      if (token.kind == Token::Kind::End) break;
      if (token.kind == Token::Kind::Comment) {
        write_comment(token);
      } else {
        write_code(token);
      }
      previous_ = token;
    }
    return text_.empty() ? text_ : text_ + '\n';
  }

private:
  bool is_inside_item() const { return written_ > 0 && !ends_item(code_[written_ - 1]); }
  bool is_on_new_line(const Token& token) const {
    return token.position.line > previous_.position.line;
  }

  void start_line(const Token& token) {
    if (!text_.empty()) {
      const bool is_at_brace = previous_.text == "{" || token.text == "}";
      const bool follows_blank = token.position.line > previous_.position.line + 1;
      text_ += follows_blank && !is_at_brace && !is_inside_item() ? "\n\n" : "\n";
    }
    if (in_block_) text_ += "  ";
    if (is_inside_item()) text_ += "  ";
  }

  void write_comment(const Token& comment) {
    if (is_on_new_line(comment)) {
      start_line(comment);
    } else {
      text_ += "  ";
    }
    text_ += comment.text.substr(0, comment.text.find_last_not_of(" \t") + 1);
  }

  void write_code(const Token& token) {
    if (token.text == "}") in_block_ = false;
    if (!is_inside_item() || is_on_new_line(token)) {
      start_line(token);
    } else if (token.text == "=>" || token.text == "if" || previous_.text == "=>") {
      text_ += "  ";
    } else if (has_space_before(code_, written_)) {
      text_ += ' ';
    }
    text_ += token.text;
    ++written_;
    if (token.text == "{") in_block_ = true;
  }

  std::vector<Token> code_; ///< The tokens that are not comments.
  size_t written_ = 0;      ///< How many of them.
  Token previous_;
  bool in_block_ = false;
  std::string text_;
};

} // namespace

std::string format_rules(std::string_view source) {
  return Formatter().format(source);
}

} // namespace sylvite::rulegen
