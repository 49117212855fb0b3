// Keeps JIT code on disk, in the folder that SYLVITE_JIT_CACHE names, for later processes to reuse.
#pragma once

#include "codegen/owned.h"

#include <functional>
#include <string_view>

namespace sylvite::codegen {

/// The object file that `compile` makes of the module, or that it made of an equal one before.
/// `settings` is whatever else that depends on, apart from the build of the compiler. Any threads
/// and processes may share a folder, and an entry that is damaged is made again.
OwnedBuffer compile_or_reuse(LLVMModuleRef module, std::string_view settings,
                             const std::function<OwnedBuffer()>& compile);

} // namespace sylvite::codegen
