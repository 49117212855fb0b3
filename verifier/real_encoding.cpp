#include "verifier/real_encoding.h"

#include "verifier/logic.h"

#include <fmt/core.h>

#include <cmath>

namespace sylvite::verifier {

using namespace ir;

z3::expr RealEncoder::floor(const z3::expr& x) {
  for (const auto& [known, below] : floors_) {
    if (z3::eq(known, x)) return below;
  }
  const z3::expr below(context_, Z3_mk_fresh_const(context_, "floor", context_.int_sort()));
  operands_.require(z3::to_real(below) <= x && x < z3::to_real(below) + 1);
  // These follow, but branching on unbounded integers would never find that out.
  for (const auto& [other, other_below] : floors_) {
    operands_.require(z3::implies(x <= other, below <= other_below));
    operands_.require(z3::implies(other <= x, other_below <= below));
  }
  return floors_.emplace_back(x, below).second;
}

z3::expr RealEncoder::round_to_even(const z3::expr& x) {
  const z3::expr raised = x + context_.real_val(1, 2);
  const z3::expr up = floor(raised);
  return z3::ite(z3::to_real(up) == raised, up - z3::mod(up, 2), up);
}

z3::expr RealEncoder::comparison(Expr e) {
  if (info(e.op()).typing != Typing::Comparison) throw Unsupported{};
  const z3::expr a = value(e[0]);
  const z3::expr b = value(e[1]);
  return e.is(Op::Eq) ? a == b : e.is(Op::Ne) ? a != b : e.is(Op::Lt) ? a < b : a <= b;
}

z3::expr RealEncoder::truncated(Expr e) {
  const z3::expr x = value(e);
  const z3::expr down = floor(x);
  return z3::ite(x >= 0 || z3::to_real(down) == x, down, down + 1);
}

z3::expr RealEncoder::value(Expr e) {
  if (const auto known = values_.find(e); known != values_.end()) return known->second;
  return values_.emplace(e, encode(e)).first->second;
}

z3::expr RealEncoder::literal(double value) {
  if (!std::isfinite(value)) throw Unsupported{};
  // This many decimal places hold the number exactly.
  const int places = value == 0 ? 0 : std::max(0, 52 - std::ilogb(value));
  return context_.real_val(fmt::format("{:.{}f}", value, places).c_str());
}

z3::expr RealEncoder::square_root(const z3::expr& x) {
  const z3::expr root(context_, Z3_mk_fresh_const(context_, "root", context_.real_sort()));
  operands_.require(z3::implies(x >= 0, root >= 0 && root * root == x));
  return root;
}

z3::expr RealEncoder::encode(Expr e) {
  switch (e.op()) {
  case Op::Literal: return literal(e.floating());
  case Op::Variable: return context_.real_const(e.symbol()->name.c_str());
  case Op::Cast: return is_real(e[0].type()) ? value(e[0]) : z3::to_real(operands_.integer(e[0]));
  case Op::Reinterpret: throw Unsupported{};
  default: break;
  }
  const size_t first = e.is(Op::Select) ? 1 : 0;
  const z3::expr a = value(e[first]);
  const z3::expr b = value(e[std::min(first + 1, e.operands().size() - 1)]);
  switch (e.op()) {
  case Op::Select: return z3::ite(operands_.condition(e[0]), a, b);
  case Op::Add: return a + b;
  case Op::Sub: return a - b;
  case Op::Mul: return a * b;
  case Op::Div: return a / b;
  case Op::Mod: return a - b * z3::to_real(floor(a / b));
  case Op::Neg: return -a;
  case Op::Min: return z3::ite(a < b, a, b);
  case Op::Max: return z3::ite(b < a, a, b);
  case Op::Fma: {
    const z3::expr addend = value(e[2]);
    return a * b + addend;
  }
  case Op::Sqrt: return square_root(a);
  case Op::Floor: return z3::to_real(floor(a));
  case Op::Ceil: return -z3::to_real(floor(-a));
  case Op::Trunc: return z3::to_real(truncated(e[0]));
  case Op::Round: return z3::to_real(round_to_even(a));
  default: throw Unsupported{};
  }
}

} // namespace sylvite::verifier
