#include "ir/core/op.h"

#include <array>
#include <utility>

namespace sylvite::ir {
namespace {

using enum Category;
using enum Typing;

constexpr bool commutes = true;
constexpr int variadic = OpInfo::variadic;

constexpr OpInfo infix(Op op, std::string_view name, std::string_view token, int precedence,
                       Typing typing = Same, bool commutative = false) {
  return {op, name, token, precedence, 2, Primitive, typing, commutative};
}

constexpr OpInfo prefix(Op op, std::string_view name, std::string_view token) {
  return {op, name, token, 11, 1, Primitive, Same, false};
}

constexpr OpInfo function(Op op, std::string_view name, int arity, Category category,
                          Typing typing = Same, bool commutative = false) {
  return {op, name, {}, 0, arity, category, typing, commutative};
}

constexpr std::array<OpInfo, op_count> table{
    function(Op::Literal, "literal", 0, Leaf, Given),
    function(Op::Variable, "variable", 0, Leaf, Given),
    function(Op::String, "string", 0, Leaf, Given),
    infix(Op::Add, "add", "+", 9, Same, commutes),
    infix(Op::Sub, "sub", "-", 9),
    infix(Op::Mul, "mul", "*", 10, Same, commutes),
    infix(Op::Div, "div", "/", 10),
    infix(Op::Mod, "mod", "%", 10),
    prefix(Op::Neg, "neg", "-"),
    function(Op::Min, "min", 2, Primitive, Same, commutes),
    function(Op::Max, "max", 2, Primitive, Same, commutes),
    infix(Op::Eq, "eq", "==", 6, Comparison, commutes),
    infix(Op::Ne, "ne", "!=", 6, Comparison, commutes),
    infix(Op::Lt, "lt", "<", 7, Comparison),
    infix(Op::Le, "le", "<=", 7, Comparison),
    infix(Op::And, "and", "&&", 2, Same, commutes),
    infix(Op::Or, "or", "||", 1, Same, commutes),
    prefix(Op::Not, "not", "!"),
    infix(Op::BitAnd, "bit_and", "&", 5, Same, commutes),
    infix(Op::BitOr, "bit_or", "|", 3, Same, commutes),
    infix(Op::BitXor, "bit_xor", "^", 4, Same, commutes),
    prefix(Op::BitNot, "bit_not", "~"),
    infix(Op::Shl, "shl", "<<", 8),
    infix(Op::Shr, "shr", ">>", 8),
    function(Op::Select, "select", 3, Primitive, Choice),
    function(Op::Cast, "cast", 1, Primitive, Given),
    function(Op::Reinterpret, "reinterpret", 1, Primitive, Given),
    function(Op::Data, "data", 1, Primitive, Given),
    function(Op::Popcount, "popcount", 1, Primitive),
    function(Op::CountLeadingZeros, "count_leading_zeros", 1, Primitive),
    function(Op::CountTrailingZeros, "count_trailing_zeros", 1, Primitive),
    function(Op::Sqrt, "sqrt", 1, Primitive),
    function(Op::Floor, "floor", 1, Primitive),
    function(Op::Ceil, "ceil", 1, Primitive),
    function(Op::Round, "round", 1, Primitive),
    function(Op::Trunc, "trunc", 1, Primitive),
    function(Op::Fma, "fma", 3, Primitive),
    function(Op::Abs, "abs", 1, Derived, Magnitude),
    function(Op::Absd, "absd", 2, Derived, Magnitude, commutes),
    function(Op::WideningAdd, "widening_add", 2, Derived, Widening, commutes),
    function(Op::WideningSub, "widening_sub", 2, Derived, Widening),
    function(Op::WideningMul, "widening_mul", 2, Derived, Widening, commutes),
    function(Op::SaturatingAdd, "saturating_add", 2, Derived, Same, commutes),
    function(Op::SaturatingSub, "saturating_sub", 2, Derived),
    function(Op::SaturatingCast, "saturating_cast", 1, Derived, Given),
    function(Op::HalvingAdd, "halving_add", 2, Derived, Same, commutes),
    function(Op::HalvingSub, "halving_sub", 2, Derived),
    function(Op::RoundingHalvingAdd, "rounding_halving_add", 2, Derived, Same, commutes),
    function(Op::RoundingShiftRight, "rounding_shift_right", 2, Derived),
    function(Op::MulShiftRight, "mul_shift_right", 3, Derived),
    function(Op::RoundingMulShiftRight, "rounding_mul_shift_right", 3, Derived),
    function(Op::Likely, "likely", 1, Derived),
    function(Op::PromiseClamped, "promise_clamped", 3, Derived),
    function(Op::Broadcast, "broadcast", 1, Vector, Given),
    function(Op::Ramp, "ramp", 2, Vector, Given),
    function(Op::Shuffle, "shuffle", variadic, Vector, Given),
    function(Op::ReduceAdd, "reduce_add", 1, Vector, Given),
    function(Op::ReduceMul, "reduce_mul", 1, Vector, Given),
    function(Op::ReduceMin, "reduce_min", 1, Vector, Given),
    function(Op::ReduceMax, "reduce_max", 1, Vector, Given),
    function(Op::ReduceAnd, "reduce_and", 1, Vector, Given),
    function(Op::ReduceOr, "reduce_or", 1, Vector, Given),
    function(Op::Load, "load", variadic, Effect, Given),
    function(Op::MaskedLoad, "masked_load", 2, Effect, Given),
    function(Op::Address, "address", 1, Effect, Given),
    function(Op::If, "if_then_else", 3, Effect, Choice),
    function(Op::Call, "call", variadic, Effect, Given),
    function(Op::Print, "print", variadic, Effect),
    function(Op::Fail, "fail", variadic, Effect, Given),
    function(Op::Query, "query", variadic, Rule, Given),
};

constexpr bool is_in_enum_order() {
  for (int i = 0; i < op_count; ++i) {
    if (table[i].op != static_cast<Op>(i)) return false;
  }
  return true;
}
static_assert(is_in_enum_order());

constexpr std::array<std::pair<Op, Op>, 6> reductions{{
    {Op::ReduceAdd, Op::Add},
    {Op::ReduceMul, Op::Mul},
    {Op::ReduceMin, Op::Min},
    {Op::ReduceMax, Op::Max},
    {Op::ReduceAnd, Op::And},
    {Op::ReduceOr, Op::Or},
}};

} // namespace

const OpInfo& info(Op op) {
  return table[static_cast<int>(op)];
}

std::span<const OpInfo> all_ops() {
  return table;
}

std::optional<Op> reduced_op(Op reduction) {
  for (auto [whole, step] : reductions) {
    if (whole == reduction) return step;
  }
  return std::nullopt;
}

std::optional<Op> reduction_of(Op op) {
  for (auto [whole, step] : reductions) {
    if (step == op) return whole;
  }
  return std::nullopt;
}

} // namespace sylvite::ir
