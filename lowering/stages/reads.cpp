#include "lowering/stages/reads.h"

#include "ir/core/traverse.h"

#include <algorithm>

namespace sylvite::lowering {
namespace {

std::vector<Expr> roots_of(const Stage& stage, std::span<const Assignment> assignments) {
  std::vector<Expr> roots;
  for (const Assignment& one : assignments) {
    for (const auto* list : {&one.args, &one.values, &one.defined}) {
      roots.insert(roots.end(), list->begin(), list->end());
    }
  }
  roots.insert(roots.end(), stage.predicates.begin(), stage.predicates.end());
  return roots;
}

/// The loads, and the nodes above them.
std::vector<Expr> nodes_that_load(std::span<const Expr> roots) {
  std::vector<Expr> nodes;
  ir::Visited visited;
  for (const Expr root : roots) {
    ir::walk(root, visited, [&](Expr e) {
      if (e.has(ir::ReadsMemory)) nodes.push_back(e);
      return e.has(ir::ReadsMemory);
    });
  }
  return nodes;
}

bool is_plain_condition(Expr e) {
  return is_about_coordinates(e) && !e.has(ir::HasLikely);
}

bool is_plain_choice(Expr e) {
  return (e.is(Op::Select) || e.is(Op::If)) && is_plain_condition(e[0]);
}

std::vector<Read> reads_of(const StageGraph& graph, const Stage& stage,
                           std::span<const Assignment> assignments) {
  const std::vector<Expr> roots = roots_of(stage, assignments);
  std::vector<Read> reads;
  for (const Expr e : nodes_that_load(roots)) {
    if (!e.is(Op::Load)) continue;
    Read& read = add_read(reads, *graph.by_buffer.at(e.symbol()));
    read.loads.push_back(e);
    read.is_conditional = true;
  }
  if (std::any_of(stage.predicates.begin(), stage.predicates.end(), is_plain_condition))
    return reads;

  ir::Visited visited;
  for (const Expr root : roots) {
    ir::walk(root, visited, [&](Expr e) {
      if (e.is(Op::Load)) add_read(reads, *graph.by_buffer.at(e.symbol())).is_conditional = false;
      return e.has(ir::ReadsMemory) && !is_plain_choice(e);
    });
  }
  return reads;
}

void specialize(Context& context, const Stage& stage, Variant& variant) {
  variant.assignments = stage.assignments();
  variant.reads = stage.reads;
  if (variant.is_chosen.is_true() || stage.func->is_extern()) return;

  const ir::BoundsTracker::Scope scope(context.tracker);
  context.tracker.assume(variant.is_chosen);
  for (Assignment& assignment : variant.assignments) {
    for (Expr& value : assignment.values) value = context.tracker.simplify_with_context(value);
  }
  variant.reads = reads_of(*context.graph, stage, variant.assignments);
}

} // namespace

Read& add_read(std::vector<Read>& reads, Source& source) {
  for (Read& read : reads) {
    if (read.source == &source) return read;
  }
  return reads.emplace_back(&source);
}

void find_reads(Context& context, Stage& stage) {
  Builder& builder = context.builder;
  if (!stage.func->is_extern()) stage.reads = reads_of(*context.graph, stage, stage.assignments());
  Expr none_before = builder.boolean(true);
  for (Variant& variant : stage.variants) {
    variant.is_chosen = builder.both(none_before, variant.condition);
    none_before = builder.both(none_before, builder.negate(variant.condition));
    if (!variant.failure && !variant.is_chosen.is_false()) specialize(context, stage, variant);
    for (const Read& read : variant.reads) {
      std::vector<const Stage*>& readers = read.source->readers;
      if (read.source != stage.func && (readers.empty() || readers.back() != &stage)) {
        readers.push_back(&stage);
      }
    }
  }
}

/// Passes down from the roots, to each node that loads, the condition under which it matters.
Expr is_used(Builder& builder, const Stage& stage, const Variant& variant, const Source& source,
             std::span<const Symbol* const> fixed) {
  const Read& read = *read_of(variant.reads, source);
  if (!read.is_conditional) return builder.boolean(true);
  const auto is_decided = [&](Expr condition) {
    return std::none_of(stage.variables.begin(), stage.variables.end(), [&](const auto& variable) {
      return std::count(fixed.begin(), fixed.end(), variable.symbol) == 0 &&
             ir::uses(condition, variable.symbol);
    });
  };
  Expr runs = builder.boolean(true);
  for (const Expr predicate : stage.predicates) {
    if (is_plain_condition(predicate) && is_decided(predicate))
      runs = builder.both(runs, predicate);
  }

  const std::vector<Expr> roots = roots_of(stage, variant.assignments);
  std::vector<Expr> nodes = nodes_that_load(roots);
  std::sort(nodes.begin(), nodes.end(), [](Expr a, Expr b) { return a.id() > b.id(); });
  ir::ExprMap<Expr> conditions;
  for (const Expr root : roots) conditions.set(root, runs);
  for (const Expr e : nodes) {
    const Expr own = e.has(ir::HasEffect) ? runs : *conditions.find(e);
    const bool chooses = is_plain_choice(e) && is_decided(e[0]);
    for (size_t i = 0; i < e.operands().size(); ++i) {
      if (!e[i].has(ir::ReadsMemory)) continue;
      const Expr here = chooses ? builder.both(own, i == 1 ? e[0] : builder.negate(e[0])) : own;
      const Expr* elsewhere = conditions.find(e[i]);
      conditions.set(e[i],
                     elsewhere && *elsewhere != here ? builder.either(*elsewhere, here) : here);
    }
  }
  Expr any = builder.boolean(false);
  for (const Expr load : read.loads) any = builder.either(any, *conditions.find(load));
  return any;
}

} // namespace sylvite::lowering
