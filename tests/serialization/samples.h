// Pipelines that between them use every field of the format but `debug_file`.
#pragma once

#include <sylvite/sylvite.h>

#include <string>
#include <vector>

namespace sylvite::testing {

using Bytes = std::vector<uint8_t>;

// The header, as docs/serialization.md gives it.
inline constexpr size_t version_at = 8, checksum_at = 12, length_at = 16, header_size = 24;

/// It reads the ImageParam `input` and the Param `gain`, and has two dimensions.
Pipeline scheduled_stencil();
/// It reads the ImageParam `codes`, and checks its width when it runs.
Pipeline retyped_reduction();
Pipeline rare_features();
Pipeline rare_directives();

Bytes saved(const Pipeline& pipeline);
/// A file with a true header, whatever the body is.
Bytes sealed(const Bytes& body);
std::string lowered(Pipeline pipeline);

} // namespace sylvite::testing
