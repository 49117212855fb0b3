// Writes what `rulegen check` found, for people and for programs.
#pragma once

#include "rulegen/check.h"

#include <string>

namespace sylvite::rulegen {

/// `file:line:column: severity: message`, then that line of the file and a caret.
std::string diagnostic(const verifier::RuleFile& file, ir::TextPosition position,
                       std::string_view severity, std::string_view message);

/// A diagnostic for each thing that does not parse or type-check.
std::string describe_faults(const verifier::RuleFile& file);

/// A diagnostic with the counterexample, if any. Empty if the rule is proved.
std::string describe_soundness(const Judgement& judgement);

/// A diagnostic for each way in which the rule fails. Empty if it passes.
std::string describe(const Judgement& judgement);

/// As in ``rule `cancel_min` ``, or `the rule` if it has no name.
std::string title_of(const verifier::Rule& rule);

/// The closing line.
std::string summarize(std::span<const Judgement> judgements, size_t fault_count);

/// One line, with no line end.
std::string to_json(const Judgement& judgement);

} // namespace sylvite::rulegen
