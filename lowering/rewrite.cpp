#include "lowering/rewrite.h"

#include "lowering/marks.h"
#include "lowering/statements.h"

namespace sylvite::lowering {
namespace {

/// A scope of a tracker that may be absent.
class Knowledge {
public:
  Knowledge(Builder& builder, ir::BoundsTracker* tracker) : builder_(builder), tracker_(tracker) {
    if (tracker) scope_.emplace(*tracker);
  }

  void assume(Expr condition) {
    if (tracker_) tracker_->assume(MarkRemover(builder_, Op::Likely)(condition));
  }
  void enter_loop(const Symbol* variable, const Interval& range) {
    if (tracker_) tracker_->enter_loop(variable, range.min, range.max);
  }

private:
  Builder& builder_;
  ir::BoundsTracker* tracker_;
  std::optional<ir::BoundsTracker::Scope> scope_;
};

/// Records what a statement tells those that follow it in its block.
void learn_from(const Stmt& stmt, ir::BoundsTracker* tracker) {
  // A large check seldom decides anything, and would slow every query that shares a variable.
  constexpr uint32_t largest_useful_check = 7;
  if (!tracker) return;
  if (const auto* let = stmt.as<ir::Let>(); let && !let->symbol->is_buffer()) {
    tracker->bind(let->symbol, let->value);
  } else if (const auto* check = stmt.as<ir::Assert>();
             check && check->condition.size() <= largest_useful_check) {
    tracker->assume(check->condition);
  }
}

void replace_inside(Stmt& stmt, Builder& builder, ir::BoundsTracker* tracker,
                    const Replace& replace) {
  ir::for_each_block(stmt, [&](Block& inner) {
    if (inner.empty()) return;
    Knowledge known(builder, tracker);
    if (const auto* loop = stmt.as<ir::For>()) {
      known.enter_loop(loop->variable, {loop->min, loop->max});
    } else if (const auto* branch = stmt.as<ir::If>(); branch && tracker) {
      const bool is_then = &inner == &branch->then_body;
      known.assume(is_then ? branch->condition : builder.negate(branch->condition));
    }
    replace_statements(inner, builder, tracker, replace);
  });
}

void replace_into(Block block, Block& out, Builder& builder, ir::BoundsTracker* tracker,
                  const Replace& replace) {
  for (Stmt& stmt : block) {
    if (std::optional<Block> replacement = replace(stmt)) {
      replace_into(std::move(*replacement), out, builder, tracker, replace);
      continue;
    }
    replace_inside(stmt, builder, tracker, replace);
    learn_from(stmt, tracker);
    out.push_back(std::move(stmt));
  }
}

} // namespace

void replace_statements(Block& block, Builder& builder, ir::BoundsTracker* tracker,
                        const Replace& replace) {
  const Knowledge known(builder, tracker);
  Block out;
  out.reserve(block.size());
  replace_into(std::move(block), out, builder, tracker, replace);
  block = std::move(out);
}

Copier::Copier(Builder& builder, Symbols symbols, ir::BoundsTracker* tracker)
    : builder_(builder), symbols_(symbols), tracker_(tracker), substitution_(builder) {}

Block Copier::operator()(const Block& block) {
  const Knowledge known(builder_, tracker_);
  Block out;
  copy_into(block, out);
  return out;
}

Expr Copier::copy(Expr e) {
  e = substitution_(e);
  return tracker_ && !e.is(Op::Literal) ? tracker_->simplify_with_context(e) : e;
}

const Symbol* Copier::rebind(const Symbol* symbol) {
  if (symbols_ == Symbols::Kept) return symbol;
  const Symbol* const fresh = builder_.arena().declare(*symbol);
  substitution_.rename(symbol, fresh);
  return fresh;
}

void Copier::copy_into(const Block& block, Block& out) {
  for (const Stmt& stmt : block) copy(stmt, out);
}

void Copier::copy(const Stmt& stmt, Block& out) {
  if (const auto* let = stmt.as<ir::Let>()) return copy(*let, out);
  if (const auto* branch = stmt.as<ir::If>()) return copy(*branch, out);
  if (const auto* loop = stmt.as<ir::For>()) {
    return copy_loop(*loop, {copy(loop->min), copy(loop->max)}, out);
  }
  if (const auto* produce = stmt.as<ir::Produce>()) {
    out.emplace_back(ir::Produce{produce->func, (*this)(produce->body), produce->location});
    return;
  }
  if (const auto* fork = stmt.as<ir::Fork>()) {
    ir::Fork copied;
    for (const Block& task : fork->tasks) copied.tasks.push_back((*this)(task));
    out.emplace_back(std::move(copied));
    return;
  }

  Stmt copied = stmt;
  if (auto* check = copied.as<ir::Assert>()) {
    check->condition = copy(check->condition);
    if (check->condition.is_true()) return;
    check->code = substitution_(check->code);
    for (Expr& part : check->message) part = substitution_(part);
  } else {
    ir::for_each_expr(copied, [&](Expr& e) { e = copy(e); });
  }
  if (auto* store = copied.as<ir::Store>()) {
    if (store->mask && store->mask.is_false()) return;
    if (store->mask && store->mask.is_true()) store->mask = {};
    store->buffer = substitution_.renamed(store->buffer);
  } else if (auto* allocation = copied.as<ir::Allocate>()) {
    allocation->buffer = rebind(allocation->buffer);
  } else if (auto* release = copied.as<ir::Free>()) {
    release->buffer = substitution_.renamed(release->buffer);
  }
  learn_from(copied, tracker_);
  out.push_back(std::move(copied));
}

void Copier::copy(const ir::Let& let, Block& out) {
  const Expr value = copy(let.value);
  if (!let.symbol->is_buffer() && (value.is(Op::Literal) || value.is(Op::Variable))) {
    substitution_.bind(let.symbol, value);
    return;
  }
  learn_from(out.emplace_back(ir::Let{rebind(let.symbol), value}), tracker_);
}

Block Copier::copy_assuming(const Block& block, Expr condition) {
  if (block.empty()) return {};
  Knowledge known(builder_, tracker_);
  known.assume(condition);
  return (*this)(block);
}

void Copier::copy(const ir::If& branch, Block& out) {
  const Expr condition = copy(branch.condition);
  if (condition.is(Op::Literal)) {
    return copy_into(condition.is_true() ? branch.then_body : branch.else_body, out);
  }
  ir::If copied{condition, copy_assuming(branch.then_body, condition), {}, branch.prefers_masks};
  if (!branch.else_body.empty()) {
    copied.else_body = copy_assuming(branch.else_body, builder_.negate(condition));
  }
  if (!copied.then_body.empty() || !copied.else_body.empty()) out.emplace_back(std::move(copied));
}

void Copier::copy_loop(const ir::For& loop, const Interval& range, Block& out) {
  if (range.is_point()) {
    substitution_.bind(loop.variable, range.min);
    return copy_into(loop.body, out);
  }
  if (builder_.lt(range.max, range.min).is_true()) return;

  const Symbol* variable = loop.variable;
  if (symbols_ == Symbols::Fresh) {
    variable = declare_loop_variable(builder_, variable->name, range, variable->depth);
    substitution_.rename(loop.variable, variable);
  }
  Knowledge known(builder_, tracker_);
  known.enter_loop(variable, range);
  Block body = (*this)(loop.body);
  if (!body.empty()) out.emplace_back(loop_like(loop, variable, range, std::move(body)));
}

Block body_at(Builder& builder, const ir::For& loop, Expr value) {
  Copier copier(builder, Copier::Symbols::Fresh);
  copier.substitution().bind(loop.variable, value);
  return copier(loop.body);
}

ir::For loop_like(const ir::For& model, const Symbol* variable, const Interval& range, Block body) {
  return {variable,           range.min,    range.max,      model.kind,
          model.partitioning, model.origin, std::move(body)};
}

} // namespace sylvite::lowering
