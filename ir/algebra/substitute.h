// Replaces parts of expressions, and simplifies what is built around the replacements.
#pragma once

#include "ir/algebra/builder.h"
#include "ir/core/traverse.h"

namespace sylvite::ir {

/// Replaces variables by expressions, all at once. One memo serves every expression given to it.
class Substitution {
public:
  explicit Substitution(Builder& builder) : builder_(builder) {}

  /// No expression that uses the symbol may have been substituted into yet.
  void bind(const Symbol* symbol, Expr value) {
    symbols_ |= symbol->mask();
    memo_.set(builder_.variable(symbol), value);
  }

  /// Also moves the loads and addresses of a buffer to the other symbol.
  void rename(const Symbol* symbol, const Symbol* other) { bind(symbol, builder_.variable(other)); }

  /// The symbol that a buffer was renamed to, or else the buffer itself.
  const Symbol* renamed(const Symbol* buffer) const {
    const Expr* other = memo_.find(builder_.variable(buffer));
    return other ? other->symbol() : buffer;
  }

  Expr operator()(Expr e) {
    if ((e.node().symbols & symbols_) == 0) return e;
    if (const Expr* known = memo_.find(e)) return *known;
    Expr result = map_operands(builder_, e, [&](Expr operand) { return (*this)(operand); });
    if (e.has_symbol() && result.has_symbol() && renamed(e.symbol()) != e.symbol()) {
      result = builder_.build(result.op(), result.type(), result.operands(),
                              payload_of(renamed(e.symbol())));
    }
    memo_.set(e, result);
    return result;
  }

private:
  Builder& builder_;
  uint64_t symbols_ = 0;
  ExprMap<Expr> memo_;
};

inline Expr substitute(Builder& builder, Expr e, const Symbol* symbol, Expr value) {
  Substitution substitution(builder);
  substitution.bind(symbol, value);
  return substitution(e);
}

} // namespace sylvite::ir
