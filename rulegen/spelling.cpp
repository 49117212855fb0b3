#include "rulegen/spelling.h"

#include <fmt/format.h>

#include <cctype>

namespace sylvite::rulegen {

using namespace ir;

std::string op_code(Op op) {
  if (op == Op::If) return "Op::If";
  std::string code = "Op::";
  bool starts_word = true;
  for (const char letter : info(op).name) {
    if (letter != '_') code += starts_word ? static_cast<char>(std::toupper(letter)) : letter;
    starts_word = letter == '_';
  }
  return code;
}

std::string type_code(Type type) {
  return type.is_bool() ? "types::boolean" : "types::" + to_string(type.element());
}

std::string type_set_code(TypeSet types) {
  return fmt::format("TypeSet{{{:#x}}}", types.bits);
}

std::string integer_code(Integer value) {
  if (-INT64_MAX <= value && value <= INT64_MAX) return std::to_string(static_cast<int64_t>(value));
  return fmt::format("(Integer{{{}}} << 64 | {}U)", static_cast<int64_t>(value >> 64),
                     static_cast<uint64_t>(value));
}

std::string string_code(std::string_view text) {
  return fmt::format("{:?}", text);
}

} // namespace sylvite::rulegen
