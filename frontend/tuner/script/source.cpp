#include "frontend/tuner/script/source.h"

#include "codegen/aot/c_sources.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace sylvite::tuner {
namespace {

constexpr size_t line_width = 100;

bool is_reserved(const std::string& word) {
  constexpr std::string_view types = " Func Var RVar Int LoopLevel TailStrategy Partition ";
  return !codegen::is_identifier(word) || types.find(" " + word + " ") != std::string_view::npos;
}

} // namespace

std::string as_identifier(const std::string& name) {
  std::string word = name;
  std::ranges::replace_if(word, [](unsigned char c) { return c > 127 || !std::isalnum(c); }, '_');
  if (word.empty() || !std::isalpha(word[0])) word.insert(0, "v");
  return is_reserved(word) ? word + "_" : word;
}

const std::string& SourceWriter::declare(const std::string& key, const std::string& name,
                                         const std::string& type, const std::string& initializer) {
  std::string& identifier = identifiers_[key];
  if (!identifier.empty()) return identifier;
  const std::string stem = identifier = as_identifier(name);
  for (int count = 2; !taken_.insert(identifier).second; ++count) {
    identifier = fmt::format("{}_{}", stem, count);
  }
  declarations_ += fmt::format("  {} {}{};\n", type, identifier, initializer);
  return identifier;
}

void SourceWriter::call(const std::string& receiver, const std::string& text) {
  if (receiver != receiver_) {
    end_statement();
    statements_ += "  " + (receiver_ = receiver);
  } else if (statements_.size() - (statements_.rfind('\n') + 1) + text.size() + 2 > line_width) {
    statements_ += "\n      ";
  }
  statements_ += "." + text;
}

void SourceWriter::rewrite(const std::string& receiver, const std::string& text) {
  call(receiver, text);
  end_section();
}

void SourceWriter::end_statement() {
  if (!receiver_.empty()) statements_ += ";\n";
  receiver_.clear();
}

void SourceWriter::end_section() {
  end_statement();
  text_ += std::exchange(declarations_, {}) + std::exchange(statements_, {});
}

std::string SourceWriter::finish() {
  end_section();
  return "{\n" + text_ + "}\n";
}

} // namespace sylvite::tuner
