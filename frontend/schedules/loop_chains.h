// Finds the loops of a stage that are perfectly nested, and merges them.
#pragma once

#include "frontend/schedules/loop_editor.h"

#include <sylvite/var.h>

#include <vector>

namespace sylvite::frontend {

/// Each longest run of two or more loops that can be merged. All are listed innermost first.
std::vector<std::vector<VarOrRVar>> find_chains(const StageParts& stage, SourceLocation site);

/// Refuses loops that are not all part of one such run.
void merge_chain(LoopEditor& editor, const std::vector<VarOrRVar>& chain, const VarOrRVar& merged);

} // namespace sylvite::frontend
