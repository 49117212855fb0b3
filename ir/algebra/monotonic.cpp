#include "ir/algebra/monotonic.h"

#include "ir/algebra/generated.h"

namespace sylvite::ir {
namespace {

class Directions final : public DirectionContext {
public:
  using DirectionContext::DirectionContext;

  bool rising(Expr e) override {
    return e.is(Op::Variable) || holds(e, rising_, generated::rising);
  }
  bool falling(Expr e) override { return holds(e, falling_, generated::falling); }

private:
  bool holds(Expr e, ExprMap<bool>& memo, bool (*rules)(DirectionContext&, Expr)) {
    if (!varies(e)) return true;
    if (const bool* known = memo.find(e)) return *known;
    const bool result = rules(*this, e);
    memo.set(e, result);
    return result;
  }

  ExprMap<bool> rising_;
  ExprMap<bool> falling_;
};

} // namespace

Direction direction(Builder& builder, Expr e, const Symbol* variable) {
  Directions directions(builder, variable);
  if (directions.rising(e)) return directions.falling(e) ? Direction::Constant : Direction::Rising;
  return directions.falling(e) ? Direction::Falling : Direction::Unknown;
}

} // namespace sylvite::ir
