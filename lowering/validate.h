// What passes need of the statements and leave in them, and the check that it is so.
#pragma once

#include "lowering/module.h"

#include <cstdint>

namespace sylvite::lowering {

/// A set of these, as bits, describes a state of the lowering.
enum Property : uint16_t {
  Imported = 1 << 0,
  Legal = 1 << 1,
  Planned = 1 << 2,
  HasLoops = 1 << 3,
  Closed = 1 << 4,          ///< Each symbol is bound once, before it is used.
  Flat = 1 << 5,            ///< Each access has one index, and nothing is promised.
  ConstantExtents = 1 << 6, ///< Vectorized and unrolled loops run from 0 to a literal.
  Unrolled = 1 << 7,        ///< No unrolled loop is left.
  Vectorized = 1 << 8,      ///< No vectorized loop is left.
  Plain = 1 << 9,           ///< No `likely` is left.
};

/// Throws an InternalError that names the pass, unless the module is well typed and has the
/// properties.
void validate(const Module& module, unsigned properties, std::string_view pass);

} // namespace sylvite::lowering
