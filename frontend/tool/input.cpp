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

bool parse(Line& line, const std::string& text, const std::string& path) {
  line.arena = std::make_unique<ir::Arena>();
  try {
    ir::Names names;
    if (!ir::Parser(text, 1).at_end()) line.expression = ir::parse_expr(*line.arena, text, names);
    return true;
  } catch (const ir::TextError& error) {
    fmt::print(stderr, "{}:{}:{}: error: {}\n", is_standard_input(path) ? "<stdin>" : path,
               line.number, error.position.column, error.message);
    return false;
  }
}

} // namespace

std::vector<std::string> read_lines(const std::string& path) {
  std::ifstream file;
  if (!is_standard_input(path)) file.open(path);
  std::istream& stream = is_standard_input(path) ? std::cin : file;
  std::vector<std::string> lines;
  constexpr std::streamsize longest_line = 16 << 20;
  const auto line = std::make_unique_for_overwrite<char[]>(longest_line + 1);
  while (stream.getline(line.get(), longest_line + 1)) {
    lines.emplace_back(line.get(), stream.gcount() - (stream.eof() ? 0 : 1));
  }
  if (!stream.eof()) {
    const std::string cause = stream.gcount() == longest_line
                                  ? fmt::format("line {} is longer than 16 MiB", lines.size() + 1)
                                  : std::generic_category().message(errno);
    ir::fail({.message = fmt::format("cannot read `{}`: {}", path, cause)});
  }
  return lines;
}

bool for_each_line(const std::string& path, const std::function<void(const Line&)>& visit) {
  // Parsing a few lines at a time keeps both them and the visitor's code in the processor's caches.
  constexpr size_t batch_size = 32;
  const std::vector<std::string> texts = read_lines(path);
  bool is_clean = true;
  for (size_t first = 0; first < texts.size(); first += batch_size) {
    std::vector<Line> batch(std::min(batch_size, texts.size() - first));
    for (size_t i = 0; i < batch.size(); ++i) {
      batch[i].number = static_cast<int>(first + i + 1);
      is_clean = parse(batch[i], texts[first + i], path) && is_clean;
    }
    for (const Line& line : batch) visit(line);
  }
  return is_clean;
}

} // namespace sylvite::tool
