// What the passes of one lowering share.
#pragma once

#include "ir/algebra/bounds_tracker.h"
#include "lowering/lower.h"
#include "lowering/vocabulary.h"

#include <memory>

namespace sylvite::lowering {

class Parameters;
struct Plan;
struct StageGraph;

struct Context {
  Context(const pipeline::Program& program, const Options& options);
  ~Context();

  const pipeline::Program& program;
  const Options& options;
  Module module;
  Builder builder;
  ir::BoundsTracker tracker;
  std::unique_ptr<Parameters> parameters;
  std::unique_ptr<StageGraph> graph;
  std::unique_ptr<Plan> plan;
};

} // namespace sylvite::lowering
