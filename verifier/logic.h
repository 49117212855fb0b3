// Builds the formulas that the verifier reasons about.
#pragma once

#include "ir/core/arena.h"

#include <span>
#include <string>

namespace sylvite::verifier {

/// Thrown by a translation that cannot express its input. Another may be able to.
struct Unsupported {};

/// Makes nodes, and folds literals and the connectives of logic. It knows no algebra.
class Logic {
public:
  explicit Logic(ir::Arena& arena) : arena_(arena) {}

  ir::Arena& arena() const { return arena_; }

  ir::Expr build(ir::Op op, ir::Type type, std::span<const ir::Expr> operands);
  ir::Expr make(ir::Op op, std::initializer_list<ir::Expr> operands);
  ir::Expr with_operands(ir::Expr e, std::span<const ir::Expr> operands) {
    return build(e.op(), e.type(), operands);
  }

  ir::Expr truth(bool value) { return arena_.literal(ir::types::boolean, value); }
  ir::Expr number(ir::Integer value) { return arena_.literal(ir::types::exact, value); }
  ir::Expr like(ir::Expr e, ir::Integer value) { return arena_.literal(e.type(), value); }
  ir::Expr fresh(std::string name, ir::Type type, ir::Symbol::Role role = ir::Symbol::Role::Value);

  ir::Expr add(ir::Expr a, ir::Expr b) { return make(ir::Op::Add, {a, b}); }
  ir::Expr sub(ir::Expr a, ir::Expr b) { return make(ir::Op::Sub, {a, b}); }
  ir::Expr mul(ir::Expr a, ir::Expr b) { return make(ir::Op::Mul, {a, b}); }
  ir::Expr div(ir::Expr a, ir::Expr b) { return make(ir::Op::Div, {a, b}); }
  ir::Expr mod(ir::Expr a, ir::Expr b) { return make(ir::Op::Mod, {a, b}); }
  ir::Expr eq(ir::Expr a, ir::Expr b) { return make(ir::Op::Eq, {a, b}); }
  ir::Expr ne(ir::Expr a, ir::Expr b) { return make(ir::Op::Ne, {a, b}); }
  ir::Expr lt(ir::Expr a, ir::Expr b) { return make(ir::Op::Lt, {a, b}); }
  ir::Expr le(ir::Expr a, ir::Expr b) { return make(ir::Op::Le, {a, b}); }
  ir::Expr both(ir::Expr a, ir::Expr b) { return make(ir::Op::And, {a, b}); }
  ir::Expr either(ir::Expr a, ir::Expr b) { return make(ir::Op::Or, {a, b}); }
  ir::Expr negate(ir::Expr a) { return make(ir::Op::Not, {a}); }
  ir::Expr implies(ir::Expr a, ir::Expr b) { return either(negate(a), b); }
  ir::Expr select(ir::Expr condition, ir::Expr a, ir::Expr b) {
    return make(ir::Op::Select, {condition, a, b});
  }
  /// `e` as a value of this type: by a cast, a broadcast of a scalar, or both.
  ir::Expr convert(ir::Type type, ir::Expr e);

  /// The condition under which a scalar expression has a specified value.
  ir::Expr specified(ir::Expr e);

private:
  ir::Expr fold_literals(ir::Op op, ir::Type type, std::span<const ir::Expr> operands);
  ir::Expr fold_logic(ir::Op op, ir::Type type, std::span<const ir::Expr> operands);
  ir::Expr own_precondition(ir::Expr e);

  ir::Arena& arena_;
  std::vector<ir::Expr> specified_; ///< By node id.
};

/// Whether the type follows IEEE 754, where a value may differ from itself.
inline bool is_ieee(ir::Type type) {
  return type.kind == ir::Kind::Float || type.kind == ir::Kind::BFloat;
}

inline bool is_real(ir::Type type) {
  return type.kind == ir::Kind::Real;
}

inline bool is_shift(ir::Expr e) {
  return e.is(ir::Op::Shl) || e.is(ir::Op::Shr);
}

inline bool counts_bits(ir::Expr e) {
  return e.is(ir::Op::Popcount) || e.is(ir::Op::CountLeadingZeros) ||
         e.is(ir::Op::CountTrailingZeros);
}

/// The operands of a chain of `&&`, without any that is `true`.
std::vector<ir::Expr> conjuncts_of(ir::Expr condition);

} // namespace sylvite::verifier
