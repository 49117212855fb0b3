// A pipeline as machine code in this process, and the way that its failures reach the caller.
#pragma once

#include "codegen/jit.h"
#include "frontend/pipeline_contents.h"
#include "frontend/reach.h"

#include <memory>
#include <span>
#include <vector>

namespace sylvite::frontend {

/// It is immutable, so threads may run it at once.
class JitCode {
public:
  /// Without arguments, the inputs are every parameter and Buffer that the pipeline uses.
  JitCode(const PipelineContents& pipeline, const std::vector<Argument>* arguments,
          const Target& target, SourceLocation site);

  const Target& target() const { return target_; }
  const codegen::JitFunction& function() const { return *function_; }
  bool is_current() const;

  /// The inputs, then the outputs, then the Buffers that were not listed as inputs.
  const std::vector<std::shared_ptr<Parameter>>& parameters() const { return parameters_; }
  size_t input_count() const { return input_count_; }
  size_t output_count() const { return output_count_; }

  /// Takes an address for each parameter. The context, which may be null, overrides `handlers`.
  /// A failure is a RuntimeError, unless there is an error handler: then its code is the result.
  int run(JITUserContext* context, const JITHandlers& handlers,
          std::span<const void* const> addresses) const;

private:
  codegen::Closures compile_callees(const PipelineContents& pipeline, SourceLocation site);

  Target target_;
  Reach reach_;
  std::vector<std::shared_ptr<Parameter>> parameters_;
  size_t input_count_ = 0;
  size_t output_count_ = 0;
  std::vector<std::shared_ptr<const JitCode>> callees_; ///< The pipelines behind its extern stages.
  std::unique_ptr<codegen::JitFunction> function_;
};

/// Reports a failure of a call as `JitCode::run` does, and returns the code if that returns.
int report_failure(JITUserContext* context, const JITHandlers& handlers, int code,
                   const std::string& message);

} // namespace sylvite::frontend
