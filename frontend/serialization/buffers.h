// Saves and restores the contents of the Buffers that a pipeline reads.
#pragma once

#include "ir/core/type.h"

#include <sylvite/abi.h>

#include <memory>
#include <vector>

namespace sylvite::frontend::serialization {

struct SavedBuffer {
  ir::Type type;
  /// The strides are kept, since code is compiled for them.
  std::vector<halide_dimension_t> shape;
  /// With no gaps, and the first dimension innermost.
  std::vector<uint8_t> elements;
};

// Each adds the memory that the buffer spans to `total_bytes`, and throws a LoadError at the limit.
SavedBuffer save_buffer(const halide_buffer_t& buffer, uint64_t& total_bytes);
std::shared_ptr<halide_buffer_t> restore_buffer(SavedBuffer saved, uint64_t& total_bytes);

} // namespace sylvite::frontend::serialization
