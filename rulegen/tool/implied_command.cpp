#include "rulegen/implied.h"
#include "rulegen/parallel.h"
#include "rulegen/report.h"
#include "rulegen/tool/commands.h"

#include <fmt/core.h>

namespace sylvite::rulegen {

ExitCode run_implied(std::span<const verifier::RuleFile> files) {
  if (print_faults(files) != 0) return ExitCode::Failed;
  std::vector<Citation> rules;
  for (const verifier::RuleFile& file : files) {
    for (const verifier::Rule& rule : file.rules) rules.push_back({&file, &rule});
  }
  std::vector<std::vector<Citation>> reasons(rules.size());
  in_parallel(rules.size(), 0,
              [&](size_t i) { reasons[i] = find_implying_rules(files, rules[i]); });

  int count = 0;
  for (size_t i = 0; i < rules.size(); ++i) {
    if (reasons[i].empty()) continue;
    ++count;
    const auto [file, rule] = rules[i];
    fmt::print("{}", diagnostic(*file, rule->position, "note", title_of(*rule) + " is implied"));
    for (const auto [other_file, other] : reasons[i]) {
      fmt::print("  by {}:{}: {}\n", other_file->path, other->position.line, other->text);
    }
  }
  fmt::print("{} of {} rules are implied by the others\n", count, rules.size());
  return ExitCode::Passed;
}

} // namespace sylvite::rulegen
