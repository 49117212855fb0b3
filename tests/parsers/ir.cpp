// Fuzzes the IR's text form. Text is refused, or else what is printed of it reads back the same.
#include "ir/core/large_stack.h"
#include "ir/core/syntax.h"
#include "ir/core/text.h"
#include "parsers/entry.h"

namespace sylvite::testing {
namespace {

/// Returns the text as it is printed after parsing.
std::string reprinted(const auto& parse, std::string_view text) {
  ir::Arena arena;
  ir::Names names;
  return to_string(parse(arena, text, names));
}

void try_parser(const auto& parse, std::string_view input) {
  std::string printed;
  try {
    printed = reprinted(parse, input);
  } catch (const ir::TextError&) {
    return;
  }
  try {
    const std::string again = reprinted(parse, printed);
    require(again == printed, "printed IR reads back the same", printed, again);
  } catch (const ir::TextError& error) {
    require(false, "printed IR parses", printed, error.what());
  }
}

} // namespace

/// The strings of the tests that are written in IR.
std::vector<std::string> seeds() {
  std::vector<std::string> all;
  for (const char* folder : {"tests/ir", "tests/lowering", "tests/codegen"}) {
    for (const std::string& source : project_files(folder, ".cpp")) {
      for (const std::string& text : parts_between(source, "R\"(", ")\"")) all.push_back(text);
      for (const std::string& text : parts_between(source, "(\"", "\"")) all.push_back(text);
    }
  }
  return all;
}

void try_input(const std::string& input) {
  // Otherwise each call of a parser would start a thread of its own.
  ir::run_on_large_stack([&] {
    try_parser(ir::parse_expr, input);
    try_parser(ir::parse_block, input);
  });
}

} // namespace sylvite::testing
