#include "input.h"

#include "ir/core/diagnostic.h"
#include "ir/core/syntax.h"
#include "ir/core/text.h"

#include <fmt/core.h>

#include <cerrno>
#include <fstream>
#include <iostream>
#include <system_error>
#include <utility>

namespace sylvite::tool {
namespace {

bool is_standard_input(const std::string& path) {
  return path.empty() || path == "-";
}

std::string name_of(const std::string& path) {
  return is_standard_input(path) ? "<stdin>" : path;
}

bool parse(Line& line, const std::string& text, const std::string& path) {
  line.arena = std::make_unique<ir::Arena>();
  try {
    ir::Names names;
    if (!ir::Parser(text, 1).at_end()) line.expression = ir::parse_expr(*line.arena, text, names);
    return true;
  } catch (const ir::TextError& error) {
    fmt::print(stderr, "{}:{}:{}: error: {}\n", name_of(path), line.number, error.position.column,
               error.message);
    return false;
  }
}

} // namespace

std::vector<std::string> read_lines(const std::string& path) {
  std::ifstream file;
  if (!is_standard_input(path)) file.open(path);
  std::istream& stream = is_standard_input(path) ? std::cin : file;
  const auto refuse = [&](const std::string& cause) {
    ir::fail({.message = fmt::format("cannot read `{}`: {}", path, cause)});
  };
  constexpr size_t longest_line = 16 << 20;
  std::vector<std::string> lines;
  std::string line;
  for (char letter = 0, previous = 0; stream.get(letter); previous = letter) {
    if (letter != '\r' && letter != '\n') {
      line += letter;
    } else if (letter == '\r' || previous != '\r') {
      lines.push_back(std::exchange(line, {}));
    }
    if (line.size() > longest_line) {
      refuse(fmt::format("line {} is longer than 16 MiB", lines.size() + 1));
    }
  }
  if (!stream.eof()) refuse(std::generic_category().message(errno));
  if (!line.empty()) lines.push_back(std::move(line));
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
    for (const Line& line : batch) {
      try {
        visit(line);
      } catch (const CompileError& error) {
        throw CompileError(fmt::format("{}:{}: {}", name_of(path), line.number, error.what()));
      }
    }
  }
  return is_clean;
}

} // namespace sylvite::tool
