#include "commands.h"
#include "input.h"
#include "ir/core/diagnostic.h"
#include "rule_catalog.h"

#include <fmt/core.h>

#include <map>
#include <sstream>

namespace sylvite::tool {
namespace {

using Counts = std::map<std::string, uint64_t>;

void add_log(Counts& counts, const std::string& path) {
  int number = 0;
  for (const std::string& line : read_lines(path)) {
    ++number;
    std::istringstream fields(line);
    std::string place;
    uint64_t count = 0;
    if (!(fields >> place)) continue;
    if (!(fields >> count)) {
      ir::fail({.location = {path.c_str(), number}, .message = "expected a rule and a count"});
    }
    counts[place] += count;
  }
}

} // namespace

ExitCode run_firings(const std::vector<std::string>& logs, bool only_unused) {
  Counts counts;
  for (const std::string& path : logs) add_log(counts, path);
  std::multimap<uint64_t, const ir::RuleInfo*, std::greater<>> rows;
  for (const ir::RuleInfo* rule : all_rules()) {
    rows.emplace(counts[fmt::format("{}:{}", rule->file, rule->line)], rule);
  }
  int unused = 0;
  for (const auto& [count, rule] : rows) {
    unused += count == 0 ? 1 : 0;
    if (count == 0 || !only_unused) fmt::print("{:>10}  {}\n", count, describe(*rule));
  }
  fmt::print("{} of {} rules never fired\n", unused, rows.size());
  return ExitCode::Passed;
}

} // namespace sylvite::tool
