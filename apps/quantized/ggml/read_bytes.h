// The least that a mat-vec from memory has to do.
#pragma once

#include <cstdint>
#include <span>

namespace sylvite::quantized {

/// Reads the bytes as fast as it can, apart from a few at the end. The result depends on them.
uint64_t read_bytes(std::span<const uint8_t> bytes, int threads);

} // namespace sylvite::quantized
