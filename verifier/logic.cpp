#include "verifier/logic.h"

#include "ir/core/definitions.h"
#include "ir/core/evaluate.h"

#include <algorithm>
#include <array>

namespace sylvite::verifier {

using namespace ir;

Expr Logic::build(Op op, Type type, std::span<const Expr> operands) {
  if (const Expr folded = fold_literals(op, type, operands)) return folded;
  if (const Expr folded = fold_logic(op, type, operands)) return folded;
  return arena_.intern(op, type, operands);
}

Expr Logic::make(Op op, std::initializer_list<Expr> operands) {
  const std::span<const Expr> all{operands.begin(), operands.size()};
  return build(op, result_type(op, all), all);
}

Expr Logic::fresh(std::string name, Type type, Symbol::Role role) {
  return arena_.variable(arena_.declare(Symbol{std::move(name), type, role}));
}

Expr Logic::convert(Type type, Expr e) {
  const Type cast = type.with_lanes(e.type().lanes);
  if (cast != e.type()) e = build(Op::Cast, cast, std::array{e});
  return e.type() == type ? e : arena_.make(Op::Broadcast, type, {e});
}

/// Reals are left alone, since the evaluator would round them.
Expr Logic::fold_literals(Op op, Type type, std::span<const Expr> operands) {
  const auto is_literal = [](Expr e) { return e.is(Op::Literal) && !e.type().is_vector(); };
  if (info(op).category != Category::Primitive || is_real(type) || type.is_vector() ||
      !std::ranges::all_of(operands, is_literal)) {
    return {};
  }
  std::array<Scalar, 3> values;
  std::ranges::transform(operands, values.begin(), Scalar::of_literal);
  const std::optional<Scalar> value = apply(op, type, {values.data(), operands.size()});
  if (!value) return {};
  return type.is_floating() ? arena_.float_literal(type, value->floating)
                            : arena_.literal(type, value->integer);
}

Expr Logic::fold_logic(Op op, Type type, std::span<const Expr> operands) {
  const Expr a = operands.front();
  const Expr b = operands.back();
  switch (op) {
  case Op::And: return a.is_false() || b.is_true() ? a : b.is_false() || a.is_true() ? b : Expr{};
  case Op::Or: return a.is_true() || b.is_false() ? a : b.is_true() || a.is_false() ? b : Expr{};
  case Op::Eq: return a == b && !is_ieee(a.type()) ? arena_.literal(type, true) : Expr{};
  case Op::Select: return a.is_true() ? operands[1] : a.is_false() || operands[1] == b ? b : Expr{};
  default: return {};
  }
}

Expr Logic::own_precondition(Expr e) {
  const auto between = [&](Expr low, Expr x, Expr high) { return both(le(low, x), le(x, high)); };
  if (is_shift(e) && !e.type().is_exact()) {
    const int most = e.type().bits - 1;
    return between(like(e[1], e[1].type().is_signed_integer() ? -most : 0), e[1], like(e[1], most));
  }
  if (e.is(Op::Data) && e.type().is_integer()) {
    return between(like(e[0], e.type().min()), e[0], like(e[0], e.type().max()));
  }
  if (e.is(Op::PromiseClamped)) return between(e[1], e[0], e[2]);
  if (info(e.op()).category == Category::Derived) return specified(definition_of(arena_, e));
  return truth(true);
}

Expr Logic::specified(Expr e) {
  if (e.id() < specified_.size() && specified_[e.id()]) return specified_[e.id()];
  Expr condition = own_precondition(e);
  if (e.is(Op::Select)) {
    condition = both(specified(e[0]), select(e[0], specified(e[1]), specified(e[2])));
  } else {
    for (const Expr operand : e.operands()) condition = both(specified(operand), condition);
  }
  specified_.resize(arena_.node_count());
  return specified_[e.id()] = condition;
}

std::vector<Expr> conjuncts_of(Expr condition) {
  std::vector<Expr> conjuncts;
  std::vector<Expr> seen;
  for (std::vector<Expr> pending{condition}; !pending.empty();) {
    const Expr e = pending.back();
    pending.pop_back();
    if (e.is_true() || std::ranges::count(seen, e) != 0) continue;
    seen.push_back(e);
    if (e.is(Op::And)) {
      pending.insert(pending.end(), {e[1], e[0]});
    } else {
      conjuncts.push_back(e);
    }
  }
  return conjuncts;
}

} // namespace sylvite::verifier
