// A bool is a vector of one bit. An exact value is a signed vector, and each operator widens it
// enough that it cannot overflow.
#include "ir/core/traverse.h"
#include "verifier/encoding.h"
#include "verifier/float_encoding.h"

#include <unordered_map>

namespace sylvite::verifier {
namespace {

using namespace ir;

/// An exact value can be shifted left this far.
constexpr unsigned longest_shift = 64;

unsigned width(const z3::expr& x) {
  return x.get_sort().bv_size();
}

z3::expr resize(const z3::expr& x, unsigned bits, bool is_signed) {
  if (bits <= width(x)) return bits == width(x) ? x : x.extract(bits - 1, 0);
  return is_signed ? z3::sext(x, bits - width(x)) : z3::zext(x, bits - width(x));
}

z3::expr bit_of(const z3::expr& condition) {
  return z3::ite(condition, condition.ctx().bv_val(1, 1), condition.ctx().bv_val(0, 1));
}

z3::expr less(const z3::expr& a, const z3::expr& b, bool is_signed) {
  return is_signed ? a < b : z3::ult(a, b);
}

z3::expr divide(Op op, const z3::expr& a, const z3::expr& b, bool is_signed) {
  const z3::expr zero = a.ctx().bv_val(0, width(a));
  if (!is_signed) return z3::ite(b == 0, zero, op == Op::Div ? z3::udiv(a, b) : z3::urem(a, b));
  // Complementing a negative dividend, and then its quotient, rounds down.
  const z3::expr sign = z3::ashr(a, static_cast<int>(width(a)) - 1);
  const z3::expr size = z3::ite(b < 0, -b, b);
  const z3::expr down = z3::udiv(a ^ sign, size) ^ sign;
  const z3::expr left = (z3::urem(a ^ sign, size) ^ sign) + (size & sign);
  return z3::ite(b == 0, zero, op == Op::Div ? z3::ite(b < 0, -down, down) : left);
}

/// No wider than the count needs.
z3::expr count_ones(const z3::expr& x) {
  const unsigned half = width(x) / 2;
  if (half == 0) return x;
  const z3::expr low = z3::zext(count_ones(x.extract(half - 1, 0)), 1);
  return low + resize(count_ones(x.extract(width(x) - 1, half)), width(low), false);
}

/// The zeros before the first one, counting from the top or from the bottom.
z3::expr count_zeros(const z3::expr& x, bool from_top, unsigned seen = 0) {
  z3::expr count = x.ctx().bv_val(seen, width(x));
  if (seen == width(x)) return count;
  const unsigned place = from_top ? width(x) - 1 - seen : seen;
  return z3::ite(x.extract(place, place) == 1, count, count_zeros(x, from_top, seen + 1));
}

/// The bits that an operator on exact values of these widths needs.
unsigned exact_width(Op op, unsigned a, unsigned b) {
  if (op == Op::Mul) return a + b;
  return std::max(a, b) + (op == Op::Add || op == Op::Sub || op == Op::Div);
}

class Encoder {
public:
  Encoder(z3::context& context, int exact_bits)
      : context_(context), exact_bits_(exact_bits), constraints_(context) {}

  Encoding encode(const Problem& problem) {
    for (const Expr e : problem.assumptions) constraints_.push_back(may_be(e, true));
    constraints_.push_back(may_be(problem.goal, false));
    z3::expr_vector variables(context_);
    for (const Symbol* symbol : problem.variables) variables.push_back(bits_of(symbol));
    return {constraints_, variables};
  }

private:
  /// Where an exact value is shifted out of its vector, the condition could go either way.
  z3::expr may_be(Expr condition, bool truth) {
    z3::expr_vector ways(context_);
    ways.push_back(value(condition) == (truth ? 1 : 0));
    walk(condition, [&](Expr e) {
      if (is_shift(e) && e.type().is_exact()) {
        const z3::expr amount = leftward_amount(e);
        ways.push_back(amount > context_.bv_val(longest_shift, width(amount)));
      }
      return true;
    });
    return z3::mk_or(ways);
  }

  z3::expr bits_of(const Symbol* symbol) {
    return context_.bv_const(symbol->name.c_str(),
                             symbol->type.is_exact() ? exact_bits_ : symbol->type.bits);
  }

  z3::expr literal(Expr e) {
    if (!e.type().is_exact()) return context_.bv_val(Scalar::of_literal(e).bits(), e.type().bits);
    unsigned bits = 2;
    while (e.integer() >> (bits - 1) != 0 && e.integer() >> (bits - 1) != -1) ++bits;
    return context_.bv_val(to_string(e.integer()).c_str(), bits);
  }

  z3::expr value(Expr e) {
    if (const auto known = values_.find(e); known != values_.end()) return known->second;
    return values_.emplace(e, encode(e)).first->second;
  }

  /// Of an integer or a bool, with a sign bit.
  z3::expr signed_value(Expr e) {
    return e.type().is_signed_integer() ? value(e) : z3::zext(value(e), 1);
  }

  z3::expr encode(Expr e) {
    const auto typed = [&](const z3::expr& bits) {
      return e.type().is_floating() ? floats::from_bits(e.type(), bits) : bits;
    };
    switch (e.op()) {
    case Op::Literal: return typed(literal(e));
    case Op::Variable: return typed(bits_of(e.symbol()));
    case Op::Reinterpret: return typed(stored_bits(e[0]));
    case Op::Cast:
    case Op::Data: return cast(e.type(), e[0]);
    case Op::Select: return select(e);
    case Op::Shl:
    case Op::Shr: return shift(e);
    default: return e[0].type().is_floating() ? float_operation(e) : integer_operation(e);
    }
  }

  /// Z3 has one NaN, so the bits of a computed one are unknown.
  z3::expr stored_bits(Expr e) {
    const Type type = e.type();
    if (!type.is_floating()) return resize(value(e), type.bits, true);
    if (e.is(Op::Variable)) return bits_of(e.symbol());
    if (e.is(Op::Literal)) return literal(e);
    if (e.is(Op::Reinterpret)) return stored_bits(e[0]);
    const z3::expr x = value(e);
    const z3::expr nan = context_.bv_const(("nan" + std::to_string(x.id())).c_str(), type.bits);
    constraints_.push_back(floats::from_bits(type, nan).mk_is_nan());
    return z3::ite(x.mk_is_nan(), nan, x.mk_to_ieee_bv());
  }

  z3::expr cast(Type type, Expr e) {
    if (e.type().is_floating()) {
      return type.is_floating() ? floats::convert(type, value(e))
                                : floats::to_integer(type, value(e));
    }
    if (type.is_floating()) return floats::convert(type, signed_value(e));
    if (type.is_exact()) return signed_value(e);
    return resize(value(e), type.bits, e.type().is_signed_integer());
  }

  z3::expr select(Expr e) {
    const z3::expr condition = value(e[0]) == 1;
    const z3::expr a = value(e[1]);
    const z3::expr b = value(e[2]);
    if (!e.type().is_exact()) return z3::ite(condition, a, b);
    const unsigned bits = std::max(width(a), width(b));
    return z3::ite(condition, resize(a, bits, true), resize(b, bits, true));
  }

  /// Signed, and wide enough to be negated or compared with `longest_shift`.
  z3::expr leftward_amount(Expr e) {
    const z3::expr given = signed_value(e[1]);
    const z3::expr amount = resize(given, std::max(width(given), 8U) + 1, true);
    return e.is(Op::Shl) ? amount : -amount;
  }

  z3::expr shift(Expr e) {
    const bool is_signed = e.type().is_signed_integer();
    const z3::expr given = value(e[0]);
    const z3::expr wide_amount = e.type().is_exact() ? leftward_amount(e) : value(e[1]);
    const unsigned bits = e.type().is_exact()
                              ? std::max(width(given) + longest_shift, width(wide_amount))
                              : width(given);
    const z3::expr x = resize(given, bits, true);
    const z3::expr amount = resize(wide_amount, bits, true);
    const auto shifted = [&](bool left, const z3::expr& count) {
      return left ? z3::shl(x, count) : is_signed ? z3::ashr(x, count) : z3::lshr(x, count);
    };
    const bool is_left = e.is(Op::Shl) || e.type().is_exact();
    z3::expr forwards = shifted(is_left, amount);
    if (!e.type().is_exact() && !e[1].type().is_signed_integer()) return forwards;
    const z3::expr backwards = shifted(!is_left, -amount);
    return z3::ite(amount < 0, backwards, forwards);
  }

  z3::expr float_operation(Expr e) {
    z3::expr_vector operands(context_);
    for (const Expr operand : e.operands()) operands.push_back(value(operand));
    const z3::expr result = floats::apply(e.op(), operands);
    return result.is_bool() ? bit_of(result) : result;
  }

  z3::expr integer_operation(Expr e) {
    const Type type = e[0].type();
    const bool is_signed = type.is_signed_integer();
    const z3::expr first = value(e[0]);
    const z3::expr last = value(e.operands().back());
    const unsigned bits =
        type.is_exact() ? exact_width(e.op(), width(first), width(last)) : type.bits;
    const z3::expr a = resize(first, bits, true);
    const z3::expr b = resize(last, bits, true);
    switch (e.op()) {
    case Op::Add: return a + b;
    case Op::Sub: return a - b;
    case Op::Mul: return a * b;
    case Op::Div:
    case Op::Mod: return divide(e.op(), a, b, is_signed);
    case Op::Min: return z3::ite(less(a, b, is_signed), a, b);
    case Op::Max: return z3::ite(less(b, a, is_signed), a, b);
    case Op::Eq: return bit_of(a == b);
    case Op::Ne: return bit_of(a != b);
    case Op::Lt: return bit_of(less(a, b, is_signed));
    case Op::Le: return bit_of(!less(b, a, is_signed));
    case Op::And:
    case Op::BitAnd: return a & b;
    case Op::Or:
    case Op::BitOr: return a | b;
    case Op::BitXor: return a ^ b;
    case Op::Not:
    case Op::BitNot: return ~a;
    case Op::Popcount: return resize(count_ones(resize(a, type.bits, true)), type.bits, false);
    case Op::CountLeadingZeros: return count_zeros(resize(a, type.bits, true), true);
    case Op::CountTrailingZeros: return count_zeros(resize(a, type.bits, true), false);
    default: throw Unsupported{};
    }
  }

  z3::context& context_;
  int exact_bits_;
  z3::expr_vector constraints_;
  std::unordered_map<Expr, z3::expr> values_;
};

} // namespace

Encoding encode_bits(z3::context& context, const Problem& problem, int exact_bits) {
  return Encoder(context, exact_bits).encode(problem);
}

} // namespace sylvite::verifier
