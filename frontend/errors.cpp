#include "frontend/errors.h"

#include "frontend/expressions/print.h"

namespace sylvite::frontend {

void refuse(SourceLocation site, std::string message, std::string help) {
  ir::fail({.location = site, .message = std::move(message), .help = std::move(help)});
}

std::string quote(const Expr& e) {
  return "`" + abridged_text(e) + "`";
}

std::string quote_typed(const Expr& e) {
  return quote(e) + " of type " + to_string(e.type());
}

std::string quote_all(const std::vector<std::string>& names) {
  std::string text;
  for (const std::string& name : names) text += (text.empty() ? "`" : ", `") + name + "`";
  return text.empty() ? "none" : text;
}

std::string count_of(size_t count, std::string_view noun) {
  return format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

} // namespace sylvite::frontend
