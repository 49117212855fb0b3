#include "commands.h"
#include "gap.h"
#include "input.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace sylvite::tool {

ExitCode run_gaps(const std::string& path) {
  std::map<std::string, std::vector<int>> lines_by_core;
  int total = 0;
  int missed = 0;
  const bool is_clean = for_each_line(path, [&](const Line& line) {
    if (!line.expression) return;
    ++total;
    if (const std::optional<std::string> core = find_gap(*line.arena, line.expression)) {
      ++missed;
      lines_by_core[*core].push_back(line.number);
    }
  });

  std::vector<std::pair<std::string, std::vector<int>>> gaps(lines_by_core.begin(),
                                                             lines_by_core.end());
  std::ranges::sort(
      gaps, {}, [](const auto& gap) { return std::pair(-std::ssize(gap.second), gap.second[0]); });
  for (const auto& [core, lines] : gaps) {
    const std::string more = lines.size() > 1 ? fmt::format(" and {} more", lines.size() - 1) : "";
    fmt::print("{};  # line {}{}\n", core, lines[0], more);
  }
  fmt::print("{} of {} expressions are constant but not folded\n", missed, total);
  return is_clean ? ExitCode::Passed : ExitCode::Failed;
}

} // namespace sylvite::tool
