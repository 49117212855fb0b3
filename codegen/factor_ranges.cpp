#include "codegen/factor_ranges.h"

#include "ir/core/traverse.h"

#include <algorithm>
#include <unordered_map>

namespace sylvite::codegen {
namespace {

using ir::Expr;
using ir::Facts;
using ir::Op;

bool is_byte(ir::Type type) {
  return type.is_wrapping() && type.bits == 8;
}

Facts hull(const Facts& a, const Facts& b) {
  return {std::min(a.min, b.min), std::max(a.max, b.max)};
}

/// Lanes that are thrown away may load what was never stored. A range that leaves the sign open,
/// and has 0 in it, does not change how they are divided or shifted.
Facts least_range(ir::Type type) {
  return {type.is_signed_integer() ? -1 : 0, 0};
}

class ByteRanges {
public:
  explicit ByteRanges(const ir::Block& body) {
    for_each_stmt(body, [&](const ir::Stmt& stmt) {
      const auto* allocation = stmt.as<ir::Allocate>();
      if (allocation != nullptr && is_byte(allocation->buffer->type)) {
        stored_.try_emplace(allocation->buffer, least_range(allocation->buffer->type));
      }
      if (const auto* store = stmt.as<ir::Store>()) note(*store);
      for_each_expr(stmt,
                    [&](Expr root) { walk(root, visited_, [&](Expr e) { return note(e); }); });
    });
  }

  const std::vector<Expr>& factors() const { return factors_; }

  Facts of(Expr e) const {
    if (e.is(Op::Load) && stored_.contains(e.symbol())) return stored_.at(e.symbol());
    if (!e.is(Op::Shuffle)) return e.facts();
    Facts all = of(e[0]);
    for (const Expr part : e.operands().subspan(1)) all = hull(all, of(part));
    return all;
  }

private:
  void note(const ir::Store& store) {
    const auto range = stored_.find(store.buffer);
    if (range == stored_.end()) return;
    const Expr value = store.value;
    const bool is_reordered = value.is(Op::Shuffle) && value.operands().size() == 1;
    range->second = hull(range->second, (is_reordered ? value[0] : value).facts());
  }

  bool note(Expr e) {
    // Whoever is given the address may write there.
    if (e.is(Op::Variable) || e.is(Op::Address)) stored_.erase(e.symbol());
    if ((e.is(Op::Mul) || e.is(Op::WideningMul)) && e.type().is_vector()) {
      for (Expr factor : e.operands()) {
        while (factor.is(Op::Cast) && !is_byte(factor.type())) factor = factor[0];
        if (is_byte(factor.type())) factors_.push_back(factor);
      }
    }
    return true;
  }

  std::unordered_map<const ir::Symbol*, Facts> stored_;
  std::vector<Expr> factors_;
  ir::Visited visited_;
};

} // namespace

void learn_factor_ranges(ir::Arena& arena, const ir::Block& body) {
  const ByteRanges ranges(body);
  for (const Expr factor : ranges.factors()) {
    const Facts range = ranges.of(factor);
    Facts facts = factor.facts();
    facts.min = std::max(facts.min, range.min);
    facts.max = std::min(facts.max, range.max);
    arena.learn(factor, facts);
  }
}

} // namespace sylvite::codegen
