// Pipelines that between them use every part of the format.
#pragma once

#include <sylvite/sylvite.h>

#include <string>
#include <vector>

namespace sylvite::testing {

using Bytes = std::vector<uint8_t>;

/// It reads the ImageParam `input` and the Param `gain`, and has two dimensions.
Pipeline scheduled_stencil();
/// It reads the ImageParam `codes`, and checks its width when it runs.
Pipeline retyped_reduction();
Pipeline rare_features();

Bytes saved(const Pipeline& pipeline);
std::string lowered(Pipeline pipeline);

} // namespace sylvite::testing
