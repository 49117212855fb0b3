// Puts a word of four bytes that fills a vector in the form that ARM's dot products can index.
#pragma once

#include "ir/algebra/builder.h"
#include "ir/core/stmt.h"

namespace sylvite::codegen {

/// Such a vector becomes a broadcast of one 32-bit lane. In a run of stores, words that lie side by
/// side in memory become lanes of one load, which reads nothing below or above all of them.
void index_repeated_words(ir::Builder& builder, ir::Block& block);

} // namespace sylvite::codegen
