// Walks over an expression as a graph: each node is seen once, however often it is shared.
#pragma once

#include "ir/core/expr.h"

#include <cstdint>
#include <utility>
#include <vector>

namespace sylvite::ir {

/// A table keyed by node. It costs in proportion to its entries, not to the size of the arena.
template <typename T>
class ExprMap {
public:
  /// The pointer is valid until the next `set`.
  const T* find(Expr key) const {
    if (slots_.empty()) return nullptr;
    const Slot& slot = slots_[position(key)];
    return slot.key ? &slot.value : nullptr;
  }

  /// Returns whether the key is new.
  bool set(Expr key, T value) {
    if (2 * count_ >= slots_.size()) grow();
    Slot& slot = slots_[position(key)];
    const bool is_new = !slot.key;
    count_ += is_new;
    slot = {key, std::move(value)};
    return is_new;
  }

  void clear() { *this = {}; }

private:
  struct Slot {
    Expr key;
    T value{};
  };

  size_t position(Expr key) const {
    const size_t mask = slots_.size() - 1;
    size_t at = key.node().hash & mask;
    while (slots_[at].key && slots_[at].key != key) at = (at + 1) & mask;
    return at;
  }

  void grow() {
    std::vector<Slot> old(slots_.empty() ? 16 : 4 * slots_.size());
    old.swap(slots_);
    for (Slot& slot : old) {
      if (slot.key) slots_[position(slot.key)] = std::move(slot);
    }
  }

  std::vector<Slot> slots_;
  size_t count_ = 0;
};

/// The nodes that a walk has seen. One set can serve many roots.
using Visited = ExprMap<bool>;

/// Calls `enter` on each node not yet visited, parents first. It returns whether to go below.
template <typename Enter>
void walk(Expr e, Visited& visited, const Enter& enter) {
  if (!visited.set(e, true) || !enter(e)) return;
  for (Expr operand : e.operands()) walk(operand, visited, enter);
}

template <typename Enter>
void walk(Expr e, const Enter& enter) {
  Visited visited;
  walk(e, visited, enter);
}

/// Whether `e` reads the variable or the buffer.
inline bool uses(Expr e, const Symbol* symbol) {
  if (!e.may_use(symbol)) return false;
  bool found = false;
  walk(e, [&](Expr node) {
    found = found || (node.has_symbol() && node.symbol() == symbol);
    return !found && node.may_use(symbol);
  });
  return found;
}

/// `e` with `change` applied to each operand. `maker` is an Arena, or a Builder that simplifies.
template <typename Maker, typename Change>
Expr map_operands(Maker& maker, Expr e, const Change& change) {
  constexpr size_t usual_arity = 4;
  const std::span<const Expr> old = e.operands();
  Expr few[usual_arity];
  std::vector<Expr> many(old.size() > usual_arity ? old.size() : 0);
  Expr* const operands = many.empty() ? few : many.data();
  bool changed = false;
  for (size_t i = 0; i < old.size(); ++i) {
    operands[i] = change(old[i]);
    changed = changed || operands[i] != old[i];
  }
  return changed ? maker.with_operands(e, {operands, old.size()}) : e;
}

} // namespace sylvite::ir
