#include "verifier/float_encoding.h"

#include "ir/core/evaluate.h"
#include "verifier/logic.h"

namespace sylvite::verifier::floats {

using namespace ir;

namespace {

z3::sort sort_of(z3::context& context, Type type) {
  const bool is_half = type.bits == 16 && type.kind != Kind::BFloat;
  const unsigned exponent_bits = is_half ? 5 : type.bits == 64 ? 11 : 8;
  return context.fpa_sort(exponent_bits, type.bits - exponent_bits);
}

/// Calls a function of Z3's C interface that rounds.
template <typename Function, typename... Rest>
z3::expr rounding(Z3_ast (*mode)(Z3_context), Function function, const z3::expr& x,
                  const Rest&... rest) {
  z3::context& context = x.ctx();
  const z3::expr direction(context, mode(context));
  return {context, function(context, direction, x, rest...)};
}

template <typename Function, typename... Rest>
z3::expr nearest(Function function, const z3::expr& x, const Rest&... rest) {
  return rounding(Z3_mk_fpa_rne, function, x, rest...);
}

z3::expr integral(Z3_ast (*mode)(Z3_context), const z3::expr& x) {
  return rounding(mode, Z3_mk_fpa_round_to_integral, x);
}

bool is_negation(const z3::expr& x) {
  return x.decl().decl_kind() == Z3_OP_FPA_NEG;
}

z3::expr negation(const z3::expr& x) {
  return is_negation(x) ? x.arg(0) : -x;
}

// IEEE 754 rounds the true result, and rounds both signs alike. No solver can see that in a 64-bit
// multiplier, so operands are put in one order and signs are moved outwards.
z3::expr sum(const z3::expr& a, const z3::expr& b) {
  return b.id() < a.id() ? sum(b, a) : nearest(Z3_mk_fpa_add, a, b);
}

z3::expr product(Op op, const z3::expr& a, const z3::expr& b) {
  if (is_negation(a)) return negation(product(op, a.arg(0), b));
  if (is_negation(b)) return negation(product(op, a, b.arg(0)));
  if (op == Op::Div) return nearest(Z3_mk_fpa_div, a, b);
  return b.id() < a.id() ? product(op, b, a) : nearest(Z3_mk_fpa_mul, a, b);
}

} // namespace

z3::expr from_bits(Type type, const z3::expr& bits) {
  return bits.mk_from_ieee_bv(sort_of(bits.ctx(), type));
}

z3::expr convert(Type type, const z3::expr& x) {
  const z3::sort sort = sort_of(x.ctx(), type);
  if (z3::eq(sort, x.get_sort())) return x;
  return nearest(x.is_fpa() ? Z3_mk_fpa_to_fp_float : Z3_mk_fpa_to_fp_signed, x, sort);
}

z3::expr to_integer(Type type, const z3::expr& x) {
  z3::context& context = x.ctx();
  const auto end = [&](Integer value) {
    return context.bv_val(static_cast<uint64_t>(value), type.bits);
  };
  const z3::expr wide = convert(types::f64, x);
  const z3::expr too_low = wide <= context.fpa_val(static_cast<double>(type.min()));
  const z3::expr too_high = wide >= context.fpa_val(static_cast<double>(type.max()));
  const z3::expr truncated =
      rounding(Z3_mk_fpa_rtz, type.is_signed_integer() ? Z3_mk_fpa_to_sbv : Z3_mk_fpa_to_ubv, wide,
               unsigned{type.bits});
  return z3::ite(x.mk_is_nan(), end(0),
                 z3::ite(too_low, end(type.min()), z3::ite(too_high, end(type.max()), truncated)));
}

z3::expr apply(Op op, const z3::expr_vector& operands) {
  const z3::expr a = operands[0];
  const z3::expr b = operands[operands.size() > 1 ? 1 : 0];
  const auto equal = [&] { return z3::expr(a.ctx(), Z3_mk_fpa_eq(a.ctx(), a, b)); };
  switch (op) {
  case Op::Add: return sum(a, b);
  case Op::Sub: return sum(a, negation(b));
  case Op::Mul:
  case Op::Div: return product(op, a, b);
  case Op::Mod:
    return sum(a, negation(product(Op::Mul, b, integral(Z3_mk_fpa_rtn, product(Op::Div, a, b)))));
  case Op::Neg: return negation(a);
  case Op::Min: return z3::ite(a < b, a, b);
  case Op::Max: return z3::ite(b < a, a, b);
  case Op::Eq: return equal();
  case Op::Ne: return !equal();
  case Op::Lt: return a < b;
  case Op::Le: return a <= b;
  case Op::Sqrt: return nearest(Z3_mk_fpa_sqrt, a);
  case Op::Floor: return integral(Z3_mk_fpa_rtn, a);
  case Op::Ceil: return integral(Z3_mk_fpa_rtp, a);
  case Op::Round: return integral(Z3_mk_fpa_rne, a);
  case Op::Trunc: return integral(Z3_mk_fpa_rtz, a);
  case Op::Fma: return nearest(Z3_mk_fpa_fma, a, b, operands[2]);
  default: throw Unsupported{};
  }
}

} // namespace sylvite::verifier::floats
