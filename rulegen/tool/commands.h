// The subcommands of `rulegen`. main.cpp reads their options, and each has a file of its own.
#pragma once

#include "rulegen/check.h"

#include <string>
#include <vector>

namespace sylvite::rulegen {

/// A command that throws an Error ends with Unreadable.
enum class ExitCode : uint8_t { Passed = 0, Failed = 1, Unreadable = 2 };

using Paths = std::vector<std::string>;

/// Checks files that are parsed already, and prints the findings.
ExitCode run_check(std::span<const verifier::RuleFile> files, CheckOptions options, bool as_json);

ExitCode run_emit(std::span<const verifier::RuleFile> files, const std::string& folder);

/// Rewrites the files in the standard layout, or only says which are not in it.
ExitCode run_format(std::span<const verifier::RuleFile> files, bool only_checks);

/// For each false rule, prints the types for which it holds and a guard that makes it true.
ExitCode run_repair(std::span<const verifier::RuleFile> files);

/// Prints each rule whose work other rules of the files do.
ExitCode run_implied(std::span<const verifier::RuleFile> files);

/// Prints what does not parse or type-check, and returns how many such things there are.
size_t print_faults(std::span<const verifier::RuleFile> files);

} // namespace sylvite::rulegen
