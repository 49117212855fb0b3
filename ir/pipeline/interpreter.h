// The reference interpreter: runs an algorithm as written, with no schedule, simplifier or LLVM.
#pragma once

#include "ir/pipeline/function.h"

#include <functional>
#include <optional>
#include <span>
#include <string>

namespace sylvite::pipeline {

/// Why a program has no one right result, so that nothing should be compared with it.
struct Unpredictable {
  enum class Cause : uint8_t { CoordinateOverflow, ReadOutsideInput, UnspecifiedValue };

  Cause cause;
  std::string detail;
};

/// Gives the result of a C function that a definition calls.
using ExternFunctions =
    std::function<ir::Scalar(const std::string& name, std::span<const ir::Scalar> arguments)>;

/// Fills a buffer for each component of each output, in order, from the parameters' current values.
/// Floats follow IEEE 754, and `print` prints nothing. A failed `require` raises a RuntimeError,
/// and an extern Func a CompileError.
std::optional<Unpredictable> interpret(const Program& program,
                                       std::span<halide_buffer_t* const> outputs,
                                       const ExternFunctions& externs = {});

} // namespace sylvite::pipeline
