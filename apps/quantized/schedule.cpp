// The sum over a row is taken apart into blocks, groups, words and bytes. What is constant at each
// level is hoisted out of it, and that leaves a dot product of bytes.
#include "quantized/schedule.h"

#include <algorithm>

namespace sylvite::quantized {
namespace {

using Loops = std::vector<VarOrRVar>;

/// What the best instruction for multiplying bytes does.
enum class Instruction {
  Pairs,   ///< Sums two products in 16 bits: x86 without VNNI.
  Words,   ///< Sums four in 32 bits.
  Squares, ///< Sums eight, for each of two rows and two columns: ARM's i8mm.
};

Instruction instruction_for(Work work, const Target& target) {
  if (target.arch == Target::X86) return has_vnni(target) ? Instruction::Words : Instruction::Pairs;
  const bool has_i8mm = target.with_implied_features().has_feature(Target::ARMv86a);
  return has_i8mm && work == Work::MatMul ? Instruction::Squares : Instruction::Words;
}

class Scheduler {
public:
  Scheduler(Algorithm& algorithm, Work work, const Target& target)
      : a_(algorithm), format_(a_.layout.format), lanes_(a_.layout.lanes),
        is_mat_mul_(work == Work::MatMul),
        tile_rows_(is_mat_mul_ ? 2 * lanes_ : a_.layout.panel_rows),
        instruction_(instruction_for(work, target)),
        unpacks_to_signed_(is_mat_mul_ && target.arch == Target::ARM) {}

  void run() {
    tile_product();
    quantize_once();
    if (is_mat_mul_) unpack_once();
    Func dot = factor_groups(factor_blocks());
    dot.update().split(in_group_, words_, bytes_, word_size);
    if (instruction_ == Instruction::Squares) {
      sum_squares(dot);
    } else if (instruction_ == Instruction::Pairs && format_.bits < 8) {
      sum_pairs(dot);
    } else {
      sum_words(dot.update(), words_, format_.group_size / word_size, {bytes_});
    }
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
        .split(rows_, tasks_, rows_, is_mat_mul_ ? 1 : panels_per_task(), TailStrategy::GuardWithIf)
        .never_partition_all()
        .parallel(tasks_);
    in_registers(a_.sum, {a_.product, columns_}).bound_extent(a_.row, tile_rows_);
  }

  /// Each task of a mat-vec quantizes the activations again, which is quicker than to fetch them
  /// from another core. So a thread has one task, or a few long ones that others can take over.
  Expr panels_per_task() const {
    const Expr panels = (a_.product.output_buffer().width() - 1) / tile_rows_ + 1;
    const Expr each = select(a_.threads == 1, 1, clamp(panels / a_.threads / 64, 1, 8));
    return max((panels - 1) / (each * a_.threads) + 1, 1);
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
  /// offset and their zero multiply a sum of activations, which all rows share.
  Func factor_groups(Func block_sum) {
    block_sum.update().split(in_block_, groups_, in_group_, format_.group_size);
    Func scaled = block_sum.update().rfactor(groups_, a_.group);
    // A mat-vec takes the zero off in integers. A mat-mul would have to scale it for each column.
    const bool has_integer_zero = !is_mat_mul_ && a_.layout.zero() != 0;
    scaled.update().eager_inline(a_.weight);
    if (!has_integer_zero) scaled.update().eager_inline(a_.centered);
    std::vector<Func> shared;
    Func unscaled = scaled.update().hoist_invariants(shared);
    if (has_integer_zero) unscaled.update().eager_inline(a_.centered);
    Func integers = unscaled.change_type(Int(32));
    const Func dot = has_integer_zero ? integers.update().hoist_invariants(shared) : integers;

    const LoopLevel each_group = tile_groups(block_sum);
    across_tile(in_registers(scaled, each_group).update());
    if (has_integer_zero) across_tile(in_registers(integers, each_group).update());
    for (Func& sum : shared) {
      sum.change_type(Int(32)).compute_at(sum, a_.group).update().atomic().vectorize(in_group_);
      once_per_column(sum)
          .reorder(a_.group, a_.block, a_.column)
          .reorder_storage(a_.group, a_.block, a_.column);
    }
    return in_registers(dot, each_group);
  }

  /// Gives the loop in which a group is summed, for as much of the tile as the registers hold.
  LoopLevel tile_groups(Func block_sum) const {
    const Var parts("parts");
    Stage update = across_tile(block_sum.update(), {groups_});
    if (instruction_ == Instruction::Squares) {
      update.split(a_.column, parts, a_.column, 2).unroll(parts).unroll(a_.column);
    } else if (instruction_ == Instruction::Pairs && !is_mat_mul_) {
      // Where a code has bits in several stored words, those words wait in registers.
      const int vectors = a_.layout.stored_period == 1 ? streams : 2;
      update.split(a_.row, parts, a_.row, vectors).unroll(parts);
      prefetch_codes(block_sum);
    } else {
      return {block_sum, groups_, 1};
    }
    return {block_sum, parts, 1};
  }

  /// Unpacking takes nearly as long as reading from memory, so the two have to overlap well.
  void prefetch_codes(Func block_sum) const {
    constexpr int groups_ahead = 12;
    if (format_.bits == 8) return;
    if (format_.groups_in_block() == 1) {
      a_.sum.update().prefetch(a_.codes, blocks_, blocks_, groups_ahead);
    } else {
      block_sum.update().prefetch(a_.codes, groups_, groups_, groups_ahead);
    }
  }

  /// Sums stay in 16 bits for a run of as many words as `change_type` can prove safe.
  void sum_pairs(Func dot) {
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

  void sum_squares(Func dot) const {
    const RVar twins("twins"), in_twin("in_twin");
    dot.reorder_storage(a_.column, a_.row).reorder(a_.column, lane_, a_.row).vectorize(a_.column);
    Stage update = dot.update().split(words_, twins, in_twin, 2);
    across_tile(update, {twins}, {bytes_, in_twin, a_.column}).unroll(twins);
  }

  void sum_words(Stage update, const RVar& words, int count, const Loops& in_lane) const {
    // Moving the signs of whole bytes takes registers, and LLVM starts on every word in view.
    const bool is_crowded = is_mat_mul_ && instruction_ == Instruction::Pairs && format_.bits == 8;
    across_tile(update, {words}, in_lane).unroll(words, is_crowded ? 2 : count);
  }

  /// A task's rows are unpacked to bytes and floats, for all its columns.
  void unpack_once() {
    const LoopLevel each_task(a_.product, rows_);
    for (Func factor : {a_.scale, a_.offset, a_.bias}) {
      if (!factor.defined()) continue;
      factor.compute_at(each_task).bound_extent(a_.row, tile_rows_).vectorize(a_.row);
    }
    if (format_.bits == 8 && instruction_ != Instruction::Squares) return;
    const int words = std::max(a_.layout.code_period, 2);
    a_.code.vectorize(a_.byte).vectorize(a_.row, lanes_).unroll(a_.row);
    a_.code.unroll(a_.word, words, TailStrategy::RoundUp);
    Func stored = unpacks_to_signed_ ? center_codes(words) : a_.code;
    stored.compute_at(each_task).bound_extent(a_.row, tile_rows_);
  }

  /// Where signed bytes multiply as fast, codes that have lost their zero need no offset later.
  Func center_codes(int words) {
    const Var twins("twins");
    Func bytes = a_.centered.change_type(Int(8));
    bytes.tile(a_.row, a_.twin, lane_, twins, lanes_, words / 2, TailStrategy::RoundUp);
    bytes.vectorize(a_.byte).vectorize(lane_).unroll(twins).unroll(a_.row);
    if (instruction_ == Instruction::Squares) {
      bytes.vectorize(a_.word);
    } else {
      bytes.unroll(a_.word).reorder_storage(a_.byte, a_.row, a_.word);
    }
    a_.code.compute_at(bytes, a_.row);
    return bytes;
  }

  void quantize_once() {
    constexpr int width = 32;
    for (Func fold : {a_.peak, a_.level_sum}) {
      if (!fold.defined()) continue;
      fold.compute_at(once_per_column(fold.in()), a_.block);
      fold.update().atomic().vectorize(a_.in_block, width);
    }
    for (const Func& each : {a_.inverse_step, a_.step, a_.mean_input}) {
      if (!each.defined()) continue;
      once_per_column(each).vectorize(a_.block, lanes_, TailStrategy::GuardWithIf);
    }
    once_per_column(a_.level).vectorize(a_.k, width, TailStrategy::RoundUp);
  }

  Func once_per_column(Func func) const {
    if (is_mat_mul_) return func.compute_root().parallel(a_.column);
    return func.compute_at(a_.product, tasks_);
  }

  Func in_registers(Func func, const LoopLevel& level) const {
    func.compute_at(level).split(a_.row, a_.row, lane_, lanes_);
    return func.vectorize(lane_).unroll(a_.row).unroll(a_.column);
  }

  /// Unrolls an update over the tile, inside the `outer` loops. A vector has a lane for each row,
  /// and holds the `in_lane` loops too.
  Stage across_tile(Stage update, const Loops& outer = {}, const Loops& in_lane = {}) const {
    Loops order = in_lane;
    order.insert(order.end(), {lane_, a_.row});
    if (std::ranges::count(in_lane, a_.column.name(), &VarOrRVar::name) == 0) {
      order.push_back(a_.column);
    }
    order.insert(order.end(), outer.begin(), outer.end());
    update.split(a_.row, a_.row, lane_, lanes_).reorder(order);
    update.vectorize(lane_).unroll(a_.row).unroll(a_.column);
    for (const VarOrRVar& loop : in_lane) update.atomic().vectorize(loop);
    return update;
  }

  Algorithm& a_;
  const Format& format_;
  int lanes_;
  bool is_mat_mul_;
  int tile_rows_;
  Instruction instruction_;
  bool unpacks_to_signed_;

  Var lane_{"lane"}, tasks_{"tasks"}, rows_{"rows"}, columns_{"columns"};
  RVar blocks_{"blocks"}, in_block_{"in_block"}, groups_{"groups"}, in_group_{"in_group"};
  RVar words_{"words"}, bytes_{"bytes"};
};

} // namespace

void schedule(Algorithm& algorithm, Work work, const Target& target) {
  Scheduler(algorithm, work, target).run();
}

} // namespace sylvite::quantized
