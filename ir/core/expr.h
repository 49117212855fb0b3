// Expressions: immutable nodes of a graph, interned in an Arena, so that equal means identical.
#pragma once

#include "ir/core/op.h"
#include "ir/core/type.h"

#include <bit>
#include <cstdint>
#include <functional>
#include <limits>
#include <span>
#include <string>
#include <vector>

namespace sylvite::ir {

/// What is true of every lane of an integer or bool value, wherever it is evaluated.
struct Facts {
  static constexpr int64_t no_min = std::numeric_limits<int64_t>::min();
  static constexpr int64_t no_max = std::numeric_limits<int64_t>::max();

  int64_t min = no_min;
  int64_t max = no_max;
  int64_t modulus = 1; ///< The value is `remainder` plus a multiple of this.
  int64_t remainder = 0;

  bool has_min() const { return min != no_min; }
  bool has_max() const { return max != no_max; }
};

/// A variable or a buffer. It is bound once, and its name is for printing only.
struct Symbol {
  enum class Role : uint8_t {
    Value,
    Constant,       ///< In a rule, a wildcard that matches only literals.
    Buffer,         ///< The address of memory that the pipeline writes.
    ReadOnlyBuffer, ///< The address of memory that does not change while the pipeline runs.
  };

  std::string name;
  Type type; ///< Of the value, or of the buffer's elements. As a Variable, a buffer is a handle.
  Role role = Role::Value;
  Facts facts;     ///< For a buffer, the modulus is the alignment of its address in bytes.
  int depth = 0;   ///< How many loops enclose its binding. It orders the terms of a sum.
  uint32_t id = 0; ///< Dense within the arena, which sets it.

  bool is_buffer() const { return role == Role::Buffer || role == Role::ReadOnlyBuffer; }
  uint64_t mask() const { return uint64_t{1} << (id % 64); }
  /// Orders symbols from the outermost loop inwards.
  uint64_t rank() const { return (static_cast<uint64_t>(depth) << 32) + id + 1; }
};

/// What a Call calls.
struct Callee {
  enum class Linkage : uint8_t {
    PureFunction, ///< A C function whose result depends on its arguments alone.
    Function,     ///< Any other C function. Calls of different Callees are never merged.
    Instruction,  ///< A machine instruction that rules/ declares.
  };

  std::string name;
  Linkage linkage = Linkage::PureFunction;
  uint32_t id = 0; ///< Dense within the arena, which sets it.
};

/// What tells a node from others with the same operator, type and operands: a literal's value, a
/// Query, or the address of a Symbol, a Callee, a string or a shuffle's lanes in the arena.
using Payload = Integer;

class Expr;

/// Things that a node or anything below it does.
enum Trait : uint8_t {
  ReadsMemory = 1,
  ReadsMutableMemory = 2, ///< So its value may change at any store.
  HasEffect = 4,
  HasLikely = 8,
};

/// The storage behind an Expr. Its operands follow it in memory.
struct Node {
  Op op;
  uint8_t traits;
  uint16_t arity;
  Type type;
  uint32_t id;
  uint32_t hash;    ///< Of the structure, so it is the same in every run.
  uint64_t symbols; ///< The union of `Symbol::mask` over every symbol used.
  uint32_t size;    ///< Its node count as a tree, saturating.
  uint32_t height;
  uint64_t innermost; ///< The greatest `Symbol::rank` of any symbol used, or 0.
  Payload payload;
  Facts facts;
};

/// A handle to a node, valid as long as its arena. A default one is null and tests false.
class Expr {
public:
  Expr() = default;
  explicit Expr(const Node* node) : node_(node) {}
  explicit operator bool() const { return node_ != nullptr; }
  friend bool operator==(Expr, Expr) = default;

  const Node& node() const { return *node_; }
  Op op() const { return node_->op; }
  bool is(Op op) const { return node_->op == op; }
  Type type() const { return node_->type; }
  /// Dense within the arena, and greater than the id of each operand.
  uint32_t id() const { return node_->id; }
  uint32_t size() const { return node_->size; }
  const Facts& facts() const { return node_->facts; }
  bool has(Trait trait) const { return (node_->traits & trait) != 0; }
  /// False only if the expression certainly does not use the symbol. See also `uses`.
  bool may_use(const Symbol* symbol) const { return (node_->symbols & symbol->mask()) != 0; }

  std::span<const Expr> operands() const {
    return {reinterpret_cast<const Expr*>(node_ + 1), node_->arity};
  }
  Expr operator[](size_t index) const { return operands()[index]; }

  /// The value of an integer, bool or handle Literal.
  Integer integer() const { return node_->payload; }
  /// The value of a floating Literal.
  double floating() const { return std::bit_cast<double>(static_cast<uint64_t>(node_->payload)); }
  bool is_integer(Integer value) const {
    return is(Op::Literal) && !type().is_floating() && integer() == value;
  }
  bool is_true() const { return is_integer(1); }
  bool is_false() const { return is_integer(0); }

  bool has_symbol() const {
    return is(Op::Variable) || is(Op::Load) || is(Op::MaskedLoad) || is(Op::Address);
  }
  const Symbol* symbol() const { return pointer<Symbol>(); }
  const Callee& callee() const { return *pointer<Callee>(); }
  const std::string& string() const { return *pointer<std::string>(); }
  const std::vector<int>& shuffled_lanes() const { return *pointer<std::vector<int>>(); }
  Query query() const { return static_cast<Query>(node_->payload); }

private:
  template <typename T>
  const T* pointer() const {
    return std::bit_cast<const T*>(static_cast<uintptr_t>(node_->payload));
  }

  const Node* node_ = nullptr;
};

/// The payload of a node that refers to something that its arena owns.
inline Payload payload_of(const void* owned) {
  return std::bit_cast<uintptr_t>(owned);
}

} // namespace sylvite::ir

template <>
struct std::hash<sylvite::ir::Expr> {
  size_t operator()(sylvite::ir::Expr e) const noexcept { return e.id(); }
};
