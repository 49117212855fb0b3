#include "ir/core/diagnostic.h"

#include <sylvite/error_reporter.h>

#include <fmt/core.h>

#include <atomic>

namespace sylvite::ir {
namespace {

std::atomic<CompileTimeErrorReporter*> custom_reporter = nullptr;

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
  const std::string text = render(diagnostic, "warning") + "\n";
  if (CompileTimeErrorReporter* const reporter = custom_reporter)
    return reporter->warning(text.c_str());
  // Unlike fmt::print, this does not throw if the stream is closed.
  std::fputs(text.c_str(), stderr);
}

void fail(const Diagnostic& diagnostic) {
  const std::string text = to_string(diagnostic);
  if (CompileTimeErrorReporter* const reporter = custom_reporter) reporter->error(text.c_str());
  throw CompileError(text);
}

void internal_error(std::string_view what, SourceLocation where) {
  throw InternalError(fmt::format("{}:{}: internal error: {}", where.file, where.line, what));
}

} // namespace sylvite::ir

void sylvite::set_custom_compile_time_error_reporter(CompileTimeErrorReporter* reporter) {
  ir::custom_reporter = reporter;
}
