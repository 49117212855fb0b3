// Runs the tutorial. In its console blocks, `cat` of a new file shows what that file holds, and
// `...` stands for any text.
#include "shell.h"

#include <doctest/doctest.h>

#include <vector>

namespace {

struct Step {
  std::string command;
  std::string output;
};

std::vector<Step> steps_of(const std::string& path) {
  std::vector<Step> steps;
  std::ifstream page(path);
  bool in_console = false;
  for (std::string line; std::getline(page, line);) {
    if (line.starts_with("```")) {
      in_console = line == "```console";
    } else if (in_console && line.starts_with("$ ")) {
      steps.push_back({line.substr(2)});
    } else if (in_console) {
      steps.back().output += line + "\n";
    }
  }
  return steps;
}

bool matches(std::string_view text, std::string_view pattern) {
  constexpr std::string_view anything = "...";
  const size_t gap = pattern.find(anything);
  if (gap == std::string_view::npos) return text == pattern;
  if (!text.starts_with(pattern.substr(0, gap))) return false;
  for (size_t resume = gap; resume <= text.size(); ++resume) {
    if (matches(text.substr(resume), pattern.substr(gap + anything.size()))) return true;
  }
  return false;
}

TEST_CASE_FIXTURE(sylvite::testing::Shell,
                  "each command of the tutorial prints what the tutorial shows") {
  const std::vector<Step> steps = steps_of(SYLVITE_SOURCE "/docs/workbench.md");
  REQUIRE(steps.size() > 10);
  for (const Step& step : steps) {
    const std::string file = step.command.starts_with("cat ") ? step.command.substr(4) : "";
    if (!file.empty() && !std::filesystem::exists(*this / file)) write(file, step.output);
    run("exec 2>&1; " + step.command);
    INFO("$ ", step.command, "\n", output());
    CHECK(matches(output(), step.output));
  }
}

} // namespace
