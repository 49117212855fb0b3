// Lays out a Func's memory: its extents and strides, its folds, and stack or heap.
#pragma once

#include "lowering/plan/regions.h"

namespace sylvite::lowering {

class StoragePlanner {
public:
  StoragePlanner(Context& context, Regions& regions);

  /// Fills in the layout and the allocation, to hold the points in `touched`.
  void lay_out(Storage& storage, const Box& touched);

private:
  bool writes_exactly(Instance& instance, int dimension);
  bool holds_two_windows(const Storage& storage);
  Expr choose_fold(Storage& storage, int dimension);
  const Obstacle* obstacle_to_fold(Instance& instance, int dimension);
  std::optional<int64_t> rows_to_keep(Instance& instance, int dimension);
  void check_fold(Instance& instance, int dimension, Expr fold);
  Expr padded_extent(Storage& storage, int dimension, Expr extent);
  std::vector<Expr> hoisted_extents(Storage& storage);
  void choose_memory(Storage& storage, std::vector<Expr>& extents);

  Context& context_;
  Builder& builder_;
  Regions& regions_;
  int64_t stack_bytes_ = 0;
};

} // namespace sylvite::lowering
