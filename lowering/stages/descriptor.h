// Reads and writes the fields of a halide_buffer_t.
#pragma once

#include "lowering/vocabulary.h"

#include <sylvite/abi.h>

#include <string>
#include <vector>

namespace sylvite::lowering {

/// One dimension of a buffer.
struct Axis {
  Expr min;
  Expr extent;
  Expr stride;
};

using Shape = std::vector<Axis>;

/// The shape that covers a box with no gaps, with the first dimension innermost.
Shape dense_shape(Builder& builder, const Box& box);

halide_type_t abi_type(ir::Type type);

/// The word in which a halide_buffer_t keeps this element type.
Expr type_word(Builder& builder, ir::Type type);

struct Descriptor {
  const Symbol* fields = nullptr; ///< The halide_buffer_t.
  const Symbol* axes = nullptr;   ///< What its `dim` points to.

  /// Appends a descriptor on the stack. A null `host` makes it a bounds query.
  static Descriptor create(Builder& builder, Block& block, const std::string& name, ir::Type type,
                           Expr host, const Shape& shape);
  /// Appends a binding of `axes` for a descriptor that the caller passed.
  static Descriptor open(Builder& builder, Block& block, const Symbol* fields);

  Expr host(Builder& builder) const;
  Expr device(Builder& builder) const;
  Expr flags(Builder& builder) const;
  Expr type(Builder& builder) const;
  Expr dimensions(Builder& builder) const;
  /// Appends a Let for each field of the first `count` dimensions.
  Shape read_shape(Builder& builder, Block& block, int count, int depth = 0) const;

  void write(Builder& builder, Block& block, ir::Type type, const Shape& shape) const;
};

} // namespace sylvite::lowering
