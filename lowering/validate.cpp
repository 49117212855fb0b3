#include "lowering/validate.h"

#include "ir/core/text.h"
#include "ir/core/traverse.h"
#include "ir/core/well_typed.h"
#include "lowering/vocabulary.h"

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::lowering {
namespace {

class Validator {
public:
  Validator(const Module& module, unsigned properties, std::string_view pass)
      : properties_(properties), pass_(pass),
        states_(module.arena->symbol_count(), State::Unbound) {
    bind(module.context);
    for (const auto* list : {&module.arguments, &module.constants}) {
      for (const Argument& argument : *list) bind(argument.symbol);
    }
  }

  void check(const Block& block) {
    const size_t outer = in_scope_.size();
    for (const Stmt& stmt : block) check(stmt);
    leave_to(outer);
  }

private:
  enum class State : uint8_t { Unbound, InScope, OutOfScope };

  void require(bool holds, std::string_view problem, const std::string& subject) const {
    if (!holds) ir::internal_error(fmt::format("after {}, {}: {}", pass_, problem, subject));
  }
  void require(bool holds, std::string_view problem, Expr subject) const {
    if (!holds) require(false, problem, ir::summary(subject));
  }
  bool has(Property property) const { return (properties_ & property) != 0; }

  void bind(const Symbol* symbol) {
    require(states_[symbol->id] == State::Unbound, "a symbol is bound twice", symbol->name);
    states_[symbol->id] = State::InScope;
    in_scope_.push_back(symbol);
  }
  void use(const Symbol* symbol) const {
    require(!has(Closed) || states_[symbol->id] == State::InScope, "a symbol is out of scope",
            symbol->name);
  }
  void leave_to(size_t count) {
    for (; in_scope_.size() > count; in_scope_.pop_back())
      states_[in_scope_.back()->id] = State::OutOfScope;
  }

  void check(const Stmt& stmt) {
    ir::Visited visited;
    ir::for_each_expr(
        stmt, [&](Expr root) { ir::walk(root, visited, [&](Expr e) { return check(e); }); });
    const size_t outer = in_scope_.size();
    if (const auto* let = stmt.as<ir::Let>()) return bind(let->symbol);
    if (const auto* allocation = stmt.as<ir::Allocate>()) return bind(allocation->buffer);
    if (const auto* release = stmt.as<ir::Free>()) {
      use(release->buffer);
      states_[release->buffer->id] = State::OutOfScope;
    } else if (const auto* store = stmt.as<ir::Store>()) {
      use(store->buffer);
      check_access(store->indices, store->value);
    } else if (const auto* loop = stmt.as<ir::For>()) {
      check(*loop);
    }
    ir::for_each_block(stmt, [&](const Block& inner) { check(inner); });
    leave_to(outer);
  }

  void check(const ir::For& loop) {
    const std::string& name = loop.variable->name;
    bind(loop.variable);
    require(!has(Unrolled) || loop.kind != ir::LoopKind::Unrolled, "a loop is not unrolled", name);
    require(!has(Vectorized) || loop.kind != ir::LoopKind::Vectorized, "a loop is not vectorized",
            name);
    require(!has(ConstantExtents) || !has_constant_extent(loop.kind) ||
                (loop.min.is_integer(0) && loop.max.is(Op::Literal)),
            "a loop has no constant extent", name);
  }

  void check_access(std::span<const Expr> indices, Expr value) const {
    require(!has(Flat) || indices.size() == 1, "an access is not flat", value);
    for (const Expr index : indices) {
      require(index.type().is_exact() && index.type().lanes == value.type().lanes,
              "an index has the wrong type", index);
    }
  }

  bool check(Expr e) const {
    if (e.has_symbol()) use(e.symbol());
    if (e.is(Op::Load)) check_access(e.operands(), e);
    require(!has(Flat) || !e.is(Op::PromiseClamped), "a promise is left", e);
    require(!has(Plain) || !e.is(Op::Likely), "a mark is left", e);
    if (const auto problem = ir::misapplication(e)) require(false, *problem, e);
    const ir::OpInfo& op = ir::info(e.op());
    const bool is_uniform =
        op.arity == 2 && op.category == ir::Category::Primitive && !e.is(Op::Shl) && !e.is(Op::Shr);
    require(!is_uniform || e[0].type() == e[1].type(), "operands differ in type", e);
    require(op.typing == ir::Typing::Given || e.type() == ir::result_type(e.op(), e.operands()),
            "a result has the wrong type", e);
    return true;
  }

  unsigned properties_;
  std::string_view pass_;
  std::vector<State> states_;
  std::vector<const Symbol*> in_scope_;
};

} // namespace

void validate(const Module& module, unsigned properties, std::string_view pass) {
  Validator(module, properties, pass).check(module.body);
}

} // namespace sylvite::lowering
