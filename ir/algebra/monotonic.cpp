#include "ir/algebra/monotonic.h"

#include "ir/algebra/auditor.h"
#include "ir/algebra/generated.h"

namespace sylvite::ir {
namespace {

class Directions final : public DirectionContext {
public:
  using DirectionContext::DirectionContext;

  Direction of(Expr e) {
    if (rising(e)) return falling(e) ? Direction::Constant : Direction::Rising;
    return falling(e) ? Direction::Falling : Direction::Unknown;
  }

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
  const Direction way = directions.of(e);
  if (builder.auditor()) builder.auditor()->check_direction(e, variable, way);
  return way;
}

} // namespace sylvite::ir
