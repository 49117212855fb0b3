// The owner of one compilation's nodes and symbols. It interns nodes and never simplifies them.
#pragma once

#include "ir/core/expr.h"

#include <initializer_list>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace sylvite::ir {

class Arena {
public:
  /// Passes recurse over operands, so a taller expression is refused with a CompileError.
  static constexpr uint32_t max_height = 100'000;

  Arena();
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  const Symbol* declare(Symbol symbol);
  /// Pure functions of one name are one Callee, so that equal calls of them merge.
  const Callee* declare(Callee callee);

  /// The one node with these parts. Its type is not checked.
  Expr intern(Op op, Type type, std::span<const Expr> operands, Payload payload = 0);

  /// A node whose type follows from its operands: see `Typing`.
  Expr make(Op op, std::initializer_list<Expr> operands);
  Expr make(Op op, Type type, std::initializer_list<Expr> operands, Payload payload = 0) {
    return intern(op, type, {operands.begin(), operands.size()}, payload);
  }
  Expr with_operands(Expr e, std::span<const Expr> operands) {
    return intern(e.op(), e.type(), operands, e.node().payload);
  }

  /// A literal of any type. The value wraps or rounds to fit, unless the type is exact.
  Expr literal(Type type, Integer value);
  Expr float_literal(Type type, double value);
  Expr variable(const Symbol* symbol);
  Expr string(std::string_view text);
  /// The payload of a Shuffle that picks these lanes.
  Payload lanes_payload(std::vector<int> lanes);

  /// Records facts that the algebra has proved. Nodes start with none, except that a literal has
  /// its value and a variable has its symbol's facts.
  void learn(Expr e, const Facts& facts);

  /// One more than the greatest id so far.
  uint32_t node_count() const;
  uint32_t symbol_count() const;

private:
  struct Storage;
  std::unique_ptr<Storage> storage_;
};

/// The type of `op` on these operands. Its typing must not be `Given`.
Type result_type(Op op, std::span<const Expr> operands);

} // namespace sylvite::ir
