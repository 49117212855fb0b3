#include "ir/core/traverse.h"
#include "lowering/passes.h"
#include "lowering/statements.h"
#include "lowering/vectors/widen.h"

#include <algorithm>

namespace sylvite::lowering {
namespace {

constexpr int widest_stride = 16;

/// The stride of a plain vector store that leaves gaps which other stores could fill, or 0.
int stride_of(const Stmt& stmt) {
  const auto* store = stmt.as<ir::Store>();
  if (!store || store->mask || store->atomic) return 0;
  const Expr index = store->indices.front();
  if (!index.is(Op::Ramp) || !index[1].is(Op::Literal) || !is_about_coordinates(index)) return 0;
  const ir::Integer stride = index[1].integer();
  const bool is_small =
      stride > 1 && stride <= widest_stride && stride * index.type().lanes <= ir::Type::max_lanes;
  return is_small && !store->value.has(ir::HasEffect) ? static_cast<int>(stride) : 0;
}

/// One dense store for as many adjacent statements as their stride, if they fill its range.
std::optional<ir::Store> interleave(Builder& builder, std::span<const Stmt> run) {
  const int stride = static_cast<int>(run.size());
  const ir::Store& first = *run.front().as<ir::Store>();
  std::vector<std::pair<ir::Integer, const ir::Store*>> by_offset;
  for (const Stmt& stmt : run) {
    if (stride_of(stmt) != stride) return std::nullopt;
    const ir::Store& store = *stmt.as<ir::Store>();
    if (store.buffer != first.buffer || store.value.type() != first.value.type() ||
        ir::uses(store.value, store.buffer)) {
      return std::nullopt;
    }
    const Expr offset = builder.sub(store.indices.front()[0], first.indices.front()[0]);
    if (!offset.is(Op::Literal)) return std::nullopt;
    by_offset.emplace_back(offset.integer(), &store);
  }
  std::sort(by_offset.begin(), by_offset.end());

  std::vector<Expr> values;
  for (const auto& [offset, store] : by_offset) {
    if (offset != by_offset.front().first + std::ssize(values)) return std::nullopt;
    values.push_back(store->value);
  }
  const int count = first.value.type().lanes;
  std::vector<int> lanes;
  for (int lane = 0; lane < count * stride; ++lane)
    lanes.push_back(lane % stride * count + lane / stride);
  const Expr start = by_offset.front().second->indices.front()[0];
  return ir::Store{.buffer = first.buffer,
                   .indices = {dense_ramp(builder, start, count * stride)},
                   .value = shuffle(builder, values, std::move(lanes)),
                   .origin = first.origin};
}

void interleave_in(Builder& builder, Block& block) {
  Block out;
  for (size_t i = 0; i < block.size();) {
    const size_t stride = stride_of(block[i]);
    std::optional<ir::Store> dense;
    if (stride != 0 && i + stride <= block.size()) dense = interleave(builder, {&block[i], stride});
    if (dense) {
      out.emplace_back(std::move(*dense));
      i += stride;
    } else {
      ir::for_each_block(block[i], [&](Block& inner) { interleave_in(builder, inner); });
      out.push_back(std::move(block[i++]));
    }
  }
  block = std::move(out);
}

} // namespace

void interleave_stores(Context& context) {
  interleave_in(context.builder, context.module.body);
}

} // namespace sylvite::lowering
