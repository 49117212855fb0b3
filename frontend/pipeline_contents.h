// The state behind a Pipeline, or behind a Func that is used as one.
#pragma once

#include "frontend/access.h"

#include <sylvite/jit_extern.h>

#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace sylvite::frontend {
class JitCode;
}

namespace sylvite::Internal {

struct PipelineContents {
  pipeline::Program program;
  JITHandlers handlers;
  std::map<std::string, JITExtern> externs;

  std::mutex code_mutex;
  std::shared_ptr<const frontend::JitCode> code; ///< That of the last JIT call, if there was one.
};

} // namespace sylvite::Internal

namespace sylvite::frontend {

using Internal::PipelineContents;

/// Refuses an undefined Pipeline.
PipelineContents& contents_of(const Internal::Compilable& pipeline, SourceLocation site);

/// Also refuses an output that has no definition.
PipelineContents& complete_contents_of(const Internal::Compilable& pipeline, SourceLocation site);

} // namespace sylvite::frontend
