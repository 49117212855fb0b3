#include "input.h"

#include "ir/core/diagnostic.h"
#include "ir/core/syntax.h"
#include "ir/core/text.h"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>

namespace sylvite::tool {
namespace {

bool is_standard_input(const std::string& path) {
  return path.empty() || path == "-";
}

} // namespace

std::vector<std::string> read_lines(const std::string& path) {
  std::ifstream file;
  if (!is_standard_input(path)) file.open(path);
  std::istream& stream = is_standard_input(path) ? std::cin : file;
  std::vector<std::string> lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(std::move(line));
  if (!stream.eof()) {
    const std::string cause = std::generic_category().message(errno);
    ir::fail({.message = fmt::format("cannot read `{}`: {}", path, cause)});
  }
  return lines;
}

Input read_expressions(const std::string& path) {
  Input input;
  for (const std::string& text : read_lines(path)) {
    Line& line = input.lines.emplace_back();
    line.number = static_cast<int>(input.lines.size());
    line.arena = std::make_unique<ir::Arena>();
    try {
      ir::Names names;
      if (!ir::Parser(text, 1).at_end()) line.expression = ir::parse_expr(*line.arena, text, names);
    } catch (const ir::TextError& error) {
      fmt::print(stderr, "{}:{}:{}: error: {}\n", is_standard_input(path) ? "<stdin>" : path,
                 line.number, error.position.column, error.message);
      input.has_mistakes = true;
    }
  }
  return input;
}

} // namespace sylvite::tool
