// The sum over a row is taken apart into blocks, groups, words and bytes. What is constant at each
// level is hoisted out of it, and that leaves a dot product of bytes.
#include "quantized/schedule.h"

namespace sylvite::quantized {
namespace {

using Loops = std::vector<VarOrRVar>;

class Scheduler {
public:
  Scheduler(Algorithm& algorithm, Work work, const Target& target)
      : a_(algorithm), format_(a_.layout.format), lanes_(a_.layout.lanes),
        is_mat_mul_(work == Work::MatMul),
        tile_rows_(is_mat_mul_ ? 2 * lanes_ : a_.layout.panel_rows),
        sums_pairs_(target.arch == Target::X86 && !has_vnni(target)) {}

  void run() {
    tile_product();
    quantize_once();
    Func dot = factor_groups(factor_blocks());
    dot.update().split(in_group_, words_, bytes_, word_size);
    if (sums_pairs_ && format_.bits < 8) {
      sum_in_16_bits(dot);
    } else {
      sum_words(dot.update(), words_, format_.group_size / word_size, {bytes_});
    }
    if (is_mat_mul_) unpack_once();
  }

private:
  /// A tile of sums stays in registers while the blocks go by.
  void tile_product() {
    const Var tile_row("tile_row"), tile_column("tile_column");
    a_.product.split(a_.row, rows_, tile_row, tile_rows_, TailStrategy::GuardWithIf)
        .split(a_.column, columns_, tile_column, is_mat_mul_ ? tile_columns : 1)
        .reorder(tile_row, tile_column, columns_, rows_)
        .vectorize(tile_row)
        .unroll(tile_column)
        .never_partition_all()
        .parallel(rows_);
    in_registers(a_.sum, {a_.product, columns_}).bound_extent(a_.row, tile_rows_);
    if (a_.bias.defined()) across_tile(a_.sum.update(1), {a_.all_blocks});
  }

  /// Takes the activations' step out of each block, and gives the sum that is left.
  Func factor_blocks() {
    a_.sum.update().split(a_.all, blocks_, in_block_, format_.block_size);
    Func scaled = a_.sum.update().rfactor(blocks_, a_.block);
    const Func unscaled = scaled.update().eager_inline(a_.input).hoist_invariants();

    across_tile(a_.sum.update(), {blocks_});
    const LoopLevel each_block(a_.sum, blocks_, 1);
    across_tile(in_registers(scaled, each_block).update());
    return in_registers(unscaled, each_block);
  }

  /// Takes the weights' scale out of each group, and gives the dot product that is left. Their
  /// offset multiplies a sum of activations, which all rows share.
  Func factor_groups(Func block_sum) {
    block_sum.update().split(in_block_, groups_, in_group_, format_.group_size);
    Func scaled = block_sum.update().rfactor(groups_, a_.group);
    std::vector<Func> shared;
    Func unscaled = scaled.update().eager_inline(a_.weight).hoist_invariants(shared);
    const Func dot = unscaled.change_type(Int(32));

    across_tile(block_sum.update(), {groups_});
    const LoopLevel each_group(block_sum, groups_, 1);
    across_tile(in_registers(scaled, each_group).update());
    for (Func& sum : shared) {
      sum.change_type(Int(32)).compute_at(sum, a_.group).update().atomic().vectorize(in_group_);
      once_per_column(sum)
          .reorder(a_.group, a_.block, a_.column)
          .reorder_storage(a_.group, a_.block, a_.column);
    }
    return in_registers(dot, each_group);
  }

  /// Without VNNI, x86 sums pairs of products in 16 bits. They stay there for a run of as many
  /// words as `change_type` can prove safe.
  void sum_in_16_bits(Func dot) {
    const int words = std::min(1 << (7 - format_.bits), format_.group_size / word_size);
    const RVar runs("runs"), in_run("in_run"), pairs("pairs"), in_pair("in_pair");
    const Var run("run"), pair("pair");
    dot.update().split(words_, runs, in_run, words).split(bytes_, pairs, in_pair, 2);
    Func narrow = dot.update().rfactor({{pairs, pair}, {runs, run}}).change_type(Int(16));

    across_tile(dot.update(), {runs}, {pairs}).unroll(runs);
    narrow.reorder_storage(pair, a_.row, a_.column).reorder(pair, a_.row, a_.column);
    in_registers(narrow.vectorize(pair), {dot, runs});
    sum_words(narrow.update(), in_run, words, {in_pair, pair});
  }

  void sum_words(Stage update, const RVar& words, int count, const Loops& in_lane) const {
    // With more of these sums in view, LLVM reorders them until it runs out of registers.
    const int unrolled = is_mat_mul_ && sums_pairs_ ? 2 : count;
    across_tile(update, {words}, in_lane).unroll(words, unrolled);
  }

  /// A task's rows are unpacked to bytes and floats, for all its columns.
  void unpack_once() {
    const LoopLevel each_task(a_.product, rows_);
    for (Func factor : {a_.scale, a_.offset, a_.bias}) {
      if (!factor.defined()) continue;
      factor.compute_at(each_task).bound_extent(a_.row, tile_rows_).vectorize(a_.row);
    }
    if (format_.bits == 8) return;
    a_.code.compute_at(each_task)
        .bound_extent(a_.row, tile_rows_)
        .vectorize(a_.byte)
        .vectorize(a_.row, lanes_)
        .unroll(a_.row)
        .unroll(a_.word, a_.layout.code_period, TailStrategy::RoundUp);
  }

  void quantize_once() {
    constexpr int width = 32;
    for (Func fold : {a_.peak, a_.level_sum}) {
      if (!fold.defined()) continue;
      fold.compute_at(once_per_column(fold.in()), a_.block);
      fold.update().atomic().vectorize(a_.in_block, width);
    }
    for (const Func& each : {a_.inverse_step, a_.step, a_.input_sum}) {
      if (!each.defined()) continue;
      once_per_column(each).vectorize(a_.block, lanes_, TailStrategy::GuardWithIf);
    }
    once_per_column(a_.level).vectorize(a_.k, width, TailStrategy::RoundUp);
  }

  Func once_per_column(Func func) const {
    func.compute_root();
    return is_mat_mul_ ? func.parallel(a_.column) : func;
  }

  Func in_registers(Func func, const LoopLevel& level) const {
    return func.compute_at(level).vectorize(a_.row, lanes_).unroll(a_.row).unroll(a_.column);
  }

  /// Unrolls an update over the tile, inside the `outer` loops. A vector has a lane for each row,
  /// and holds the `in_lane` loops too.
  Stage across_tile(Stage update, const Loops& outer = {}, const Loops& in_lane = {}) const {
    const Var lane("lane");
    Loops order = in_lane;
    order.insert(order.end(), {lane, a_.row, a_.column});
    order.insert(order.end(), outer.begin(), outer.end());
    update.split(a_.row, a_.row, lane, lanes_).reorder(order);
    for (const VarOrRVar& loop : in_lane) update.atomic().vectorize(loop);
    return update.vectorize(lane).unroll(a_.row).unroll(a_.column);
  }

  Algorithm& a_;
  const Format& format_;
  int lanes_;
  bool is_mat_mul_;
  int tile_rows_;
  bool sums_pairs_;

  Var rows_{"rows"}, columns_{"columns"};
  RVar blocks_{"blocks"}, in_block_{"in_block"}, groups_{"groups"}, in_group_{"in_group"};
  RVar words_{"words"}, bytes_{"bytes"};
};

} // namespace

void schedule(Algorithm& algorithm, Work work, const Target& target) {
  Scheduler(algorithm, work, target).run();
}

} // namespace sylvite::quantized
