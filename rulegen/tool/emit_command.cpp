#include "rulegen/emit.h"
#include "rulegen/tool/commands.h"

namespace sylvite::rulegen {

ExitCode run_emit(std::span<const verifier::RuleFile> files, const std::string& folder) {
  if (print_faults(files) != 0) return ExitCode::Failed;
  emit(files, folder);
  return ExitCode::Passed;
}

} // namespace sylvite::rulegen
