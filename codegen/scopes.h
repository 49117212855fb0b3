// Where in a function each node's value lives, and whether it can be used from here.
//
// Expressions have no lets, so the back end decides where to compute each node. A scope is a
// stretch of code whose start dominates the rest of it. A value lasts until the scope that it is in
// ends.
#pragma once

#include "codegen/value.h"
#include "ir/core/traverse.h"

#include <optional>

namespace sylvite::codegen {

struct Placed {
  Value value;
  uint32_t depth = 0; ///< How many scopes enclose its own.
};

class Scopes {
public:
  /// The place just before a loop.
  struct Preheader {
    LLVMBasicBlockRef block;
    uint32_t depth;
  };

  Scopes() { open(); }

  uint32_t depth() const { return open_.size() - 1; }

  void open() { open_.push_back({.serial = ++last_serial_}); }
  /// The body of a loop. The scope around it must begin no later than its preheader.
  void open_loop(LLVMBasicBlockRef preheader) {
    open();
    open_.back().preheader = preheader;
  }
  /// Code that seldom runs, from which nothing is worth hoisting.
  void open_cold() {
    open();
    open_.back().is_cold = true;
  }
  void close() { open_.pop_back(); }

  /// Forgets the values that depend on mutable memory or on an effect.
  void start_statement() { ++statement_; }

  void remember(ir::Expr e, Placed placed) {
    known_.set(e, {placed, open_[placed.depth].serial, statement_});
  }

  std::optional<Placed> find(ir::Expr e) const {
    const Entry* entry = known_.find(e);
    if (entry == nullptr || entry->placed.depth > depth()) return std::nullopt;
    if (open_[entry->placed.depth].serial != entry->serial) return std::nullopt;
    const bool may_change = e.has(ir::ReadsMutableMemory) || e.has(ir::HasEffect);
    if (may_change && entry->statement != statement_) return std::nullopt;
    return entry->placed;
  }

  /// Before the outermost loop that values of this depth are outside of, if there is one.
  std::optional<Preheader> hoisting_place(uint32_t operand_depth) const {
    std::optional<Preheader> outermost;
    for (uint32_t at = depth(); at > operand_depth && !open_[at].is_cold; --at) {
      if (open_[at].preheader != nullptr) outermost = {open_[at].preheader, at - 1};
    }
    return outermost;
  }

private:
  struct Scope {
    uint32_t serial; ///< Tells it from the scopes that were open at its depth before.
    LLVMBasicBlockRef preheader = nullptr;
    bool is_cold = false;
  };

  struct Entry {
    Placed placed;
    uint32_t serial;
    uint32_t statement;
  };

  std::vector<Scope> open_;
  ir::ExprMap<Entry> known_;
  uint32_t last_serial_ = 0;
  uint32_t statement_ = 0;
};

} // namespace sylvite::codegen
