#include "ir/core/definitions.h"

#include "ir/core/derived_operators.h"

namespace sylvite::ir {
namespace {

struct Expressions {
  using Element = Expr;

  Arena& arena;

  static Type type_of(Expr e) { return e.type(); }
  Expr constant(Type type, Integer value) { return arena.literal(type, value); }
  Expr apply(Op op, Type type, std::initializer_list<Expr> operands) {
    return arena.make(op, type, operands);
  }
};

} // namespace

Expr definition_of(Arena& arena, Expr e) {
  Expressions domain{arena};
  return DerivedOperators<Expressions>::define(domain, e.op(), e.type(), e.operands());
}

} // namespace sylvite::ir
