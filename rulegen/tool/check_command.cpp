#include "rulegen/report.h"
#include "rulegen/tool/commands.h"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>

namespace sylvite::rulegen {
namespace {

void show_progress(size_t done, size_t total) {
  constexpr size_t width = 40;
  constexpr std::string_view erase_line = "\r\x1b[K";
  const std::string bar(width * done / total, '#');
  fmt::print(stderr, "{}", erase_line);
  if (done < total) fmt::print(stderr, "[{:{}}] {}/{}", bar, width, done, total);
}

} // namespace

size_t print_faults(std::span<const verifier::RuleFile> files) {
  size_t count = 0;
  for (const verifier::RuleFile& file : files) {
    fmt::print(stderr, "{}", describe_faults(file));
    count += file.faults.size();
  }
  return count;
}

ExitCode run_check(std::span<const verifier::RuleFile> files, CheckOptions options, bool as_json) {
  const size_t fault_count = print_faults(files);
  if (isatty(STDERR_FILENO) != 0) options.on_progress = show_progress;
  const std::vector<Judgement> judgements = check(files, options);

  bool passed = fault_count == 0;
  for (const Judgement& judgement : judgements) {
    passed = passed && judgement.passes();
    if (as_json) {
      fmt::print("{}\n", to_json(judgement));
    } else {
      fmt::print(stderr, "{}", describe(judgement));
    }
  }
  if (!as_json) fmt::print("{}\n", summarize(judgements, fault_count));
  return passed ? ExitCode::Passed : ExitCode::Failed;
}

} // namespace sylvite::rulegen
