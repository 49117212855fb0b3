// Reads and writes the files that a command is given.
#pragma once

#include "ir/core/output_file.h"
#include "verifier/rule.h"

#include <span>
#include <string>
#include <vector>

namespace sylvite::rulegen {

/// Throws a CompileError that names the file and the cause.
std::string read_text(const std::string& path);

/// The files appear whole or not at all. One that has its text already is not touched, so that
/// nothing is built again.
void write_if_changed(std::vector<ir::OutputFile> files);

std::vector<verifier::RuleFile> read_rule_files(std::span<const std::string> paths);

/// Reads Halide's `rewrite(lhs, rhs[, guard])` form as rules for these types, such as "exact,i16".
std::vector<verifier::RuleFile> read_halide_files(std::span<const std::string> paths,
                                                  std::string_view types);

} // namespace sylvite::rulegen
