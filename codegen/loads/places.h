// A vector of indices, taken apart into what its lanes share and what tells them apart.
#pragma once

#include "ir/algebra/builder.h"

#include <tuple>
#include <vector>

namespace sylvite::codegen {

/// Lane `i` is at `stem + step*i + scattered[i] + pattern[i] + offset`. Any Expr may be null.
struct Places {
  Places() = default;
  Places(ir::Builder& builder, ir::Expr index);

  /// Takes `vector` as the scattered part, if the simplifier finds the two a scalar apart.
  bool move_to(ir::Builder& builder, ir::Expr vector);

  /// Equal for places that differ only in their offsets.
  using Shape = std::tuple<uint32_t, uint32_t, uint32_t, std::vector<ir::Integer>>;
  Shape shape() const;

  /// A scalar index. Its terms are in the order in which an address is best built from them.
  ir::Expr of_lane(ir::Arena& arena, int lane) const;

  ir::Expr stem;
  ir::Expr step;
  ir::Expr scattered;
  std::vector<ir::Integer> pattern;
  ir::Integer offset = 0;

private:
  void add(ir::Builder& builder, ir::Expr term);
  void settle_offset();
  bool add_pattern(ir::Builder& builder, ir::Expr term);
};

} // namespace sylvite::codegen
