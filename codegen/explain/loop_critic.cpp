// Remarks on what each iteration of a loop pays for: guards, divisions and allocations.
#include "codegen/explain/critics.h"
#include "ir/algebra/cancel.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace sylvite::codegen {
namespace {

using ir::Expr;
using ir::Op;

/// A loop whose length is not known is taken to be this long.
constexpr int64_t usual_extent = 256;
/// An allocation is hot if it happens this often, and so few stores run while it lasts.
constexpr double often = 16;
constexpr double few_stores = 4096;

/// Loops over lanes, and those that prefetch, count as parts of the loop round them.
bool is_scheduled(const ir::For& loop) {
  return loop.origin.nest >= 0 && !loop.origin.is_lanes;
}

bool is_inner(const ir::For& loop) {
  bool holds_loop = false;
  for_each_stmt(loop.body, [&](const ir::Stmt& stmt) {
    holds_loop |= stmt.as<ir::For>() && is_scheduled(*stmt.as<ir::For>());
  });
  return !holds_loop && is_scheduled(loop) && loop.kind == ir::LoopKind::Serial;
}

/// Makes at most one remark of each kind on one inner loop.
class InnerLoopCritic {
public:
  InnerLoopCritic(Review& review, const ir::Stmt& stmt)
      : review_(review), stmt_(stmt), loop_(*stmt.as<ir::For>()),
        nest_(review.provenance.nests.at(loop_.origin.nest)), moving_{loop_.variable} {}

  void visit(const ir::Block& block) {
    for (const ir::Stmt& stmt : block) {
      if (stmt.as<ir::For>()) continue;
      if (const auto* let = stmt.as<ir::Let>()) {
        if (moves(let->value)) moving_.push_back(let->symbol);
        if (is_data(let->value)) data_.push_back(let->symbol);
      } else if (const auto* check = stmt.as<ir::Assert>()) {
        if (check->code.is(Op::Literal)) visit_check(check->condition);
        continue;
      } else if (const auto* branch = stmt.as<ir::If>()) {
        visit_guard(branch->condition);
      } else if (const auto* store = stmt.as<ir::Store>()) {
        if (store->origin.is_edge) continue;
        if (store->mask) visit_guard(store->mask);
        visit_index(store->buffer, store->indices.front());
      }
      for_each_expr(stmt, [&](Expr root) { visit(root); });
      for_each_block(stmt, [&](const ir::Block& inner) { visit(inner); });
    }
  }

private:
  static bool uses_any(Expr e, const std::vector<const ir::Symbol*>& symbols) {
    return std::ranges::any_of(symbols, [&](const ir::Symbol* symbol) { return uses(e, symbol); });
  }
  bool moves(Expr e) const { return uses_any(e, moving_); }
  /// What depends on the data is the algorithm's business, and not the schedule's.
  bool is_data(Expr e) const { return !lowering::is_about_coordinates(e) || uses_any(e, data_); }

  void report(std::string_view kind, const std::string& what, std::string help) {
    if (!reported_.insert(kind).second) return;
    review_.remarks.push_back({kind, loop_.origin.location,
                               fmt::format("each iteration of {} {}", describe(loop_.origin), what),
                               std::move(help), &stmt_});
  }

  void visit(Expr root) {
    walk(root, visited_, [&](Expr e) {
      if (e.is(Op::If)) visit_guard(e[0]);
      if (e.is(Op::MaskedLoad)) visit_guard(e[1]);
      if (e.is(Op::Load) || e.is(Op::MaskedLoad)) visit_index(e.symbol(), e[0]);
      visit_division(e, nullptr);
      return true;
    });
  }

  void visit_check(Expr condition) {
    report("guard", fmt::format("checks {}: it could not be proved", backquoted(condition)),
           "the target feature `no_asserts` drops such checks");
  }

  void visit_guard(Expr condition) {
    if (is_data(condition)) return;
    const std::string what = "tests " + backquoted(condition);
    if (moves(condition)) {
      report_unpartitioned(what, "write the bounds of the domain, or mark the usual case `likely`");
    } else if (!condition.type().is_vector()) {
      report("guard", what + ": it is the same in all of them, but stands inside the loop",
             "choose outside the loop with `specialize`, or settle it with a constraint");
    }
  }

  void report_unpartitioned(const std::string& what, const char* help) {
    if (nest_.forbids_partitions) {
      report("guard", what + ": the schedule forbids a partition", "use `Partition::Auto`");
    } else {
      report("guard", what + ": no steady state was found in which it is decided", help);
    }
  }

  void visit_index(const ir::Symbol* buffer, Expr index) {
    walk(index, indices_, [&](Expr e) {
      // One scalar minimum that places a whole vector costs next to nothing.
      const bool is_clamp = (e.is(Op::Min) || e.is(Op::Max)) && e.type() == index.type();
      if (is_clamp && moves(e) && !is_data(e)) {
        report_unpartitioned("clamps the index of " + backquoted(buffer->name),
                             "use `BoundaryConditions`, or write `clamp(likely(x), min, max)`");
      }
      visit_division(e, buffer);
      return !e.has_symbol();
    });
  }

  void visit_division(Expr e, const ir::Symbol* buffer) {
    if ((!e.is(Op::Mod) && !e.is(Op::Div)) || !e.type().is_exact() || !moves(e) || is_data(e))
      return;
    const bool is_constant = e[1].is(Op::Literal);
    if (is_constant &&
        (e.is(Op::Div) || std::has_single_bit(static_cast<uint64_t>(e[1].integer()))))
      return;
    const std::string what = fmt::format("computes {}: the divisor is not a {}", backquoted(e),
                                         is_constant ? "power of two" : "constant");
    if (buffer && e.is(Op::Mod) && review_.provenance.folded.contains(buffer->name)) {
      report("modulo", what, fmt::format("fold {} by a power of two", backquoted(buffer->name)));
    } else if (nest_.has_fused_loops) {
      report("modulo", what, "leave the innermost loop out of the `fuse`");
    } else {
      report("modulo", what,
             is_constant ? "unroll the loop by the divisor, from a start that is a multiple of it"
                         : "`specialize` on the usual values of the divisor");
    }
  }

  Review& review_;
  const ir::Stmt& stmt_;
  const ir::For& loop_;
  const lowering::Provenance::Nest& nest_;
  std::vector<const ir::Symbol*> moving_; ///< The loop's variable, and those that follow from it.
  std::vector<const ir::Symbol*> data_;
  ir::Visited visited_;
  ir::Visited indices_;
  std::set<std::string_view> reported_;
};

class LoopCritic {
public:
  explicit LoopCritic(Review& review) : review_(review) {}

  /// The block runs about so many `times`, and `loop` is the nearest round it.
  void visit(const ir::Block& block, const ir::For* loop, double times) {
    for (const ir::Stmt& stmt : block) {
      const auto* const inner = stmt.as<ir::For>();
      if (!inner) {
        if (stmt.as<ir::Allocate>() && times >= often) visit_allocation(stmt, block, *loop);
        for_each_block(stmt, [&](const ir::Block& part) { visit(part, loop, times); });
      } else if (!inner->origin.is_edge) {
        if (is_inner(*inner)) InnerLoopCritic(review_, stmt).visit(inner->body);
        visit(inner->body, inner, times * iterations_of(*inner));
      }
    }
  }

private:
  double iterations_of(const ir::For& loop) const {
    ir::Builder& builder = review_.builder;
    const Expr extent =
        cancel_correlated(builder, lowering::extent_of(builder, {loop.min, loop.max}));
    const int64_t most = std::max<int64_t>(extent.facts().max, 0);
    return static_cast<double>(extent.is(Op::Literal) ? most : std::min(most, usual_extent));
  }

  /// About how many stores run, in the steady state.
  double stores_in(const ir::Block& block) const {
    double count = 0;
    for (const ir::Stmt& stmt : block) {
      const auto* const loop = stmt.as<ir::For>();
      if (const auto* store = stmt.as<ir::Store>()) count += store->origin.is_edge ? 0 : 1;
      for_each_block(stmt, [&](const ir::Block& inner) {
        count += (loop ? iterations_of(*loop) : 1) * stores_in(inner);
      });
    }
    return count;
  }

  void visit_allocation(const ir::Stmt& stmt, const ir::Block& block, const ir::For& loop) {
    const ir::Allocate& allocation = *stmt.as<ir::Allocate>();
    const std::string& name = allocation.buffer->name;
    const auto buffer = review_.provenance.heap_buffers.find({name, allocation.location.line});
    if (allocation.memory != ir::Memory::Heap || buffer == review_.provenance.heap_buffers.end())
      return;
    const auto [known, is_new] = stores_.try_emplace(&block);
    if (is_new) known->second = stores_in(block);
    if (known->second == 0 || known->second > few_stores) return;

    const auto [location, is_asked] = buffer->second;
    const std::string outside = loop.kind == ir::LoopKind::Parallel
                                    ? "give each task more work, with a split"
                                    : "allocate it further out, with `hoist_storage`";
    review_.remarks.push_back(
        {"heap", location,
         fmt::format("each iteration of {} allocates {} on the heap: {}", describe(loop.origin),
                     backquoted(name),
                     is_asked ? "`store_in` asks for that"
                              : "its size has no constant bound that fits on the stack"),
         outside + (is_asked ? "" : ", or state its size with `bound_storage`"), &stmt});
  }

  Review& review_;
  std::map<const ir::Block*, double> stores_;
};

} // namespace

void review_loops(Review& review) {
  LoopCritic(review).visit(review.body, nullptr, 1);
}

} // namespace sylvite::codegen
