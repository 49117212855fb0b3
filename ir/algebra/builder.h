// Makes expressions in simplified form, by running the generated rules once as each node is made.
#pragma once

#include "ir/algebra/rule_monitor.h"
#include "ir/algebra/samples.h"
#include "ir/core/arena.h"

#include <initializer_list>
#include <span>
#include <vector>

namespace sylvite::ir {

class Auditor;

/// Operands must come from this builder, and then so does the result, which carries its facts.
/// Literals, variables and strings of the arena count as the builder's own.
class Builder {
public:
  explicit Builder(Arena& arena, RuleMonitor monitor = monitor_from_environment());
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder();

  Arena& arena() const { return arena_; }
  const RuleMonitor& monitor() const { return monitor_; }
  Samples& samples() { return samples_; }
  /// Rechecks what this builder and the analyses that use it conclude. Usually there is none.
  Auditor* auditor() const { return auditor_; }
  void set_auditor(Auditor* auditor) { auditor_ = auditor; }

  Expr build(Op op, Type type, std::span<const Expr> operands, Payload payload = 0);

  /// Rebuilds, from the leaves up, an expression that the arena made without this builder.
  Expr simplify(Expr raw);

  Expr make(Op op, std::initializer_list<Expr> operands) {
    const std::span<const Expr> all{operands.begin(), operands.size()};
    return build(op, result_type(op, all), all);
  }
  Expr make(Op op, Type type, std::initializer_list<Expr> operands, Payload payload = 0) {
    return build(op, type, {operands.begin(), operands.size()}, payload);
  }
  Expr with_operands(Expr e, std::span<const Expr> operands) {
    return build(e.op(), e.type(), operands, e.node().payload);
  }

  Expr literal(Type type, Integer value) { return arena_.literal(type, value); }
  Expr coordinate(Integer value) { return literal(types::exact, value); }
  Expr boolean(bool value) { return literal(types::boolean, value); }
  Expr variable(const Symbol* symbol) { return arena_.variable(symbol); }

  Expr add(Expr a, Expr b) { return make(Op::Add, {a, b}); }
  Expr add(Expr a, int64_t b) { return add(a, literal(a.type(), b)); }
  Expr sub(Expr a, Expr b) { return make(Op::Sub, {a, b}); }
  Expr mul(Expr a, Expr b) { return make(Op::Mul, {a, b}); }
  Expr div(Expr a, Expr b) { return make(Op::Div, {a, b}); }
  Expr mod(Expr a, Expr b) { return make(Op::Mod, {a, b}); }
  Expr min(Expr a, Expr b) { return make(Op::Min, {a, b}); }
  Expr max(Expr a, Expr b) { return make(Op::Max, {a, b}); }
  Expr eq(Expr a, Expr b) { return make(Op::Eq, {a, b}); }
  Expr lt(Expr a, Expr b) { return make(Op::Lt, {a, b}); }
  Expr le(Expr a, Expr b) { return make(Op::Le, {a, b}); }
  Expr both(Expr a, Expr b) { return make(Op::And, {a, b}); }
  Expr either(Expr a, Expr b) { return make(Op::Or, {a, b}); }
  Expr negate(Expr condition) { return make(Op::Not, {condition}); }
  Expr select(Expr condition, Expr a, Expr b) { return make(Op::Select, {condition, a, b}); }
  Expr cast(Type type, Expr e) { return e.type() == type ? e : make(Op::Cast, type, {e}); }

  /// The literal that an operator makes of literals, or null if it makes none.
  Expr fold(Op op, Type type, std::span<const Expr> operands);

  /// For the code that keeps chains: takes a node as simplified already.
  Expr adopt(Expr node);

private:
  Expr finish(Expr node);
  Expr rewrite(Expr node);
  Expr rewrite_chain(Expr node);
  Expr as_literal_if_constant(Expr e);
  Expr recall(Expr e) const { return e.id() < simplified_.size() ? simplified_[e.id()] : Expr(); }
  Expr remember(Expr e, Expr result);

  Arena& arena_;
  RuleMonitor monitor_;
  Auditor* auditor_ = nullptr;
  Samples samples_;
  std::vector<Expr> simplified_; ///< By node id.
};

} // namespace sylvite::ir
