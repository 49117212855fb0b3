// What generated matchers call to ask about nodes and to make their results.
#pragma once

#include "ir/algebra/builder.h"
#include "ir/algebra/inequality.h"
#include "ir/algebra/splits.h"
#include "ir/core/traverse.h"

namespace sylvite::ir {

/// The driver of a rule set derives from this to make results in its own way, or to know more.
class RuleContext {
public:
  explicit RuleContext(Builder& builder) : builder_(builder), samples_(&builder.samples()) {}
  RuleContext(const RuleContext&) = delete;
  RuleContext& operator=(const RuleContext&) = delete;
  virtual ~RuleContext() = default;

  Builder& builder() const { return builder_; }

  bool knows_only_facts() const { return samples_ != nullptr; }

  /// Asked last of all, when nothing else can stop the rule.
  bool fires(const RuleInfo& rule, Expr matched) const {
    return !builder_.monitor() || builder_.monitor()(rule, matched);
  }

  /// Makes one node of a result.
  Expr make(Op op, Type type, std::initializer_list<Expr> operands) {
    return build(op, type, {operands.begin(), operands.size()});
  }
  virtual Expr build(Op op, Type type, std::span<const Expr> operands) {
    return builder_.build(op, type, operands);
  }

  /// Null if the value is unknown or does not fit.
  Expr literal(Type type, Number value) const {
    if (!value.is_known() || !type.can_store(value.value())) return {};
    return builder_.arena().intern(Op::Literal, type, {}, value.value());
  }
  Expr literal(Type type, const Constant& value) const {
    if (!value || !type.is_floating()) return literal(type, value_of(value));
    return builder_.arena().float_literal(type, value->floating);
  }

  /// The scalar in each lane of a node for which `is_broadcast` holds.
  Expr lane_of(Expr e) const {
    if (e.is(Op::Broadcast)) return e[0];
    return builder_.arena().intern(Op::Literal, e.type().element(), {}, e.node().payload);
  }

  /// Makes the rest of a chain, if it is not a node already.
  Expr rest(const Split& split) { return split.rest ? split.rest : make_rest(split); }

  /// Whether the facts on nodes and the `inequalities` rules show that it holds. It makes
  /// no node and takes a bounded number of steps.
  [[gnu::always_inline]] bool known(const Conjecture& conjecture) {
    return !(samples_ && is_refuted(conjecture)) && prove(conjecture);
  }

protected:
  virtual bool prove(const Conjecture& conjecture);

  /// For a context that knows more than the facts on nodes, which the samples need not satisfy.
  void ignore_samples() { samples_ = nullptr; }

  /// Counts one step of the search for a proof, while it lasts.
  class Step {
  public:
    explicit Step(RuleContext& context) : context_(context) {
      if (context_.depth_++ == 0) context_.steps_ = 0;
      number_ = ++context_.steps_;
    }
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step() { --context_.depth_; }

    bool is_within(int budget) const { return context_.steps_ <= budget; }
    bool has_led_to_others() const { return context_.steps_ != number_; }

  private:
    RuleContext& context_;
    int number_;
  };

private:
  Expr make_rest(const Split& split);

  [[gnu::always_inline]] bool is_refuted(const Conjecture& conjecture) const {
    Samples::Values sum;
    sum.fill(static_cast<double>(conjecture.offset()));
    conjecture.for_each_part([&](Expr e, int64_t factor) {
      const Samples::Values& values = samples_->values_of(e);
      for (size_t i = 0; i < sum.size(); ++i) sum[i] += values[i] * static_cast<double>(factor);
    });
    return sum[0] > 0 || sum[1] > 0;
  }

  Builder& builder_;
  Samples* samples_;
  int depth_ = 0;
  int steps_ = 0;
};

inline bool is_broadcast(Expr e) {
  return e.is(Op::Broadcast) || (e.is(Op::Literal) && e.type().is_vector());
}

/// For the sets that are about one variable.
class VariableContext : public RuleContext {
public:
  VariableContext(Builder& builder, const Symbol* variable)
      : RuleContext(builder), variable_(variable) {}

  const Symbol* variable() const { return variable_; }
  bool varies(Expr e);

private:
  const Symbol* variable_;
  ExprMap<bool> varies_;
};

} // namespace sylvite::ir
