// Remarks on stores: vectors that the back end takes apart, and dot products that it does not find.
//
// A lowered statement shows what was meant, and its selected form shows what became of that.
#include "codegen/access.h"
#include "codegen/explain/critics.h"
#include "codegen/selection.h"

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::codegen {
namespace {

using namespace ir::types;
using ir::Expr;
using ir::Op;
using lowering::Obstacle;

/// Loads of this size that are then transposed cost little more than dense ones.
constexpr int whole_block = 16;

bool is_load(Expr e) {
  return e.is(Op::Load) || e.is(Op::MaskedLoad);
}

bool is_dense(Expr index) {
  return index.is(Op::Ramp) && (index[1].is_integer(1) || index[1].is_integer(-1));
}

bool is_gather(Expr e) {
  if (!is_load(e) || !e.type().is_vector() || is_dense(e[0])) return false;
  if (e.is(Op::MaskedLoad)) return true;
  if (!e[0].is(Op::Ramp)) return !e[0].is(Op::Broadcast) && !e[0].is(Op::Literal);
  return !e[0][1].is(Op::Literal) ||
         !is_shuffled_stride(static_cast<int64_t>(e[0][1].integer()), e.type());
}

/// A clamped load that is dense whenever no clamp bites.
bool is_speculated(Expr e) {
  return e.is(Op::If) && e[1].is(Op::Load) && e[2].is(Op::Load) && e[1].symbol() == e[2].symbol();
}

/// The first node of a statement that passes a test, or null.
Expr find_node(const ir::Stmt& stmt, const auto& test) {
  Expr found;
  walk_nodes(stmt, [&](Expr e) {
    if (!found && test(e)) found = e;
    return !found && !is_speculated(e);
  });
  return found;
}

/// An instruction that sums groups of lanes of two vectors.
bool is_dot_instruction(Expr e) {
  const auto is_longer = [&](Expr operand) { return operand.type().lanes > e.type().lanes; };
  return is_instruction(e) && std::ranges::count_if(e.operands(), is_longer) == 2;
}

Expr without_moves(Expr e) {
  return e.is(Op::Shuffle) || e.is(Op::Broadcast) ? without_moves(e[0]) : e;
}

/// The narrowest of the types that dot products take in which a loaded factor fits.
std::optional<ir::Type> narrow_type_of(Expr factor) {
  Expr e = without_moves(factor);
  while (e.is(Op::Cast) && e.type().is_floating()) e = without_moves(e[0]);
  if (!e.type().is_wrapping() || !e.has(ir::ReadsMemory)) return std::nullopt;
  for (const ir::Type type : {i8, u8, i16, u16}) {
    if (type.can_store(e.facts().min) && type.can_store(e.facts().max)) return type;
  }
  return std::nullopt;
}

/// A sum of products of narrow integers.
struct DotProduct {
  ir::Type sum;
  int group = 1; ///< How many products one vector adds to each lane of the sum.
  std::vector<ir::Type> factors;
  bool is_scaled = false; ///< It has other factors too.

  int factor_bits() const { return std::max(factors[0].bits, factors[1].bits); }

  void add_factors(Expr e) {
    constexpr uint32_t tallest = 32;
    const bool is_product = (e.is(Op::Mul) || e.is(Op::WideningMul)) && e.node().height < tallest;
    if (const auto type = narrow_type_of(e); type && !(is_product && factors.empty())) {
      factors.push_back(*type);
    } else if (is_product && factors.size() <= 2 && e.size() < tallest * tallest) {
      add_factors(e[0]);
      add_factors(e[1]);
    } else {
      is_scaled = true;
    }
  }
};

/// Looks among the terms that a store adds to the place that it writes.
std::optional<DotProduct> dot_product_in(const ir::Store& store, Expr value) {
  std::optional<DotProduct> found;
  bool accumulates = false;
  walk(value, [&](Expr e) {
    if (e.is(Op::Add)) return true;
    accumulates |= is_load(without_moves(e)) && without_moves(e).symbol() == store.buffer;
    Expr term = e.is(Op::ReduceAdd) ? e[0] : e;
    DotProduct dot{e.type().element(), term.type().lanes / e.type().lanes};
    while (term.is(Op::Cast) || term.is(Op::Shuffle)) term = term[0];
    if (uses(term, store.buffer)) return false;
    dot.add_factors(term);
    if (!found && dot.factors.size() == 2) found = dot;
    return false;
  });
  return accumulates ? found : std::nullopt;
}

/// Empty if no processor of this kind has an instruction for such factors.
std::optional<Obstacle> obstacle_to(const DotProduct& dot, const Target& target) {
  const bool is_arm = target.arch == Target::ARM;
  const bool has_bytes = dot.factor_bits() == 8;
  if (!has_bytes && (is_arm || dot.sum.is_floating() || std::ranges::count(dot.factors, u16) > 0))
    return std::nullopt;
  if (dot.is_scaled) {
    return {{"each product has a further factor",
             "take that out of the sum with `hoist_invariants`, and sum in 32-bit integers"}};
  }
  if (dot.sum.is_floating())
    return {{"it is summed in floats", "sum in integers, with `change_type(Int(32))`"}};
  if (dot.sum.bits != 32)
    return {{"its sum does not have 32 bits", "cast both factors to 32 bits, if the sum fits"}};
  if (dot.group == 1) {
    return {{"no variable of the reduction is vectorized",
             "split one by a multiple of 4, and use `atomic().vectorize` on the inner half"}};
  }
  if (is_arm && !target.has_feature(Target::ARMDotProd))
    return {{"the target has none", "add the target feature `arm_dot_prod`"}};
  if (dot.group % (has_bytes ? 4 : 2) != 0) {
    return {{"the lanes of the reduction do not make whole groups",
             "vectorize the reduction by a multiple of 4"}};
  }
  return {{"no rule takes vectors of this length and form",
           "fill a register with the factors, and cast each straight from its narrow type"}};
}

/// Looks at one store, or at a binding that serves it.
class VectorCritic {
public:
  VectorCritic(Review& review, const ir::Store& store, const ir::Stmt& lowered,
               const ir::Stmt& selected)
      : review_(review), store_(store), nest_(review.provenance.nests.at(store.origin.nest)),
        lowered_(lowered), selected_(selected) {}

  void look_at_lanes() {
    if (!nest_.vectorized) return;
    ir::Visited written;
    std::vector<Expr> gathers;
    walk_nodes(lowered_, [&](Expr e) {
      if (is_gather(e)) gathers.push_back(e);
      return written.set(e, true);
    });
    for (const Expr gather : gathers) {
      const auto reads_lanes = [&](Expr e) {
        if (!is_load(e) || e.symbol() != gather.symbol()) return false;
        const bool is_piece = !written.find(e) && e[0].node().symbols != 0 &&
                              e.type().lanes * e.type().bytes() < whole_block;
        return is_piece || is_gather(e);
      };
      if (find_node(selected_, reads_lanes))
        report_access("gathers from", gather.symbol(), gather[0]);
    }
    const Expr index = store_.indices.front();
    if (lowered_.as<ir::Store>() && index.type().is_vector() && !is_dense(index))
      report_access("scatters to", store_.buffer, index);
    look_at_operators();
  }

  void look_at_sums() {
    const auto* const let = lowered_.as<ir::Let>();
    const auto dot = dot_product_in(store_, let ? let->value : store_.value);
    if (!dot || (dot->group > 1 && find_node(selected_, is_dot_instruction))) return;
    const auto obstacle = obstacle_to(*dot, review_.target);
    if (!obstacle) return;
    review_.remarks.push_back(
        {"dot", nest_.location,
         fmt::format("the sum of `{}` times `{}` over {} gets no dot product instruction: {}",
                     to_string(dot->factors[0]), to_string(dot->factors[1]),
                     describe(*nest_.reduction), obstacle->reason),
         std::string(obstacle->help), &lowered_});
  }

private:
  void report(std::string_view kind, const std::string& what, std::string help) {
    const ir::LoopOrigin& loop = *nest_.vectorized;
    review_.remarks.push_back(
        {kind, loop.location, describe(loop) + " " + what, std::move(help), &lowered_});
  }

  void report_access(std::string_view verb, const ir::Symbol* buffer, Expr index) {
    const std::string what = fmt::format("{} {}: ", verb, backquoted(buffer->name));
    if (index.is(Op::Ramp)) {
      report("gather", fmt::format("{}its lanes are {} elements apart", what, backquoted(index[1])),
             "vectorize the dimension that is innermost in memory, or change which that is");
    } else if (index.has(ir::ReadsMemory)) {
      report("gather", what + "the index depends on data", "");
    } else {
      report("gather", what + "its lanes are not evenly spaced",
             "compute the places in a Func of their own, or unroll the loop by their period");
    }
  }

  void look_at_operators() {
    const auto is_call = [](Expr e) {
      return e.is(Op::Call) && e.type().is_vector() && !is_instruction(e);
    };
    if (const Expr call = find_node(selected_, is_call)) {
      report("scalar",
             fmt::format("calls {} for each lane: a C function takes no vectors",
                         backquoted(call.callee().name)),
             "");
    }
    const auto is_division = [](Expr e) {
      return (e.is(Op::Div) || e.is(Op::Mod)) && e.type().is_vector() && e.type().is_integer() &&
             !e[1].is(Op::Literal);
    };
    if (const Expr division = find_node(selected_, is_division)) {
      report("scalar",
             fmt::format("divides each lane apart: no instruction divides vectors of `{}`",
                         to_string(division.type().element().storage())),
             "divide by a constant, or in floats");
    }
  }

  Review& review_;
  const ir::Store& store_;
  const lowering::Provenance::Nest& nest_;
  const ir::Stmt& lowered_;
  const ir::Stmt& selected_;
};

void review_block(Review& review, const ir::Block& lowered, const ir::Block& selected) {
  const ir::Store* served = nullptr; // A binding is for the store that follows it.
  for (size_t i = lowered.size(); i-- > 0;) {
    if (!lowered[i].as<ir::Let>()) served = lowered[i].as<ir::Store>();
    if (served && served->origin.nest >= 0 && !served->origin.is_edge) {
      VectorCritic critic(review, *served, lowered[i], selected[i]);
      critic.look_at_lanes();
      if (review.provenance.nests[served->origin.nest].reduction) critic.look_at_sums();
    }
    std::vector<const ir::Block*> blocks;
    for_each_block(selected[i], [&](const ir::Block& inner) { blocks.push_back(&inner); });
    auto next = blocks.begin();
    for_each_block(lowered[i],
                   [&](const ir::Block& inner) { review_block(review, inner, **next++); });
  }
}

} // namespace

void review_vectors(Review& review, const ir::Block& selected) {
  review_block(review, review.body, selected);
}

} // namespace sylvite::codegen
