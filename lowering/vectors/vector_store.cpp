#include "lowering/vectors/vector_store.h"

#include "ir/algebra/laws.h"
#include "lowering/statements.h"
#include "lowering/vectors/update_law.h"

#include <algorithm>
#include <numeric>

namespace sylvite::lowering {
namespace {

bool are_distinct(Builder& builder, Expr index, const LaneVariables& variables) {
  std::optional<Widener::Pattern> pattern = Widener(builder, variables).find_pattern(index);
  if (!pattern) return false;
  std::vector<int64_t>& offsets = pattern->offsets;
  std::sort(offsets.begin(), offsets.end());
  return std::adjacent_find(offsets.begin(), offsets.end()) == offsets.end();
}

/// A store over several variables becomes one dense store if its places allow that, and otherwise
/// one store for each run of the innermost variable. `index` is the scalar form of its index.
Block store_in_runs(Builder& builder, const ir::Store& vector, Expr index,
                    const LaneVariables& variables) {
  if (variables.size() < 2 || !is_about_coordinates(index) ||
      (vector.mask && !is_about_coordinates(vector.mask))) {
    return block_of(vector);
  }
  Block block;
  const Expr value = add_let(builder, block, vector.buffer->name + ".value", vector.value);
  const auto add_store = [&](Expr places, const std::vector<int>& lanes) {
    const Expr mask = vector.mask ? shuffle(builder, {&vector.mask, 1}, lanes) : Expr();
    block.emplace_back(
        ir::Store{vector.buffer, {places}, shuffle(builder, {&value, 1}, lanes), mask});
  };

  const int count = lane_count(variables);
  std::vector<int> lanes(count);
  std::iota(lanes.begin(), lanes.end(), 0);
  if (const auto pattern = Widener(builder, variables).find_pattern(index)) {
    const std::vector<int64_t>& offsets = pattern->offsets;
    std::vector<int> sorted = lanes;
    std::sort(sorted.begin(), sorted.end(), [&](int a, int b) { return offsets[a] < offsets[b]; });
    if (offsets[sorted.back()] - offsets[sorted.front()] == count - 1) {
      add_store(dense_ramp(builder, builder.add(pattern->base, offsets[sorted.front()]), count),
                sorted);
      return block;
    }
  }

  const int run = variables.back().count;
  Widener widen_run(builder, {variables.back()});
  for (int first = 0; first < count; first += run) {
    ir::Substitution at_run(builder);
    const std::vector<int> position = position_of(variables, first);
    for (size_t i = 0; i + 1 < variables.size(); ++i) {
      at_run.bind(variables[i].symbol, builder.coordinate(position[i]));
    }
    add_store(widen_run(at_run(index)), {lanes.begin() + first, lanes.begin() + first + run});
  }
  return block;
}

/// The lanes of the `reduced` variables update one place, so their terms are combined first.
std::optional<Block> reduce(Builder& builder, const ir::Store& store, Expr guard,
                            const LaneVariables& kept, const LaneVariables& reduced) {
  const Expr index = store.indices.front();
  const Expr old = load(builder, store.value.type(), store.buffer, index);
  const std::optional<Accumulation> update = find_accumulation(builder, store.value, old);
  if (!update || store.mask) return std::nullopt;
  const std::optional<Op> reduction = ir::reduction_of(update->op);
  if (!reduction) return std::nullopt;

  Expr term = update->term;
  if (guard) {
    // A lane that is left out contributes the identity. The place must exist even if all are.
    const Expr identity = ir::identity_of(builder.arena(), update->op, term.type());
    if (!identity || !is_about_coordinates(index) || Widener(builder, kept).varies(guard)) {
      return std::nullopt;
    }
    term = builder.make(Op::If, {guard, term, identity});
  }
  LaneVariables grouped = kept;
  grouped.insert(grouped.end(), reduced.begin(), reduced.end());
  const Expr terms = Widener(builder, grouped)(term);
  const Expr total = builder.make(*reduction, terms.type().with_lanes(lane_count(kept)), {terms});
  Widener widen(builder, kept);
  const Expr value = builder.make(update->op, {widen(old), total});
  Block block =
      store_in_runs(builder, {store.buffer, {widen(index)}, value, {}, store.atomic}, index, kept);
  if (!guard) return block;
  return guarded(builder.make(Op::ReduceOr, types::boolean, {Widener(builder, reduced)(guard)}),
                 std::move(block));
}

} // namespace

std::optional<Block> vector_store(Builder& builder, Widener& widener, const ir::Store& store,
                                  Expr guard) {
  const Expr index = store.indices.front();
  const LaneVariables& variables = widener.variables();
  LaneVariables kept;
  LaneVariables reduced;
  bool may_collide = false;
  for (size_t i = 0; i < variables.size(); ++i) {
    const bool moves = widener.varies_with(index, i);
    (moves ? kept : reduced).push_back(variables[i]);
    may_collide |= moves && variables[i].is_reduction;
  }
  if (store.atomic && !kept.empty()) return std::nullopt;
  if (may_collide && ir::uses(store.value, store.buffer) && !are_distinct(builder, index, kept)) {
    return std::nullopt;
  }
  if (!reduced.empty()) return reduce(builder, store, guard, kept, reduced);

  const Expr mask = guard ? widener(guard) : Expr();
  std::optional<Widener> masked;
  Widener& widen = guard ? masked.emplace(builder, variables, mask) : widener;
  ir::Store vector{store.buffer, {widen(index)}, widen(store.value), mask};
  if (store.mask) vector.mask = mask ? builder.both(mask, widen(store.mask)) : widen(store.mask);
  return store_in_runs(builder, vector, index, variables);
}

} // namespace sylvite::lowering
