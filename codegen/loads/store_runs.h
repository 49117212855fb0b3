// Runs of adjacent stores. All the loads of a run happen if any does, so one may read for another.
#pragma once

#include "ir/core/stmt.h"

#include <algorithm>
#include <span>

namespace sylvite::codegen {

/// Calls `visit` on each longest run of stores that have no other effect, at any depth.
void for_each_store_run(ir::Block& block, const auto& visit) {
  const auto is_plain_store = [](const ir::Stmt& stmt) {
    const auto* store = stmt.as<ir::Store>();
    return store != nullptr && !store->atomic && !store->value.has(ir::HasEffect);
  };
  for (auto first = block.begin(); first != block.end();) {
    const auto end = std::find_if_not(first, block.end(), is_plain_store);
    if (first != end) visit(std::span<ir::Stmt>(first, end));
    if (end == block.end()) break;
    for_each_block(*end, [&](ir::Block& inner) { for_each_store_run(inner, visit); });
    first = end + 1;
  }
}

} // namespace sylvite::codegen
