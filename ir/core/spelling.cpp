#include "ir/core/spelling.h"

#include "ir/core/diagnostic.h"
#include "ir/core/lexer.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace sylvite::ir {
namespace {

struct NamedOperator {
  std::string_view name;
  Operator meaning;
};

/// The functions that have no operator of their own in op.h.
constexpr auto variants = std::to_array<NamedOperator>({
    {"fold", {Op::Query, Query::Fold}},
    {"lower", {Op::Query, Query::Lower}},
    {"upper", {Op::Query, Query::Upper}},
    {"modulus", {Op::Query, Query::Modulus}},
    {"remainder", {Op::Query, Query::Remainder}},
    {"gcd", {Op::Query, Query::Gcd}},
    {"lanes", {Op::Query, Query::Lanes}},
    {"type_min", {Op::Query, Query::TypeMin}},
    {"type_max", {Op::Query, Query::TypeMax}},
    {"is_literal", {Op::Query, Query::IsLiteral}},
    {"varies", {Op::Query, Query::Varies}},
    {"rising", {Op::Query, Query::Rising}},
    {"falling", {Op::Query, Query::Falling}},
    {"known", {Op::Query, Query::Known}},
    {"wide", {.op = Op::Cast, .relation = Relation::Wide}},
    {"narrow", {.op = Op::Cast, .relation = Relation::Narrow}},
    {"signed", {.op = Op::Cast, .relation = Relation::Signed}},
    {"unsigned", {.op = Op::Cast, .relation = Relation::Unsigned}},
    {"saturating_narrow", {.op = Op::SaturatingCast, .relation = Relation::Narrow}},
    {"call", {.op = Op::Call, .linkage = Callee::Linkage::PureFunction}},
    {"call_impure", {.op = Op::Call, .linkage = Callee::Linkage::Function}},
    {"call_instruction", {.op = Op::Call, .linkage = Callee::Linkage::Instruction}},
});

/// Words that mean something else where an expression or a statement starts.
constexpr auto reserved_words = std::to_array<std::string_view>(
    {"true",   "false",    "inf",      "nan",   "let",      "for",        "if",
     "else",   "assert",   "allocate", "free",  "produce",  "fork",       "and",
     "atomic", "evaluate", "given",    "alias", "parallel", "vectorized", "unrolled"});

} // namespace

std::optional<Operator> operator_named(std::string_view name) {
  for (const OpInfo& op : all_ops()) {
    if (op.name == name && op.category != Category::Leaf && op.category != Category::Rule) {
      return Operator{op.op};
    }
  }
  for (const NamedOperator& variant : variants) {
    if (variant.name == name) return variant.meaning;
  }
  if (parse_type(name)) return Operator{Op::Cast};
  return std::nullopt;
}

std::string_view name_of(Query query) {
  for (const auto& [name, meaning] : variants) {
    if (meaning.op == Op::Query && meaning.query == query) return name;
  }
  internal_error("a query has no name");
}

std::string_view name_of(Callee::Linkage linkage) {
  for (const auto& [name, meaning] : variants) {
    if (meaning.op == Op::Call && meaning.linkage == linkage) return name;
  }
  internal_error("a linkage has no name");
}

bool takes_type_argument(std::string_view name) {
  constexpr auto names = std::to_array<std::string_view>(
      {"cast", "reinterpret", "saturating_cast", "load", "masked_load", "call", "call_impure",
       "call_instruction", "fail"});
  return std::count(names.begin(), names.end(), name) != 0;
}

std::string spell_name(std::string_view name) {
  const Token first = tokenize(name).front();
  const bool is_plain = first.kind == Token::Kind::Word && first.text == name &&
                        std::count(reserved_words.begin(), reserved_words.end(), name) == 0 &&
                        !takes_type_argument(name);
  return is_plain ? std::string(name) : quote(name, '`');
}

std::string quote(std::string_view text, char mark) {
  std::string quoted(1, mark);
  for (const char c : text) {
    if (c == mark || c == '\\') {
      quoted += {'\\', c};
    } else if (c == '\n') {
      quoted += "\\n";
    } else if (static_cast<unsigned char>(c) < ' ') {
      quoted += fmt::format("\\x{:02x}", static_cast<int>(c));
    } else {
      quoted += c;
    }
  }
  return quoted + mark;
}

std::string unquote(std::string_view token) {
  std::string text;
  for (size_t at = 1; at + 1 < token.size(); ++at) {
    if (token[at] != '\\') {
      text += token[at];
    } else if (const char escaped = token[++at]; escaped == 'x') {
      text += static_cast<char>(std::stoi(std::string(token.substr(at + 1, 2)), nullptr, 16));
      at += 2;
    } else {
      text += escaped == 'n' ? '\n' : escaped == 't' ? '\t' : escaped;
    }
  }
  return text;
}

} // namespace sylvite::ir
