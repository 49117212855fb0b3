#include "gap.h"

#include "ir/algebra/builder.h"
#include "ir/core/text.h"
#include "ir/core/traverse.h"
#include "verifier/prover.h"

#include <algorithm>

namespace sylvite::tool {
namespace {

using namespace ir;

/// The distinct nodes, parents first.
std::vector<Expr> parts_of(Expr e) {
  std::vector<Expr> parts;
  walk(e, [&](Expr part) {
    parts.push_back(part);
    return true;
  });
  return parts;
}

/// Shrinking lowers this, so it ends.
std::pair<uint32_t, Integer> complexity(Expr e) {
  Integer magnitudes = 0;
  for (const Expr part : parts_of(e)) {
    if (part.is(Op::Literal) && part.type().is_integer())
      magnitudes += std::max(part.integer(), -part.integer());
  }
  return {e.size(), magnitudes};
}

class Miner {
public:
  explicit Miner(Arena& arena) : arena_(arena), builder_(arena) {}

  std::optional<std::string> mine(Expr e) {
    Expr core = builder_.simplify(e);
    if (!is_gap(core, verifier::Effort::Full)) return std::nullopt;
    while (const Expr smaller = shrink(core)) core = smaller;
    return to_string(with_standard_names(core)) + "  =>  " + to_string(*value_at_zero(core));
  }

private:
  static std::optional<Scalar> value_at_zero(Expr e) {
    const std::optional<Value> value =
        evaluate(e, [](Expr variable, std::span<const Value>) { return Value{{variable.type()}}; });
    return value ? std::optional(value->front()) : std::nullopt;
  }

  /// Whether a simplified expression is proved to be constant, and yet is no literal.
  bool is_gap(Expr e, verifier::Effort effort) {
    const auto is_plain = [](Expr part) {
      return !part.type().is_vector() && !part.type().is_handle() &&
             info(part.op()).category <= Category::Derived;
    };
    if (e.is(Op::Literal) || !std::ranges::all_of(parts_of(e), is_plain)) return false;
    const std::optional<Scalar> value = value_at_zero(e);
    if (!value) return false;
    const Expr literal = e.type().is_floating() ? arena_.float_literal(e.type(), value->floating)
                                                : arena_.literal(e.type(), value->integer);
    return prover_.prove({{}, arena_.make(Op::Eq, {e, literal})}, effort).soundness ==
           verifier::Soundness::Proved;
  }

  Expr replace(Expr e, ExprMap<Expr>& changes) {
    if (const Expr* known = changes.find(e)) return *known;
    const Expr result = map_operands(arena_, e, [&](Expr part) { return replace(part, changes); });
    changes.set(e, result);
    return result;
  }

  Expr variable(const std::string& name, Type type) {
    return arena_.variable(arena_.declare(Symbol{name, type}));
  }

  /// What might stand for a part: anything at all, one of its operands, or a simpler number.
  std::vector<Expr> substitutes_for(Expr part) {
    const Type type = part.type();
    std::vector<Expr> substitutes;
    if (!part.operands().empty()) substitutes.push_back(variable("part", type));
    for (const Expr operand : part.operands()) {
      if (operand.type() == type) substitutes.push_back(operand);
    }
    substitutes.push_back(arena_.literal(type, 0));
    if (part.is(Op::Literal) && type.is_integer())
      substitutes.push_back(arena_.literal(type, part.integer() / 2));
    return substitutes;
  }

  /// A smaller gap, or null.
  Expr shrink(Expr e) {
    const auto is_smaller_gap = [&](Expr other) {
      return complexity(other) < complexity(e) && is_gap(other, verifier::Effort::Quick);
    };
    const std::vector<Expr> parts = parts_of(e);
    if (const auto inner = std::ranges::find_if(parts, is_smaller_gap); inner != parts.end())
      return *inner;
    for (const Expr part : parts) {
      for (const Expr substitute : substitutes_for(part)) {
        ExprMap<Expr> changes;
        changes.set(part, substitute);
        const Expr candidate = builder_.simplify(replace(e, changes));
        if (is_smaller_gap(candidate)) return candidate;
      }
    }
    return {};
  }

  Expr with_standard_names(Expr e) {
    constexpr std::string_view letters = "xyzwvu";
    ExprMap<Expr> changes;
    size_t count = 0;
    for (const Expr part : parts_of(e)) {
      if (!part.is(Op::Variable)) continue;
      const std::string name =
          count < letters.size() ? std::string{letters[count]} : "x" + std::to_string(count);
      changes.set(part, variable(name, part.type()));
      ++count;
    }
    return replace(e, changes);
  }

  Arena& arena_;
  Builder builder_;
  verifier::Prover prover_;
};

} // namespace

std::optional<std::string> find_gap(Arena& arena, Expr e) {
  return Miner(arena).mine(e);
}

} // namespace sylvite::tool
