#include "rulegen/repair.h"
#include "rulegen/report.h"
#include "rulegen/tool/commands.h"

#include <fmt/core.h>

namespace sylvite::rulegen {

ExitCode run_repair(std::span<const verifier::RuleFile> files) {
  const size_t fault_count = print_faults(files);
  int false_count = 0;
  for (const Judgement& judgement : check(files)) {
    if (judgement.finding.soundness != verifier::Soundness::Refuted) continue;
    ++false_count;
    std::string types;
    for (const ir::Type type : types_that_hold(*judgement.file, *judgement.rule)) {
      types += (types.empty() ? "" : ", ") + ir::to_string(type);
    }
    const std::optional<std::string> guard = propose_guard(*judgement.file, *judgement.rule);
    fmt::print("{}  note: it holds for {}\n", describe_soundness(judgement),
               types.empty() ? "no type" : types);
    fmt::print("  help: {}\n", guard ? fmt::format("it is true with the guard `{}`", *guard)
                                     : "no simple guard makes it true");
  }
  if (false_count == 0) fmt::print("no rule is refuted\n");
  return false_count == 0 && fault_count == 0 ? ExitCode::Passed : ExitCode::Failed;
}

} // namespace sylvite::rulegen
