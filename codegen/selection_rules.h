// The functions that `rulegen emit` writes from the lift and select rules, and what they are given.
#pragma once

#include "codegen/shuffles.h"
#include "ir/algebra/rule_context.h"

#include <span>
#include <string_view>

namespace sylvite::ir {

/// An `instruction` of the select rules.
struct InstructionInfo {
  std::string_view name;
  /// The first instruction whose meaning differs from this one's in nothing but its width.
  std::string_view family;
  int lanes; ///< Of its result.
  std::string_view intrinsic;
  std::string_view features; ///< An architecture and its features, as in "x86-avx2".
};

class SelectContext : public RuleContext {
public:
  using RuleContext::RuleContext;
  /// Whether the target has an instruction of this one's family that suits so many lanes.
  virtual bool offers(std::string_view name, int lanes) const = 0;
  /// Applies instructions of the family to operands that are scaled to the result.
  virtual Expr call(std::string_view name, Type type, std::initializer_list<Expr> operands) = 0;
  /// Shuffles each slice of the operands alike. Null if they are not made of whole slices.
  virtual Expr shuffle(Type type, std::initializer_list<Expr> operands,
                       std::initializer_list<int> lanes) = 0;

  /// What the operand of a `shuffle` in a pattern stands for, or null if `e` does not match it.
  Expr unshuffle(Expr e, std::initializer_list<int> lanes) {
    return codegen::unshuffle(builder().arena(), e, lanes);
  }
};

/// Each applies the first rule that matches at the root of `e`, or gives null.
namespace generated {

Expr lift(RuleContext& m, Expr e);
Expr select(SelectContext& m, Expr e);

std::span<const RuleInfo> lift_rules();
std::span<const RuleInfo> select_rules();
std::span<const InstructionInfo> instructions();

} // namespace generated
} // namespace sylvite::ir
