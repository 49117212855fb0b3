#include "ir/algebra/builder.h"

#include "ir/algebra/auditor.h"
#include "ir/algebra/chain.h"
#include "ir/algebra/facts.h"
#include "ir/algebra/generated.h"
#include "ir/core/diagnostic.h"

#include <algorithm>

namespace sylvite::ir {
namespace {

bool is_literal(Expr e) {
  return e.is(Op::Literal);
}

bool works_lane_by_lane(Op op, Type type, std::span<const Expr> operands) {
  const Category category = info(op).category;
  return (category == Category::Primitive || category == Category::Derived) &&
         type.lanes == operands[0].type().lanes;
}

/// The larger operand of a pair goes first, so that a long sum of data still leans left.
bool goes_first(Expr a, Expr b) {
  return a.size() != b.size() ? a.size() > b.size() : precedes(a, b);
}

/// A mask that is the same in every lane needs no masked load.
Expr unmask(Builder& builder, Expr load) {
  if (load[1].is_false()) return builder.literal(load.type(), 0);
  return builder.make(Op::Load, load.type(), {load[0]}, load.node().payload);
}

void learn_facts(RuleContext& context, Expr node) {
  const Builder& builder = context.builder();
  builder.arena().learn(node, infer_facts(context, node));
  if (builder.auditor()) builder.auditor()->check_facts(node, node.facts());
}

} // namespace

Builder::Builder(Arena& arena, RuleMonitor monitor) : arena_(arena), monitor_(std::move(monitor)) {
  static const bool laws_hold = chain_laws_are_proved();
  ensure(laws_hold, "rules/ proves the laws that chains rest on");
}

Builder::~Builder() = default;

Expr Builder::build(Op op, Type type, std::span<const Expr> operands, Payload payload) {
  if (!operands.empty() && is_literal(operands[0])) {
    if (const Expr folded = fold(op, type, operands)) return folded;
  }
  return finish(arena_.intern(op, type, operands, payload));
}

Expr Builder::simplify(Expr raw) {
  if (raw.operands().empty()) return raw;
  if (const Expr known = recall(raw)) return known;
  const Expr rebuilt = map_operands(*this, raw, [&](Expr operand) { return simplify(operand); });
  if (rebuilt != raw) return remember(raw, rebuilt);
  const Expr folded = fold(raw.op(), raw.type(), raw.operands());
  return folded ? folded : finish(raw);
}

Expr Builder::fold(Op op, Type type, std::span<const Expr> operands) {
  if (operands.empty() || !std::ranges::all_of(operands, is_literal)) return {};
  if (op == Op::Broadcast) return arena_.intern(Op::Literal, type, {}, operands[0].node().payload);
  if (!works_lane_by_lane(op, type, operands)) return {};
  std::array<Scalar, 3> values;
  std::ranges::transform(operands, values.begin(), Scalar::of_literal);
  const std::optional<Scalar> value = apply(op, type, std::span(values).first(operands.size()));
  if (!value) return {};
  if (type.is_floating()) return arena_.float_literal(type, value->floating);
  return arena_.intern(Op::Literal, type, {}, value->integer);
}

Expr Builder::adopt(Expr node) {
  const Expr known = recall(node);
  if (known == node) return node;
  RuleContext context(*this);
  learn_facts(context, node);
  return known ? node : remember(node, node);
}

/// The simplified form of a node whose operands are simplified, and are not folded away.
Expr Builder::finish(Expr node) {
  if (const Expr known = recall(node)) return known;
  const Expr result = rewrite(node);
  if (auditor_) auditor_->check_equal(node, result);
  return remember(node, result);
}

Expr Builder::rewrite(Expr node) {
  if (node.operands().empty()) return node;
  if (node.is(Op::Cast) && node.type() == node[0].type()) return node[0];
  if (forms_chains(chain_op(node), node.type())) return rewrite_chain(node);
  if (node.operands().size() == 2 && operands_commute(node) && goes_first(node[1], node[0])) {
    return finish(arena_.make(node.op(), node.type(), {node[1], node[0]}));
  }
  if (node.is(Op::If) && is_literal(node[0])) return node[node[0].is_true() ? 1 : 2];
  if (node.is(Op::MaskedLoad) && is_literal(node[1])) return unmask(*this, node);

  RuleContext context(*this);
  learn_facts(context, node);
  if (const Expr constant = as_literal_if_constant(node); constant != node) return constant;
  const Expr result = generated::simplify(context, node);
  return result ? result : node;
}

Expr Builder::rewrite_chain(Expr node) {
  RuleContext context(*this);
  const Expr chain = as_literal_if_constant(join_chains(context, node, generated::simplify));
  const Expr result = generated::simplify_chain(context, chain);
  return result ? remember(chain, result) : chain;
}

Expr Builder::as_literal_if_constant(Expr e) {
  if (e.facts().min != e.facts().max || e.has(HasEffect)) return e;
  return arena_.literal(e.type(), e.facts().min);
}

Expr Builder::remember(Expr e, Expr result) {
  constexpr size_t least_size = 64;
  if (e.id() >= simplified_.size()) {
    simplified_.resize(std::max(least_size, 2 * size_t{arena_.node_count()}));
  }
  return simplified_[e.id()] = result;
}

} // namespace sylvite::ir
