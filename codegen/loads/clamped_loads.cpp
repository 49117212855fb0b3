#include "codegen/loads/clamped_loads.h"

#include "codegen/loads/rewrites.h"
#include "ir/algebra/choices.h"
#include "ir/core/traverse.h"

namespace sylvite::codegen {
namespace {

using ir::Expr;
using ir::Op;

/// A vector of indices as it is when a scalar condition holds.
struct Guess {
  Expr value;
  Expr condition;
};

class Speculator {
public:
  explicit Speculator(ir::Builder& builder) : builder_(builder) {}

  Expr rewrite(Expr e) {
    if (!e.has(ir::ReadsMemory)) return e;
    return rewritten_.of(builder_.arena(), e, [&] {
      const Expr plain = map_operands(builder_.arena(), e, [&](Expr x) { return rewrite(x); });
      return plain.is(Op::Load) && plain.type().is_vector() ? speculate(plain) : plain;
    });
  }

private:
  Expr speculate(Expr load) {
    if (load[0].is(Op::Ramp)) return load;
    const auto [index, condition] = unclamped(load[0]);
    if (!index.is(Op::Ramp) || condition.is(Op::Literal)) return load;
    ir::Arena& arena = builder_.arena();
    return arena.make(Op::If, {condition, arena.with_operands(load, {&index, 1}), load});
  }

  Guess unclamped(Expr e) {
    const bool is_clamp = e.is(Op::Min) || e.is(Op::Max);
    if (!is_clamp && !e.is(Op::Add) && !e.is(Op::Sub) && !e.is(Op::Mul)) {
      return {e, builder_.boolean(true)};
    }
    if (const Guess* known = guesses_.find(e)) return *known;
    const Guess a = unclamped(e[0]);
    const Guess b = unclamped(e[1]);
    Guess guess = is_clamp
                      ? ramp_side(e.op(), a.value, b.value)
                      : Guess{builder_.make(e.op(), {a.value, b.value}), builder_.boolean(true)};
    guess.condition = builder_.both(guess.condition, builder_.both(a.condition, b.condition));
    guesses_.set(e, guess);
    return guess;
  }

  /// Takes a minimum or a maximum to choose its ramp in every lane.
  Guess ramp_side(Op op, Expr ramp, Expr limit) const {
    if (!ramp.is(Op::Ramp)) std::swap(ramp, limit);
    const Expr chosen = ir::takes(builder_, op, ramp, limit);
    return {ramp, builder_.make(Op::ReduceAnd, ir::types::boolean, {chosen})};
  }

  ir::Builder& builder_;
  Rewrites rewritten_;
  ir::ExprMap<Guess> guesses_;
};

} // namespace

void speculate_clamped_loads(ir::Builder& builder, ir::Block& body) {
  Speculator speculator(builder);
  for_each_stmt(body, [&](ir::Stmt& stmt) {
    auto* const store = stmt.as<ir::Store>();
    if (store != nullptr && !store->atomic) store->value = speculator.rewrite(store->value);
  });
}

} // namespace sylvite::codegen
