// The state behind a Module.
#pragma once

#include "codegen/aot/signature.h"
#include "frontend/reach.h"
#include "lowering/module.h"

#include <mutex>
#include <optional>
#include <vector>

namespace sylvite::Internal {

struct ModuleContents {
  ModuleContents(const pipeline::Program& program, const Target& target)
      : reach(program), target(target) {}

  frontend::Reach reach; ///< It owns the parameters that the module borrows.
  Target target;
  lowering::Module lowered;
  codegen::Signature signature; ///< With the arguments' own names.
  MetadataNameMap metadata_names;
  std::optional<AutoSchedulerResults> tuned;
  std::mutex mutex; ///< Compiling and printing add nodes to the arena.
};

} // namespace sylvite::Internal

namespace sylvite::frontend {

using Internal::ModuleContents;

/// `inputs` are those that the module was lowered with.
codegen::Signature signature_of(const ModuleContents& module, const std::vector<Argument>& inputs,
                                LinkageType linkage, SourceLocation site);

/// The module's signature, with the names that were chosen for its metadata.
codegen::Signature published_signature(const ModuleContents& module);

/// The text form of its statements.
std::string text_of(ModuleContents& module);

} // namespace sylvite::frontend
