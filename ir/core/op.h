// The operators of the IR, and the one table that describes them.
#pragma once

#include "ir/core/type.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace sylvite::ir {

/// Operands have one type and so has the result, unless a comment says otherwise.
enum class Op : uint8_t {
  // Leaves.
  Literal,  ///< A constant. With a vector type, the same constant in every lane.
  Variable, ///< The value of a Symbol.
  String,   ///< The address of constant text.

  // Primitive operators: evaluate.h states their meaning.
  Add,
  Sub,
  Mul,
  Div, ///< Euclidean on integers, and 0 for a zero divisor.
  Mod, ///< Likewise. On floats, `x - y*floor(x/y)`.
  Neg, ///< Floats only: the negation of an integer is `0 - x`.
  Min, ///< `select(x < y, x, y)`, so it does not commute on IEEE floats.
  Max, ///< `select(y < x, x, y)`.
  Eq,
  Ne,
  Lt, ///< `x > y` is written `y < x`.
  Le,
  And,
  Or,
  Not,
  BitAnd,
  BitOr,
  BitXor,
  BitNot,
  Shl, ///< The amount has the value's width, and either sign.
  Shr,
  Select,      ///< May evaluate both arms. The condition has as many lanes as they do.
  Cast,        ///< Integers wrap. A float is truncated and saturates; NaN gives 0.
  Reinterpret, ///< The same bits. Lane counts may differ if the total width is the same.
  Data,        ///< A coordinate as the Int of its width, which it is assumed to fit.
  Popcount,
  CountLeadingZeros,
  CountTrailingZeros,
  Sqrt,
  Floor,
  Ceil,
  Round, ///< To the nearest, and ties to even.
  Trunc,
  Fma,

  // Derived operators: definitions.h states each in terms of those above.
  Abs,  ///< Unsigned for a wrapping operand.
  Absd, ///< Likewise.
  WideningAdd,
  WideningSub, ///< The result is signed.
  WideningMul, ///< The operands may differ in sign, and then the result is signed.
  SaturatingAdd,
  SaturatingSub,
  SaturatingCast,
  HalvingAdd,
  HalvingSub,
  RoundingHalvingAdd,
  RoundingShiftRight,
  MulShiftRight,
  RoundingMulShiftRight,
  Likely,         ///< Its operand, marked as the steady-state side for loop partitioning.
  PromiseClamped, ///< (value, min, max): the value, which the user says is in that range.

  // Vectors. The type gives the lane count of the result.
  Broadcast, ///< Of a scalar.
  Ramp,      ///< (base, stride), both scalar.
  Shuffle,   ///< Chosen lanes of the concatenated operands, which may differ in lane count.
  ReduceAdd, ///< Each lane of the result combines a group of adjacent lanes.
  ReduceMul,
  ReduceMin,
  ReduceMax,
  ReduceAnd,
  ReduceOr,

  // Memory and effects. These happen when the statement that holds them runs.
  Load,       ///< An operand for each dimension of the buffer; after flattening, one index.
  MaskedLoad, ///< (index, mask): lanes whose mask is false are not read and give 0.
  Address,    ///< (index): the handle of a byte of a buffer.
  If,         ///< Select with a scalar condition, which evaluates only the chosen arm.
  Call,       ///< Of a Callee. The operands have any types.
  Print,      ///< (value, parts...): prints the parts and gives the value.
  Fail,       ///< (parts...): ends the pipeline with that message. It has any type.

  Query, ///< Only in rules: something that the compiler works out while it matches.
};

inline constexpr int op_count = static_cast<int>(Op::Query) + 1;

enum class Query : uint8_t {
  Fold,      ///< `fold(e)`: `e` in unbounded arithmetic, as a literal of the context's type.
  Lower,     ///< `lower(x)`: no more than any lane of `x`. It may be unknown.
  Upper,     ///< `upper(x)`: no less than any lane of `x`. It may be unknown.
  Modulus,   ///< `modulus(x)`: at least 0, and `x` is `remainder(x)` plus a multiple of it.
  Remainder, ///< `remainder(x)`
  Gcd,       ///< `gcd(a, b)`
  Lanes,     ///< `lanes(x)`
  TypeMin,   ///< `type_min(x)`: the least value of the type of `x`.
  TypeMax,   ///< `type_max(x)`
  IsLiteral, ///< `is_literal(x)`
  Varies,    ///< `varies(x)`: `x` uses the variable being solved for or asked about.
  Rising,    ///< `rising(x)`: `x` never falls as that variable grows.
  Falling,   ///< `falling(x)`
  Known,     ///< `known(x <= y)`: true only if the `inequalities` rules show that it holds.
};

enum class Category : uint8_t { Leaf, Primitive, Derived, Vector, Effect, Rule };

/// How the type of a result follows from the types of the operands.
enum class Typing : uint8_t {
  Same,       ///< That of the first operand.
  Comparison, ///< Bool, with the operands' lanes.
  Choice,     ///< That of the arms, which follow a condition.
  Magnitude,  ///< Unsigned if the operand wraps, and otherwise the same.
  Widening,   ///< Twice the bits.
  Given,      ///< Stated by whoever makes the node.
};

struct OpInfo {
  Op op;
  std::string_view name;  ///< Its spelling as a function.
  std::string_view token; ///< Its infix or prefix spelling, if it has one.
  int precedence;         ///< Of the token, as in C. A higher one binds tighter.
  int arity;              ///< Or `variadic`.
  Category category;
  Typing typing;
  bool commutative; ///< On every type for which rules/ proves that law.

  static constexpr int variadic = -1;
};

const OpInfo& info(Op op);
std::span<const OpInfo> all_ops();

/// The operator that a reduction applies between lanes: Add for ReduceAdd. Empty for any other.
std::optional<Op> reduced_op(Op reduction);
/// The inverse of `reduced_op`.
std::optional<Op> reduction_of(Op op);

} // namespace sylvite::ir
