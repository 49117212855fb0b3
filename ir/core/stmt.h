// Statements: a tree of plain values that passes change in place.
#pragma once

#include "ir/core/expr.h"

#include <sylvite/error.h>

#include <string>
#include <variant>
#include <vector>

namespace sylvite::ir {

struct Stmt;

/// Statements in order. What one of them binds is in scope until the block ends.
using Block = std::vector<Stmt>;

/// Evaluates a value once, here. The symbol is a value, or a buffer that gets this address.
struct Let {
  const Symbol* symbol = nullptr;
  Expr value;
};

/// Where a store came from, for reports.
struct StoreOrigin {
  int nest = -1;        ///< The loops of one stage, as lowering numbers them. -1 for bookkeeping.
  bool is_edge = false; ///< It is in a copy that serves the cases which a faster copy cannot.
};

struct Store {
  const Symbol* buffer = nullptr;
  std::vector<Expr> indices; ///< One for each dimension; after flattening, just one.
  Expr value;
  Expr mask; ///< If not null, lanes where it is false are not written.
  /// The value is a function of a load of the same place, and the two happen as one step.
  bool atomic = false;
  StoreOrigin origin;
};

enum class LoopKind : uint8_t { Serial, Parallel, Vectorized, Unrolled };

/// Whether to split a loop into a steady state and its edges.
enum class Partitioning : uint8_t { Auto, Never, Always };

/// Where a loop came from, for messages and reports.
struct LoopOrigin {
  std::string func;
  std::string var;
  SourceLocation location;
  bool is_reduction = false;
  int nest = -1;         ///< As for a store.
  bool is_edge = false;  ///< Likewise.
  bool is_lanes = false; ///< It is vectorized in the schedule, but runs its lanes one by one.
};

/// Runs from `min` to `max` inclusive, so not at all if `max < min`.
struct For {
  const Symbol* variable = nullptr;
  Expr min;
  Expr max;
  LoopKind kind = LoopKind::Serial;
  Partitioning partitioning = Partitioning::Auto;
  LoopOrigin origin;
  Block body;
};

struct If {
  Expr condition;
  Block then_body;
  Block else_body;
  /// If the condition differs between vector lanes, mask them rather than run them one by one.
  bool prefers_masks = false;
};

/// Unless the condition holds, reports the message and ends the pipeline with the code.
struct Assert {
  Expr condition;
  Expr code;                 ///< Not zero.
  std::vector<Expr> message; ///< Strings and scalars, printed in order. Empty to report nothing.
};

enum class Memory : uint8_t { Auto, Heap, Stack };

/// Binds a buffer to fresh memory, which lasts until its Free or the end of the block.
struct Allocate {
  const Symbol* buffer = nullptr;
  std::vector<Expr> extents; ///< Their product is the count of elements. None is negative.
  Memory memory = Memory::Auto;
  SourceLocation location; ///< For the error if it fails.
};

/// Ends an allocation of the same block early.
struct Free {
  const Symbol* buffer = nullptr;
};

/// Evaluates an expression for its effect.
struct Evaluate {
  Expr value;
};

/// Marks the statements that compute one Func.
struct Produce {
  std::string func;
  Block body;
  SourceLocation location; ///< Of the Func's first definition.
};

/// Runs its blocks at the same time, and waits for them all. They may wait for each other.
struct Fork {
  std::vector<Block> tasks;
};

struct Stmt : std::variant<Let, Store, For, If, Assert, Allocate, Free, Evaluate, Produce, Fork> {
  using variant::variant;

  template <typename T>
  T* as() {
    return std::get_if<T>(this);
  }
  template <typename T>
  const T* as() const {
    return std::get_if<T>(this);
  }
};

/// Calls `visit` on each expression of the statement itself, not of the blocks inside it.
void for_each_expr(Stmt& stmt, const std::function<void(Expr&)>& visit);
void for_each_expr(const Stmt& stmt, const std::function<void(Expr)>& visit);

/// Calls `visit` on each block directly inside the statement.
void for_each_block(Stmt& stmt, const std::function<void(Block&)>& visit);
void for_each_block(const Stmt& stmt, const std::function<void(const Block&)>& visit);

/// Calls `visit` on every statement at any depth, parents first.
void for_each_stmt(Block& block, const std::function<void(Stmt&)>& visit);
void for_each_stmt(const Block& block, const std::function<void(const Stmt&)>& visit);

} // namespace sylvite::ir
