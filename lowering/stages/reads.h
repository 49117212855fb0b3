// Finds what a stage loads, and for which values of the parameters it uses what it loads.
#pragma once

#include "lowering/stages/stage_graph.h"

namespace sylvite::lowering {

/// The stage's entry for a source. A new one also makes the stage a reader of that source.
Stage::Read& add_read(Stage& stage, Source& source);

void find_reads(Builder& builder, const StageGraph& graph, Stage& stage);

} // namespace sylvite::lowering
