#include "ir/core/diagnostic.h"

#include <fmt/core.h>

namespace sylvite::ir {
namespace {

std::string render(const Diagnostic& diagnostic, std::string_view severity) {
  std::string text;
  if (diagnostic.location.file) {
    text = fmt::format("{}:{}: ", diagnostic.location.file, diagnostic.location.line);
  }
  text += fmt::format("{}: {}", severity, diagnostic.message);
  for (const std::string& note : diagnostic.notes) text += "\n  note: " + note;
  if (!diagnostic.help.empty()) text += "\n  help: " + diagnostic.help;
  return text;
}

} // namespace

std::string to_string(const Diagnostic& diagnostic) {
  return render(diagnostic, "error");
}

void warn(const Diagnostic& diagnostic) {
  // Unlike fmt::print, this does not throw if the stream is closed.
  std::fputs((render(diagnostic, "warning") + "\n").c_str(), stderr);
}

void fail(const Diagnostic& diagnostic) {
  throw CompileError(to_string(diagnostic));
}

void internal_error(std::string_view what, SourceLocation where) {
  throw InternalError(fmt::format("{}:{}: internal error: {}", where.file, where.line, what));
}

} // namespace sylvite::ir
