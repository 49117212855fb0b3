#include "lowering/plan/prefetch.h"

#include "ir/algebra/substitute.h"
#include "lowering/stages/parameters.h"
#include "lowering/statements.h"

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::lowering {
namespace {

constexpr int cache_line_bytes = 64;
constexpr int most_unrolled_prefetches = 32;

const Source* find_source(const StageGraph& graph, const pipeline::Prefetch& prefetch) {
  if (const auto* function = std::get_if<std::shared_ptr<pipeline::Function>>(&prefetch.source)) {
    const auto found = graph.by_function.find(function->get());
    return found == graph.by_function.end() ? nullptr : found->second;
  }
  const auto found = graph.by_parameter.find(
      std::get<std::shared_ptr<pipeline::Parameter>>(prefetch.source).get());
  return found == graph.by_parameter.end() ? nullptr : found->second;
}

Site& find_loop(const Nest& nest, const pipeline::Prefetch& prefetch, const std::string& name) {
  const auto found = std::find_if(nest.sites.begin(), nest.sites.end(),
                                  [&](const Site* site) { return site->loop->name == name; });
  if (found != nest.sites.end()) return **found;
  ir::fail({.location = prefetch.location,
            .message = fmt::format("cannot prefetch in `{}`: it has no loop `{}`",
                                   nest.stage.name(), name),
            .help = "call `prefetch` after the directives that make the loops"});
}

/// Makes one long row of rows that are whole and lie end to end, so that no line is fetched twice.
Box join_rows(Builder& builder, const Layout& layout, Box box, int dense) {
  const auto is_folded = [&](int d) { return !layout.folds.empty() && layout.folds[d]; };
  for (int d = 0; d < std::ssize(box) && !is_folded(dense); ++d) {
    const Expr row = extent_of(builder, box[dense]);
    if (d == dense || is_folded(d) ||
        builder.mul(row, layout.shape[dense].stride) != layout.shape[d].stride) {
      continue;
    }
    box[dense] =
        interval_from(builder, box[dense].min, builder.mul(row, extent_of(builder, box[d])));
    box[d].max = box[d].min;
  }
  return box;
}

/// Touches each cache line of a box. `dense` is the dimension whose elements are adjacent.
Block fetch(Context& context, const Symbol* buffer, const Layout& layout, const Box& box, int dense,
            int depth) {
  Builder& builder = context.builder;
  std::vector<int> order;
  for (int d = static_cast<int>(box.size()); d-- > 0;) {
    if (d != dense) order.push_back(d);
  }
  if (!box.empty()) order.push_back(dense);

  std::vector<ir::For> loops;
  std::vector<Expr> point(box.size());
  for (const int d : order) {
    const Expr step = builder.coordinate(d == dense ? cache_line_bytes / buffer->type.bytes() : 1);
    const Interval range{builder.coordinate(0),
                         builder.div(builder.sub(box[d].max, box[d].min), step)};
    const Symbol* const counter =
        declare_loop_variable(builder, fmt::format("prefetch.{}", d), range, ++depth);
    loops.push_back({counter, range.min, range.max});
    point[d] = builder.add(box[d].min, builder.mul(builder.variable(counter), step));
  }
  const Expr byte =
      builder.mul(index_of(builder, layout, point), builder.coordinate(buffer->type.bytes()));
  const Expr operands[] = {builder.variable(context.module.context),
                           address_of(builder, buffer, byte)};
  Block block = block_of(ir::Evaluate{call(builder, "sylvite_prefetch", operands)});
  // A short loop would cost more than the prefetches in it.
  for (ir::Integer count = 1; !loops.empty(); loops.pop_back()) {
    const Expr last = loops.back().max;
    if (last.is(Op::Literal) && count * (last.integer() + 1) <= most_unrolled_prefetches) {
      count *= last.integer() + 1;
      loops.back().kind = ir::LoopKind::Unrolled;
    }
    loops.back().body = std::move(block);
    block = block_of(std::move(loops.back()));
  }
  return block;
}

void add_prefetch(Context& context, Regions& regions, Nest& nest,
                  const pipeline::Prefetch& prefetch) {
  Builder& builder = context.builder;
  Site& at = find_loop(nest, prefetch, prefetch.at);
  const Site& from = find_loop(nest, prefetch, prefetch.from);
  if (!from.encloses(at)) {
    ir::fail({.location = prefetch.location,
              .message = fmt::format(
                  "cannot prefetch at `{}` of `{}` for a later `{}`, which is a loop inside it",
                  prefetch.at, nest.stage.name(), prefetch.from),
              .help = "look ahead in that loop itself, or in one outside it"});
  }

  const Source* const source = find_source(*context.graph, prefetch);
  std::vector<Nest*> readers;
  const Storage* storage = nullptr;
  for (Nest* reader : context.plan->readers[source]) {
    if (!at.encloses(*reader->sites.back())) continue;
    if (const auto input = reader->inputs.find(source); input != reader->inputs.end()) {
      if (at.encloses(input->second->site)) continue;
      storage = input->second;
    }
    readers.push_back(reader);
  }
  if (readers.empty()) {
    if (nest.stage.variants.size() > 1 && !context.plan->readers[source].empty()) return;
    ir::warn(
        {prefetch.location, fmt::format("the prefetch at `{}` of `{}` has no effect: that loop "
                                        "reads nothing of its subject that is stored outside it",
                                        prefetch.at, nest.stage.name())});
    return;
  }

  ir::Substitution later(builder);
  if (from.variable) {
    later.bind(from.variable, builder.add(builder.variable(from.variable),
                                          context.parameters->coordinate(prefetch.offset)));
  }
  Box box = regions.accessed(*source, readers, at, Points::Required);
  for (Interval& range : box) range = {later(range.min), later(range.max)};
  const int dense = storage && !box.empty() ? storage->func.schedule().storage_order.front() : 0;
  for (size_t i = 0; i < source->buffers.size(); ++i) {
    const Layout layout = storage ? layout_of(*storage, i) : Layout{source->externals[i]->shape};
    append(at.bindings, fetch(context, storage ? storage->buffers[i] : source->buffers[i], layout,
                              join_rows(builder, layout, box, dense), dense, at.depth));
  }
}

} // namespace

void add_prefetches(Context& context, Regions& regions, Nest& nest) {
  for (const pipeline::Prefetch& prefetch : nest.variant.schedule->prefetches) {
    add_prefetch(context, regions, nest, prefetch);
  }
}

} // namespace sylvite::lowering
