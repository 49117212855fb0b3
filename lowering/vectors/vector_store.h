// The vector form of a store: plain, masked, or a reduction across lanes.
#pragma once

#include "lowering/vectors/widen.h"

namespace sylvite::lowering {

/// Stores all lanes where the scalar `guard`, which may be null, holds. Empty if lanes may update
/// the same place in a way that one vector cannot.
std::optional<Block> vector_store(Builder& builder, Widener& widener, const ir::Store& store,
                                  Expr guard);

} // namespace sylvite::lowering
