#include "ir/algebra/laws.h"
#include "ir/core/traverse.h"
#include "lowering/passes.h"
#include "lowering/rewrite.h"
#include "lowering/statements.h"
#include "lowering/vectors/update_law.h"

#include <algorithm>

namespace sylvite::lowering {
namespace {

/// The width of the values that a term was widened from.
int source_bits(Expr term) {
  switch (term.op()) {
  case Op::Literal: return 8;
  case Op::Cast:
  case Op::Broadcast:
  case Op::Shuffle: return std::min<int>(source_bits(term[0]), term.type().bits);
  case Op::Mul:
  case Op::Absd:
  case Op::WideningMul:
    if (term[0].is(Op::Mul) || term[1].is(Op::Mul)) return term.type().bits;
    return std::max(source_bits(term[0]), source_bits(term[1]));
  default: return term.type().bits;
  }
}

/// Processors sum groups of narrow lanes into wide ones at no cost, so that much stays in the loop.
int lanes_summed_freely(Op op, Expr terms, int group) {
  constexpr int widest_group = 4;
  if (op != Op::Add || !terms.type().is_integer()) return 1;
  int count = std::min(terms.type().bits / std::max(source_bits(terms), 8), widest_group);
  while (group % count != 0) count /= 2;
  return count;
}

/// `place = place op reduce(terms)`, for a place that is the same in each iteration.
struct Reduction {
  ir::Store* store;
  Expr old;
  Op op;
  Expr reduced;
};

/// Finds the reductions of a nest of loops that holds nothing else.
class ReductionFinder {
public:
  explicit ReductionFinder(Builder& builder) : builder_(builder) {}

  bool search(ir::For& loop) {
    if (loop.kind != ir::LoopKind::Serial) return false;
    variables_.push_back(loop.variable);
    return std::all_of(loop.body.begin(), loop.body.end(), [&](Stmt& stmt) {
      if (auto* inner = stmt.as<ir::For>()) return search(*inner);
      auto* const store = stmt.as<ir::Store>();
      return store && add(*store);
    });
  }

  /// They may be reordered if each place gets one operator, and no term reads any of the places.
  std::vector<Reduction> take_independent() {
    for (const Reduction& a : found_) {
      for (const Reduction& b : found_) {
        if (ir::uses(a.reduced, b.store->buffer)) return {};
        if (a.store->buffer == b.store->buffer && a.op != b.op) return {};
      }
    }
    return std::move(found_);
  }

private:
  bool add(ir::Store& store) {
    const Expr index = store.indices.front();
    const auto moves = [&](const Symbol* variable) { return ir::uses(index, variable); };
    if (store.mask || !is_about_coordinates(index) ||
        std::any_of(variables_.begin(), variables_.end(), moves)) {
      return false;
    }
    const Expr old = load(builder_, store.value.type(), store.buffer, index);
    const std::optional<Accumulation> update = find_accumulation(builder_, store.value, old);
    if (!update || ir::reduced_op(update->term.op()) != update->op ||
        !ir::identity_of(builder_.arena(), update->op, old.type())) {
      return false;
    }
    found_.push_back({&store, old, update->op, update->term});
    return true;
  }

  Builder& builder_;
  std::vector<const Symbol*> variables_;
  std::vector<Reduction> found_;
};

/// Moves a reduction to a vector of partial results. Returns whether that saves anything.
bool hoist(Builder& builder, const Reduction& reduction, Block& before, Block& after) {
  const Expr terms = reduction.reduced[0];
  const ir::Type total = reduction.reduced.type();
  const int group = terms.type().lanes / total.lanes;
  const ir::Type type =
      total.with_lanes(terms.type().lanes / lanes_summed_freely(reduction.op, terms, group));
  if (type == total) return false;

  ir::Store& store = *reduction.store;
  const Symbol* const buffer = allocate_scratch(builder, before, store.buffer->name + ".partial",
                                                type.element(), type.lanes);
  const Expr all = dense_ramp(builder, builder.coordinate(0), type.lanes);
  const Expr partial = load(builder, type, buffer, all);
  before.emplace_back(
      ir::Store{buffer, {all}, ir::identity_of(builder.arena(), reduction.op, type)});

  const Op reduce = reduction.reduced.op();
  store.value = builder.make(reduction.op, {reduction.old, builder.make(reduce, total, {partial})});
  after.emplace_back(store);
  const Expr step = type == terms.type() ? terms : builder.make(reduce, type, {terms});
  store = {.buffer = buffer,
           .indices = {all},
           .value = builder.make(reduction.op, {partial, step}),
           .origin = store.origin};
  return true;
}

std::optional<Block> hoist_from(Builder& builder, ir::For& loop) {
  ReductionFinder finder(builder);
  if (!loop.origin.is_reduction || !finder.search(loop)) return std::nullopt;
  Block block;
  Block after;
  bool changed = false;
  for (const Reduction& reduction : finder.take_independent()) {
    changed |= hoist(builder, reduction, block, after);
  }
  if (!changed) return std::nullopt;
  const Expr runs = builder.le(loop.min, loop.max);
  block.emplace_back(std::move(loop));
  append(block, std::move(after));
  return guarded(runs, std::move(block));
}

} // namespace

void hoist_reductions(Context& context) {
  replace_statements(context.module.body, context.builder, nullptr,
                     [&](Stmt& stmt) -> std::optional<Block> {
                       auto* const loop = stmt.as<ir::For>();
                       return loop ? hoist_from(context.builder, *loop) : std::nullopt;
                     });
}

} // namespace sylvite::lowering
