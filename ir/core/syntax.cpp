#include "ir/core/syntax.h"

#include "ir/core/op.h"
#include "ir/core/spelling.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace sylvite::ir {
namespace {

using Form = Syntax::Form;

const OpInfo* operator_with_token(std::string_view token, int arity) {
  if (token.empty()) return nullptr;
  for (const OpInfo& op : all_ops()) {
    if (op.token == token && op.arity == arity) return &op;
  }
  return nullptr;
}

std::optional<Form> literal_form(const Token& token) {
  if (token.kind == Token::Kind::Integer) return Form::Integer;
  if (token.kind == Token::Kind::Float || token.text == "inf" || token.text == "nan") {
    return Form::Float;
  }
  if (token.text == "true" || token.text == "false") return Form::Truth;
  return std::nullopt;
}

std::string describe(const Token& token) {
  constexpr size_t longest = 40;
  if (token.kind == Token::Kind::End) return "the end of the text";
  if (token.kind == Token::Kind::Invalid && (token.text == "\"" || token.text == "`")) {
    return "a quotation that has a bad escape or does not end on its line";
  }
  return token.kind == Token::Kind::QuotedName ? std::string(token.text.substr(0, longest))
                                               : quote(token.text.substr(0, longest), '`');
}

} // namespace

TextError::TextError(TextPosition where, std::string problem)
    : CompileError(fmt::format("{}:{}: error: {}", where.line, where.column, problem)),
      position(where), message(std::move(problem)) {}

Integer Syntax::integer() const {
  if (form != Form::Integer) throw TextError(position, "expected a whole number");
  std::string_view digits = text;
  const int sign = digits.starts_with('-') ? -1 : 1;
  if (sign < 0) digits.remove_prefix(1);
  const int base = digits.starts_with("0x") ? 16 : 10;
  if (base == 16) digits.remove_prefix(2);

  Integer value = 0;
  for (const char digit : digits) {
    const int place = digit <= '9' ? digit - '0' : (digit | ' ') - 'a' + 10;
    if (__builtin_mul_overflow(value, base, &value) ||
        __builtin_add_overflow(value, sign * place, &value)) {
      throw TextError(position, "this number does not fit in 128 bits");
    }
  }
  return value;
}

Parser::Parser(std::string_view text, int max_height)
    : tokens_(tokenize(text)), max_height_(max_height) {
  std::erase_if(tokens_, [](const Token& token) { return token.kind == Token::Kind::Comment; });
}

const Token& Parser::peek(size_t ahead) const {
  return tokens_[std::min(offset_ + ahead, tokens_.size() - 1)];
}

const Token& Parser::next() {
  return at_end() ? peek() : tokens_[offset_++];
}

bool Parser::accept(std::string_view text) {
  const bool found = at(text);
  if (found) next();
  return found;
}

void Parser::expect(std::string_view text) {
  if (!accept(text)) expected(fmt::format("`{}`", text));
}

void Parser::expected(std::string_view what) const {
  throw TextError(peek().position,
                  fmt::format("expected {}, but found {}", what, describe(peek())));
}

std::span<const Token> Parser::tokens_since(size_t offset) const {
  return std::span(tokens_).subspan(offset, offset_ - offset);
}

std::string Parser::name() {
  if (peek().kind == Token::Kind::QuotedName) return unquote(next().text);
  if (peek().kind != Token::Kind::Word) expected("a name");
  return std::string(next().text);
}

std::string Parser::string() {
  if (peek().kind != Token::Kind::String) expected("a string");
  return unquote(next().text);
}

Type Parser::type() {
  const std::optional<Type> type = parse_type(peek().text);
  if (!type) expected("a type");
  next();
  return *type;
}

Syntax Parser::expression() {
  return binary(0, 0);
}

std::vector<Syntax> Parser::list(std::string_view close) {
  return with_list({Form::List, peek().position}, close, 0).operands;
}

Syntax Parser::binary(int least_precedence, int depth) {
  Syntax left = unary(depth);
  while (true) {
    const bool swaps = at(">") || at(">=");
    const OpInfo* op =
        swaps ? &info(at(">") ? Op::Lt : Op::Le) : operator_with_token(peek().text, 2);
    if (!op || op->precedence < least_precedence) return left;
    Syntax call{Form::Call, next().position, std::string(op->name)};
    adopt(call, std::move(left));
    adopt(call, binary(op->precedence + 1, depth));
    if (swaps) std::swap(call.operands[0], call.operands[1]);
    left = std::move(call);
  }
}

Syntax Parser::unary(int depth) {
  check_height(depth, peek().position);
  const OpInfo* op = operator_with_token(peek().text, 1);
  if (!op) return primary(depth);
  const TextPosition position = next().position;
  if (const auto form = literal_form(peek()); op->op == Op::Neg && form && form != Form::Truth) {
    return {*form, position, fmt::format("-{}", next().text)};
  }
  Syntax call{Form::Call, position, std::string(op->name)};
  adopt(call, unary(depth + 1));
  return call;
}

Syntax Parser::primary(int depth) {
  const Token& first = peek();
  if (const auto form = literal_form(first))
    return {*form, first.position, std::string(next().text)};
  if (first.kind == Token::Kind::String) return {Form::String, first.position, string()};
  if (accept("[")) return with_list({Form::List, first.position}, "]", depth);
  if (accept("(")) {
    Syntax inner = binary(0, depth + 1);
    expect(")");
    return inner;
  }
  const bool is_name = first.kind == Token::Kind::Word || first.kind == Token::Kind::QuotedName;
  if (!is_name || at("if") || at("for")) expected("an expression");
  return named(depth);
}

Syntax Parser::named(int depth) {
  const Token& first = peek();
  Syntax node{Form::Name, first.position, name()};
  if (at("<") && at(">", 2) && takes_type_argument(first.text)) {
    next();
    node.type = type();
    next();
    if (!at("(")) expected("`(`");
  }
  if (accept("(")) {
    node.form = Form::Call;
    return with_list(std::move(node), ")", depth);
  }
  if (accept(":")) node.type = type();
  if (!accept("[")) return node;
  node.form = Form::Index;
  return with_list(std::move(node), "]", depth);
}

Syntax Parser::with_list(Syntax node, std::string_view close, int depth) {
  if (accept(close)) return node;
  do {
    adopt(node, binary(0, depth + 1));
  } while (accept(","));
  if (!accept(close)) expected(fmt::format("`,` or `{}`", close));
  return node;
}

void Parser::adopt(Syntax& parent, Syntax operand) const {
  parent.height = std::max(parent.height, operand.height + 1);
  check_height(parent.height, parent.position);
  parent.operands.push_back(std::move(operand));
}

void Parser::check_height(int height, TextPosition position) const {
  if (height > max_height_) {
    throw TextError(position, fmt::format("an expression may nest at most {} deep", max_height_));
  }
}

} // namespace sylvite::ir
