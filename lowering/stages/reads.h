// Finds what a stage loads, in each of its specializations.
#pragma once

#include "lowering/context.h"
#include "lowering/stages/stage_graph.h"

namespace sylvite::lowering {

/// The entry for a source, which is added if there is none.
Read& add_read(std::vector<Read>& reads, Source& source);

/// Sets the reads of the stage, and gives each variant what its condition leaves of the stage.
void find_reads(Context& context, Stage& stage);

/// A condition that holds whenever a load of the source affects what a variant stores. Of the
/// stage's variables, it uses only those in `fixed`.
Expr is_used(Builder& builder, const Stage& stage, const Variant& variant, const Source& source,
             std::span<const Symbol* const> fixed);

} // namespace sylvite::lowering
