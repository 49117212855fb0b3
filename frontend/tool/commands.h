// The subcommands of `sylvite`. main.cpp reads their options, and each has a file of its own.
#pragma once

#include <string>
#include <vector>

namespace sylvite::tool {

/// A command that throws an Error ends with Unreadable.
enum class ExitCode : uint8_t { Passed = 0, Failed = 1, Unreadable = 2 };

struct SimplifyOptions {
  std::string path; ///< Empty for standard input.
  bool explain = false;
  bool stats = false;
};

/// Prints each line's expression, simplified.
ExitCode run_simplify(const SimplifyOptions& options);

/// Prints the lines whose results change when the rules with these names or places are off.
ExitCode run_ablate(const std::vector<std::string>& rules, const std::string& path);

/// Prints a small core of each line that is constant, though the simplifier does not find it so.
ExitCode run_gaps(const std::string& path);

/// Runs a shell command with those rules on and then off, and prints which of the pipelines that
/// it lowers come out differently.
ExitCode run_ablate_program(const std::vector<std::string>& rules, const std::string& command);

/// Adds up the logs that `SYLVITE_RULE_LOG` asks for, and prints each rule with its count.
ExitCode run_firings(const std::vector<std::string>& logs, bool only_unused);

} // namespace sylvite::tool
