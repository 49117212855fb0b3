// What a pipeline is given when it runs: scalars, input buffers and output buffers.
#pragma once

#include "ir/pipeline/term.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

struct halide_buffer_t;

namespace sylvite::pipeline {

/// A region's min and extent along one dimension. Either may be null.
struct Range {
  TermPtr min;
  TermPtr extent;
};

struct ParameterGroup;

struct Parameter {
  enum class Kind : uint8_t {
    Scalar,
    Image,  ///< An ImageParam.
    Buffer, ///< A Buffer that a definition reads. Ahead of time, its contents are compiled in.
    Output, ///< One component of a Func, when that Func is an output.
  };

  /// What the user requires of one dimension, checked at each call. Null requires nothing.
  struct Dimension {
    TermPtr min;
    TermPtr extent;
    TermPtr stride; ///< Starts as 1 for the first dimension of an Image or an Output.
    Range estimate;
  };

  std::string name;
  Kind kind = Kind::Scalar;
  ir::Type type; ///< Of the scalar, or of an element.
  SourceLocation location;

  // For a scalar.
  TermPtr min;
  TermPtr max;
  TermPtr estimate;
  std::optional<ir::Scalar> value; ///< What a JIT call passes. Lowering never reads it.

  // For a buffer.
  std::vector<Dimension> dimensions;
  int host_alignment = 0;                 ///< In bytes, or 0 for that of an element.
  std::shared_ptr<halide_buffer_t> bound; ///< What a JIT call passes. Lowering never reads it.
  std::shared_ptr<void> bound_contents;   ///< The Buffer that holds it, for the front end.
  bool trace_loads = false;

  uint64_t revision = 0;               ///< Grows with each change that affects compiled code.
  std::weak_ptr<ParameterGroup> group; ///< Its owner: see ownership.h.
};

} // namespace sylvite::pipeline
