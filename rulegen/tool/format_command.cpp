#include "ir/core/output_file.h"
#include "rulegen/format.h"
#include "rulegen/tool/commands.h"

#include <fmt/core.h>

namespace sylvite::rulegen {

ExitCode run_format(std::span<const verifier::RuleFile> files, bool only_checks) {
  if (print_faults(files) != 0) return ExitCode::Failed;
  ExitCode outcome = ExitCode::Passed;
  for (const verifier::RuleFile& file : files) {
    const std::string formatted = format_rules(file.source);
    if (formatted == file.source) continue;
    if (only_checks) {
      fmt::print(stderr, "{}: error: not formatted; `rulegen fmt` will fix it\n", file.path);
      outcome = ExitCode::Failed;
    } else {
      ir::write_file(file.path, formatted, {});
    }
  }
  return outcome;
}

} // namespace sylvite::rulegen
