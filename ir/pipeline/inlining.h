// What in a schedule needs a Func to have loops or storage of its own.
#pragma once

#include "ir/pipeline/function.h"

#include <optional>
#include <string>

namespace sylvite::pipeline {

/// Whether it names the root or a loop.
bool is_given(const Placement& placement);

struct Obstacle {
  SourceLocation location;
  std::string consequence; ///< Of inlining the Func, as in "it has no storage to place".
};

/// A directive that could not be followed if the Func were inlined.
std::optional<Obstacle> obstacle_to_inlining(const Function& function);

/// The ImageParam, if this is the Func through which one is called.
std::shared_ptr<Parameter> image_behind(const Function& function);

} // namespace sylvite::pipeline
