#include "lowering/vectors/separate_lanes.h"

#include "ir/algebra/cancel.h"
#include "ir/core/traverse.h"
#include "lowering/statements.h"

#include <algorithm>
#include <set>

namespace sylvite::lowering {
namespace {

class LaneSeparator {
public:
  LaneSeparator(Builder& builder, const ir::For& loop)
      : builder_(builder), variable_(loop.variable), count_(builder.add(loop.max, 1)) {}

  std::optional<Block> run(Block body) {
    separate(body);
    if (!is_possible_) return std::nullopt;
    return body;
  }

private:
  void separate(Block& block) {
    Block out;
    for (Stmt& stmt : block) {
      if (std::optional<Block> replacement = visit(stmt)) {
        append(out, std::move(*replacement));
      } else {
        ir::for_each_block(stmt, [&](Block& inner) { separate(inner); });
        out.push_back(std::move(stmt));
      }
    }
    block = std::move(out);
  }

  std::optional<Block> visit(Stmt& stmt) {
    ir::for_each_expr(stmt, [&](Expr& e) { e = rewrite(e); });
    if (auto* store = stmt.as<ir::Store>(); store && slotted_.contains(store->buffer)) {
      store->indices = {slot(store->indices.front())};
    } else if (auto* allocation = stmt.as<ir::Allocate>()) {
      is_possible_ &= std::none_of(allocation->extents.begin(), allocation->extents.end(),
                                   [&](Expr extent) { return varies(extent); });
      allocation->extents.push_back(count_);
      slotted_.insert(allocation->buffer);
    } else if (auto* inner = stmt.as<ir::For>()) {
      align(*inner);
    } else if (stmt.as<ir::Fork>()) {
      is_possible_ = false;
    } else if (const auto* let = stmt.as<ir::Let>()) {
      return unbind(*let);
    }
    return std::nullopt;
  }

  bool varies(Expr e) const { return ir::uses(e, variable_); }

  Expr slot(Expr index) {
    return builder_.add(builder_.mul(index, count_), builder_.variable(variable_));
  }

  /// A coordinate is substituted, so that indices stay linear. Any other value gets a buffer.
  std::optional<Block> unbind(const ir::Let& let) {
    if (let.symbol->is_buffer() || let.value.has(ir::HasEffect)) {
      is_possible_ = false;
      return std::nullopt;
    }
    Block block;
    Expr value = let.value;
    if (!is_about_coordinates(value)) {
      const Symbol* const buffer = declare_buffer(builder_, let.symbol->name, value.type());
      const Expr lane = builder_.variable(variable_);
      block.emplace_back(ir::Allocate{buffer, {count_}, ir::Memory::Stack});
      block.emplace_back(ir::Store{buffer, {lane}, value});
      value = load(builder_, buffer->type, buffer, lane);
    } else if (!varies(value)) {
      return std::nullopt;
    }
    rewritten_.set(builder_.variable(let.symbol), value);
    return block;
  }

  /// Makes a loop whose start differs between lanes count from zero.
  void align(ir::For& loop) {
    if (!varies(loop.min)) return;
    const Interval range{builder_.coordinate(0),
                         ir::cancel_correlated(builder_, builder_.sub(loop.max, loop.min))};
    const Symbol* const counter =
        declare_loop_variable(builder_, loop.variable->name, range, loop.variable->depth);
    rewritten_.set(builder_.variable(loop.variable),
                   builder_.add(loop.min, builder_.variable(counter)));
    loop.variable = counter;
    loop.min = range.min;
    loop.max = range.max;
  }

  Expr rewrite(Expr e) {
    if (const Expr* known = rewritten_.find(e)) return *known;
    Expr result = ir::map_operands(builder_, e, [&](Expr operand) { return rewrite(operand); });
    if (e.has_symbol() && slotted_.contains(e.symbol())) {
      is_possible_ &= e.is(Op::Load);
      if (e.is(Op::Load)) result = load(builder_, e.type(), e.symbol(), slot(result[0]));
    }
    rewritten_.set(e, result);
    return result;
  }

  Builder& builder_;
  const Symbol* variable_;
  Expr count_;
  bool is_possible_ = true;
  std::set<const Symbol*> slotted_;
  ir::ExprMap<Expr> rewritten_;
};

} // namespace

std::optional<Block> separate_lanes(Builder& builder, const ir::For& loop) {
  const bool is_plain = std::all_of(loop.body.begin(), loop.body.end(),
                                    [](const Stmt& stmt) { return stmt.as<ir::Store>(); });
  return is_plain ? loop.body : LaneSeparator(builder, loop).run(loop.body);
}

} // namespace sylvite::lowering
