#include "lowering/stages/reads.h"

#include "ir/core/traverse.h"

#include <algorithm>

namespace sylvite::lowering {
namespace {

bool is_about_parameters(Expr e, const Stage& stage) {
  return is_about_coordinates(e) && !e.has(ir::HasLikely) &&
         std::none_of(
             stage.variables.begin(), stage.variables.end(),
             [&](const Stage::Variable& variable) { return ir::uses(e, variable.symbol); });
}

/// Passes down from the roots, to each node that holds a load, the condition under which its value
/// is used. `nodes` has every such node.
ir::ExprMap<Expr> find_uses(Builder& builder, const Stage& stage, std::span<const Expr> roots,
                            std::vector<Expr> nodes) {
  const Expr always = builder.boolean(true);
  ir::ExprMap<Expr> conditions;
  for (const Expr root : roots) conditions.set(root, always);
  std::sort(nodes.begin(), nodes.end(), [](Expr a, Expr b) { return a.id() > b.id(); });
  for (const Expr e : nodes) {
    const Expr own = e.has(ir::HasEffect) ? always : *conditions.find(e);
    const bool chooses = (e.is(Op::Select) || e.is(Op::If)) && is_about_parameters(e[0], stage);
    for (size_t i = 0; i < e.operands().size(); ++i) {
      if (!e[i].has(ir::ReadsMemory)) continue;
      const Expr here = chooses ? builder.both(own, i == 1 ? e[0] : builder.negate(e[0])) : own;
      const Expr* elsewhere = conditions.find(e[i]);
      conditions.set(e[i],
                     elsewhere && *elsewhere != here ? builder.either(*elsewhere, here) : here);
    }
  }
  return conditions;
}

} // namespace

Stage::Read& add_read(Stage& stage, Source& source) {
  for (Stage::Read& read : stage.reads) {
    if (read.source == &source) return read;
  }
  if (&source != stage.func) source.readers.push_back(&stage);
  return stage.reads.emplace_back(&source);
}

void find_reads(Builder& builder, const StageGraph& graph, Stage& stage) {
  std::vector<Expr> roots;
  for (const Assignment* one : stage.assignments()) {
    for (const auto* list : {&one->args, &one->values, &one->defined}) {
      roots.insert(roots.end(), list->begin(), list->end());
    }
  }
  roots.insert(roots.end(), stage.predicates.begin(), stage.predicates.end());
  std::vector<Expr> nodes;
  ir::Visited visited;
  for (const Expr root : roots) {
    ir::walk(root, visited, [&](Expr e) {
      if (e.has(ir::ReadsMemory)) nodes.push_back(e);
      return e.has(ir::ReadsMemory);
    });
  }

  const ir::ExprMap<Expr> conditions = find_uses(builder, stage, roots, nodes);
  for (const Expr e : nodes) {
    if (!e.is(Op::Load)) continue;
    Stage::Read& read = add_read(stage, *graph.by_buffer.at(e.symbol()));
    read.loads.push_back(e);
    const Expr is_used = *conditions.find(e);
    read.is_used =
        read.is_used && read.is_used != is_used ? builder.either(read.is_used, is_used) : is_used;
  }
}

} // namespace sylvite::lowering
