#include "lowering/context.h"

#include "lowering/plan/plan.h"
#include "lowering/provenance.h"
#include "lowering/stages/parameters.h"

namespace sylvite::lowering {

Context::Context(const pipeline::Program& program, const Options& options)
    : program(program), options(options), module{options.name, std::make_unique<ir::Arena>()},
      builder(*module.arena), tracker(builder), parameters(std::make_unique<Parameters>(*this)),
      graph(std::make_unique<StageGraph>()), plan(std::make_unique<Plan>()) {
  module.context = module.arena->declare(Symbol{"context", types::handle});
  module.provenance = std::make_shared<Provenance>();
}

Context::~Context() = default;

} // namespace sylvite::lowering
