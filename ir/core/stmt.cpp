#include "ir/core/stmt.h"

#include "ir/core/overloaded.h"

namespace sylvite::ir {

void for_each_expr(Stmt& stmt, const std::function<void(Expr&)>& visit) {
  const auto visit_all = [&](std::vector<Expr>& list) {
    for (Expr& e : list) visit(e);
  };
  std::visit(Overloaded{
                 [&](Let& let) { visit(let.value); },
                 [&](Store& store) {
                   visit_all(store.indices);
                   visit(store.value);
                   if (store.mask) visit(store.mask);
                 },
                 [&](For& loop) {
                   visit(loop.min);
                   visit(loop.max);
                 },
                 [&](If& branch) { visit(branch.condition); },
                 [&](Assert& check) {
                   visit(check.condition);
                   visit(check.code);
                   visit_all(check.message);
                 },
                 [&](Allocate& allocation) { visit_all(allocation.extents); },
                 [&](Evaluate& effect) { visit(effect.value); },
                 [](Free&) {},
                 [](Produce&) {},
                 [](Fork&) {},
             },
             stmt);
}

void for_each_block(Stmt& stmt, const std::function<void(Block&)>& visit) {
  if (auto* loop = stmt.as<For>()) {
    visit(loop->body);
  } else if (auto* branch = stmt.as<If>()) {
    visit(branch->then_body);
    visit(branch->else_body);
  } else if (auto* produce = stmt.as<Produce>()) {
    visit(produce->body);
  } else if (auto* fork = stmt.as<Fork>()) {
    for (Block& task : fork->tasks) visit(task);
  }
}

void for_each_stmt(Block& block, const std::function<void(Stmt&)>& visit) {
  for (Stmt& stmt : block) {
    visit(stmt);
    for_each_block(stmt, [&](Block& inner) { for_each_stmt(inner, visit); });
  }
}

// The read-only walks share the code above, which changes nothing itself.

void for_each_expr(const Stmt& stmt, const std::function<void(Expr)>& visit) {
  for_each_expr(const_cast<Stmt&>(stmt), [&](Expr& e) { visit(e); });
}

void for_each_block(const Stmt& stmt, const std::function<void(const Block&)>& visit) {
  for_each_block(const_cast<Stmt&>(stmt), [&](Block& block) { visit(block); });
}

void for_each_stmt(const Block& block, const std::function<void(const Stmt&)>& visit) {
  for_each_stmt(const_cast<Block&>(block), [&](Stmt& stmt) { visit(stmt); });
}

} // namespace sylvite::ir
