#include "ir/algebra/cancel.h"

#include "ir/algebra/auditor.h"
#include "ir/algebra/chain.h"
#include "ir/algebra/generated.h"

namespace sylvite::ir {
namespace {

class Canceller {
public:
  explicit Canceller(Builder& builder) : context_(builder) {}

  Expr operator()(Expr e) {
    if (e.operands().empty()) return e;
    if (const Expr* known = memo_.find(e)) return *known;
    Expr result = map_operands(context_.builder(), e, [&](Expr x) { return (*this)(x); });
    if (const Expr next = step(result); next != result) result = (*this)(next);
    memo_.set(e, result);
    return result;
  }

private:
  /// The terms of a chain have met as the simplifier's rules would have them, and must again.
  static Expr either_set(RuleContext& context, Expr pair) {
    const Expr cancelled = generated::cancel(context, pair);
    return cancelled ? cancelled : generated::simplify(context, pair);
  }

  Expr step(Expr e) {
    const bool is_chain = forms_chains(chain_op(e), e.type());
    if (is_chain) e = join_chains(context_, e, either_set);
    const Expr result = (is_chain ? generated::cancel_chain : generated::cancel)(context_, e);
    return result ? result : e;
  }

  RuleContext context_;
  ExprMap<Expr> memo_;
};

} // namespace

Expr cancel_correlated(Builder& builder, Expr e) {
  const Expr result = Canceller(builder)(e);
  if (builder.auditor()) builder.auditor()->check_equal(e, result);
  return result;
}

} // namespace sylvite::ir
