// Guides libFuzzer through IR and rules, since few changes of their bytes get past the grammar.
#include "ir/core/lexer.h"
#include "ir/core/op.h"
#include "ir/core/spelling.h"

#include <fmt/core.h>

#include <array>
#include <random>

namespace sylvite::testing {
namespace {

using ir::Token;

constexpr std::array elements{"bool", "i8",     "u8",     "i16",   "u16",    "i32", "u32",
                              "i64",  "u64",    "f16",    "bf16",  "f32",    "f64", "handle",
                              "real", "real16", "real64", "exact", "exact64"};
constexpr std::array literals{
    "0",        "1",          "-1",          "4",     "255",
    "4096",     "0.5",        "-0.0",        "inf",   "nan",
    "true",     "2147483647", "-2147483648", "1e-40", "0xffffffffffffffff",
    "\"text\"", "[0, 1]"};

class Mutator {
public:
  Mutator(std::string_view text, unsigned seed)
      : text_(text), tokens_(ir::tokenize(text)), random_(seed) {}

  /// Replaces one token with something that the grammar allows in its place.
  std::string mutated() {
    const Token token = pick(tokens_);
    if (token.kind == Token::Kind::End) return std::string(text_) + operand("x");
    return std::string(text_).replace(token.text.data() - text_.data(), token.text.size(),
                                      replacement(token));
  }

private:
  std::string replacement(const Token& token) {
    const ir::OpInfo op = pick(ir::all_ops());
    if (token.kind == Token::Kind::Punctuation) return std::string(op.token);
    if (ir::parse_type(token.text)) return type();
    if (ir::operator_named(token.text)) return function(op);
    return operand(token.text);
  }

  std::string operand(std::string_view old) {
    switch (random_() % 6) {
    case 0: return pick(literals);
    case 1: return std::string(pick(tokens_).text);
    case 2: return fmt::format("{}:{}", old, type());
    case 3: return fmt::format("{}({})", type(), old);
    default: return call(pick(ir::all_ops()), old);
    }
  }

  std::string call(const ir::OpInfo& op, std::string_view first) {
    std::string text = fmt::format("{}({}", function(op), first);
    for (int left = op.arity + static_cast<int>(random_() % 4 == 0); left > 1; --left) {
      text += fmt::format(", {}", random_() % 2 ? first : pick(literals));
    }
    return text + ")";
  }

  std::string function(const ir::OpInfo& op) {
    if (op.op == ir::Op::Query) {
      const auto count = static_cast<unsigned>(ir::Query::Known) + 1;
      return std::string(ir::name_of(static_cast<ir::Query>(random_() % count)));
    }
    if (ir::takes_type_argument(op.name)) return fmt::format("{}<{}>", op.name, type());
    return std::string(op.name);
  }

  std::string type() { return fmt::format("{}{}", pick(elements), random_() % 4 ? "" : "x4"); }

  template <typename Range>
  Range::value_type pick(const Range& range) {
    return range[random_() % range.size()];
  }

  std::string_view text_;
  std::vector<Token> tokens_;
  std::mt19937 random_;
};

} // namespace
} // namespace sylvite::testing

// NOLINTBEGIN(readability-identifier-naming): these are libFuzzer's names.

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t most);

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t most, unsigned seed) {
  if (seed % 3 == 0) return LLVMFuzzerMutate(data, size, most);
  char* const text = reinterpret_cast<char*>(data);
  return sylvite::testing::Mutator({text, size}, seed).mutated().copy(text, most);
}

// NOLINTEND(readability-identifier-naming)
