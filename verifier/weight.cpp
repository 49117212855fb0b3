#include "verifier/weight.h"

#include "ir/core/text.h"
#include "verifier/shrinking.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

namespace sylvite::verifier {
namespace {

using namespace ir;
using enum Descent::Kind;

constexpr int leaf_size = 1000;
constexpr int most_literal_bits = 65;
constexpr int operator_size = 100;
constexpr int unwanted_operator_size = 300;
constexpr int connective_size = 10;
/// One bit of a literal in a numerator outweighs a whole new term outside it.
constexpr int numerator_scale = 2048;

uint32_t bit_of(const Instance& rule, Expr wildcard) {
  return 1U << (std::ranges::find(rule.wildcards, wildcard.symbol()) - rule.wildcards.begin());
}

bool folds(Expr e) {
  const Category category = info(e.op()).category;
  return category == Category::Primitive || category == Category::Derived || e.is(Op::Broadcast);
}

/// Empty if it depends on more than the choice.
std::optional<bool> truth(Expr guard, const Choice& choice) {
  if (guard.is(Op::Not)) {
    const std::optional<bool> operand = truth(guard[0], choice);
    return operand ? std::optional(!*operand) : std::nullopt;
  }
  if (guard.is(Op::And) || guard.is(Op::Or)) {
    const std::optional<bool> a = truth(guard[0], choice);
    const std::optional<bool> b = truth(guard[1], choice);
    const bool decisive = guard.is(Op::Or);
    if (a == decisive || b == decisive) return decisive;
    return a && b ? a : std::nullopt;
  }
  if (!guard.is(Op::Query)) return std::nullopt;
  if (guard.query() == Query::IsLiteral) return choice.is_literal(guard[0]);
  return guard.query() == Query::Varies ? std::optional(choice.varies(guard[0])) : std::nullopt;
}

/// `broadcast(x, n)` matches a vector literal.
bool would_be_folded(Expr pattern, const Choice& choice) {
  if (pattern.operands().empty()) return false;
  if (choice.is_literal(pattern) && !pattern.is(Op::Broadcast)) return true;
  return std::ranges::any_of(pattern.operands(),
                             [&](Expr e) { return would_be_folded(e, choice); });
}

class Scales {
public:
  Scales(const Choice& choice, View view) : choice_(choice), view_(view) {}

  Weight weigh(Expr e) && {
    if (view_ == View::Condition) {
      add_condition(e);
    } else {
      add(e, 1, 0);
    }
    return std::move(weight_);
  }

private:
  void add(Expr e, double scale, int literal_ancestors) {
    if (view_ == View::Vectors && !e.type().is_vector() && !reduced_op(e.op())) {
      for (const Expr operand : e.operands()) add(operand, scale, literal_ancestors);
    } else if (choice_.is_literal(e) || e.is(Op::Variable)) {
      Weight::Part& part = (choice_.is_literal(e) ? weight_.literals : weight_.wildcards)[e.id()];
      part = {e, part.count + 1, part.scale + scale, part.literal_ancestors + literal_ancestors};
    } else if (view_ == View::Vectors && (e.is(Op::Broadcast) || e.is(Op::Ramp))) {
      ++weight_.leaves;
      weight_.size += scale * (leaf_size + static_cast<int>(e.operands().size()) * operator_size);
    } else {
      add_operator(e, scale, literal_ancestors);
    }
  }

  void add_operator(Expr e, double scale, int literal_ancestors) {
    const bool divides = e.is(Op::Div) || e.is(Op::Mod);
    const bool subtracts_coordinates = e.is(Op::Sub) && e.type().is_exact();
    const bool is_unwanted =
        e.is(Op::Ne) || e.is(Op::Le) || (e.is(Op::Sub) && !subtracts_coordinates);
    const bool is_additive = e.is(Op::Add) || e.is(Op::Sub) || e.is(Op::Min) || e.is(Op::Max) ||
                             e.is(Op::And) || e.is(Op::Or);
    weight_.leaves += view_ != View::Vectors && !folds(e) ? 1 : 0;
    weight_.products += divides || e.is(Op::Mul) ? 1 : 0;
    weight_.subtractions += subtracts_coordinates ? 1 : 0;
    if (!is_additive && !divides) scale *= 2;
    // These weigh only by doubling, so that they can move inwards and be copied on the way.
    const bool converts = e.is(Op::Cast) || e.is(Op::Data) || reduced_op(e.op());
    if (!converts) weight_.size += scale * (is_unwanted ? unwanted_operator_size : operator_size);
    const auto is_literal = [&](Expr operand) { return choice_.is_literal(operand); };
    literal_ancestors += std::ranges::any_of(e.operands(), is_literal) ? 1 : 0;
    for (size_t i = 0; i < e.operands().size(); ++i) {
      add(e[i], divides && i == 0 ? scale * numerator_scale : scale, literal_ancestors);
    }
  }

  /// It weighs no more than the same condition does as a whole.
  void add_condition(Expr e) {
    if (!choice_.varies(e)) return;
    if (e.is(Op::Not) || e.is(Op::And) || e.is(Op::Or) || e.is(Op::Likely)) {
      weight_.size += connective_size;
      for (const Expr operand : e.operands()) add_condition(operand);
    } else if (info(e.op()).typing == Typing::Comparison) {
      weight_.size += e.is(Op::Le) ? 0 : e.is(Op::Lt) ? 1 : 2;
      // Enough to pay for the subtraction that brings both to one side.
      if (choice_.varies(e[0]) && choice_.varies(e[1]))
        weight_.size += operator_size + connective_size;
      for (const Expr side : e.operands()) {
        if (choice_.varies(side)) add(side, 1, 0);
      }
    } else {
      add(e, 1, 0);
    }
  }

  const Choice& choice_;
  View view_;
  Weight weight_;
};

/// What each part has before, less what it has after.
std::vector<Weight::Part> difference(const std::map<uint32_t, Weight::Part>& before,
                                     const std::map<uint32_t, Weight::Part>& after) {
  std::map<uint32_t, Weight::Part> parts = before;
  for (const auto& [id, part] : after) {
    const Weight::Part old = parts[id];
    parts[id] = {part.e, old.count - part.count, old.scale - part.scale,
                 old.literal_ancestors - part.literal_ancestors};
  }
  std::vector<Weight::Part> changes;
  changes.reserve(parts.size());
  for (const auto& [id, part] : parts) changes.push_back(part);
  return changes;
}

/// A literal weighs by the bits of its magnitude, so that its sign is free to change.
int bits_of(Expr literal, int if_unknown) {
  if (!literal.type().is_integer()) return 0;
  if (!literal.is(Op::Literal)) return if_unknown;
  const Integer magnitude = std::max(literal.integer(), -literal.integer());
  return magnitude >> 64 != 0 ? most_literal_bits
                              : std::bit_width(static_cast<uint64_t>(magnitude));
}

/// How much lighter the prover shows the new literals to be than `bits_of` takes them for.
double proved_savings(std::vector<Weight::Part> literals, const Instance& rule) {
  double savings = 0;
  for (const Weight::Part& fresh : literals) {
    for (Weight::Part& old : literals) {
      if (fresh.scale >= 0 || old.scale < -fresh.scale) continue;
      const Shrinking shrinking = prove_shrinking(rule, old.e, fresh.e);
      if (shrinking == Shrinking::Unknown) continue;
      const int halves = shrinking == Shrinking::Halves ? 1 : 0;
      savings -= fresh.scale * (bits_of(fresh.e, most_literal_bits) - bits_of(old.e, 0) + halves);
      old.scale += fresh.scale;
      break;
    }
  }
  return savings;
}

Descent compare_arrangements(const Weight& before, const Weight& after) {
  if (before.subtractions > after.subtractions) return {Rearranges};
  if (before.subtractions < after.subtractions) return {Grows, "the number of subtractions grows"};
  bool rises = false;
  for (const Weight::Part& change : difference(before.wildcards, after.wildcards)) {
    if (change.literal_ancestors > 0) return {Grows, "a literal moves away from the root (Q)"};
    rises = rises || change.literal_ancestors < 0;
  }
  return rises ? Descent{Rearranges} : Descent{Level, "no measure falls"};
}

Descent compare_sizes(const Weight& before, const Weight& after, const Instance& rule) {
  double saved = before.size - after.size;
  for (const Weight::Part& change : difference(before.wildcards, after.wildcards)) {
    if (change.scale < 0) {
      return {Grows,
              fmt::format("the weight (W) grows, since `{}` moves deeper", summary(change.e))};
    }
    saved += change.scale * leaf_size;
  }
  const std::vector<Weight::Part> literals = difference(before.literals, after.literals);
  double at_stake = 0;
  for (const Weight::Part& change : literals) {
    const int bits = bits_of(change.e, change.scale > 0 ? 0 : most_literal_bits);
    saved += change.scale * (leaf_size + bits);
    at_stake += std::max(0.0, -change.scale) * (bits + 1);
  }
  if (saved <= 0 && saved + at_stake >= 0) saved += proved_savings(literals, rule);
  if (saved < 0) return {Grows, "the weight (W) may grow"};
  return saved > 0 ? Descent{Falls} : compare_arrangements(before, after);
}

} // namespace

bool Choice::is_literal(Expr e) const {
  if (e.is(Op::Variable)) {
    return e.symbol()->role == Symbol::Role::Constant || (literals & bit_of(*rule, e)) != 0;
  }
  if (e.is(Op::Literal) || e.is(Op::Query)) return true;
  return folds(e) && std::ranges::all_of(e.operands(), [&](Expr x) { return is_literal(x); });
}

bool Choice::varies(Expr e) const {
  if (e.is(Op::Variable)) return (varying & bit_of(*rule, e)) != 0;
  return !e.is(Op::Query) && std::ranges::any_of(e.operands(), [&](Expr x) { return varies(x); });
}

bool Choice::is_possible() const {
  return (!rule->guard || truth(rule->guard, *this) != false) && !is_literal(rule->pattern) &&
         !would_be_folded(rule->pattern, *this);
}

Weight weigh(Expr e, const Choice& choice, View view) {
  return Scales(choice, view).weigh(e);
}

Descent compare(const Weight& before, const Weight& after, const Instance& rule) {
  int dropped = 0;
  for (const Weight::Part& change : difference(before.wildcards, after.wildcards)) {
    if (change.count < 0) {
      return {Grows, fmt::format("the number of variables (V) grows, since `{}` occurs more often",
                                 summary(change.e))};
    }
    dropped += change.count;
  }
  if (dropped + before.leaves > after.leaves) return {Falls};
  if (before.leaves < after.leaves) return {Grows, "the number of variables (V) grows"};
  if (before.products > after.products) return {Falls};
  if (before.products < after.products) {
    return {Grows, "the number of products and quotients (M) grows"};
  }
  return compare_sizes(before, after, rule);
}

} // namespace sylvite::verifier
