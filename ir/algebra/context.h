// The bindings, loops and conditions around a place in a statement, found by symbol.
#pragma once

#include "ir/algebra/interval.h"

#include <optional>
#include <vector>

namespace sylvite::ir {

class Context {
public:
  struct Fact {
    enum class Kind : uint8_t { Binding, Loop, Condition } kind;
    const Symbol* symbol; ///< For a condition, its innermost one.
    Expr condition;
    std::optional<Interval> interval; ///< Of the symbol. A condition is solved when first needed.
    int previous = none;              ///< The fact before this about the same symbol.
  };
  static constexpr int none = -1;

  explicit Context(Builder& builder) : builder_(builder) {}

  size_t size() const { return facts_.size(); }
  void add(Fact fact);
  void truncate(size_t size);

  /// False only if there is no fact about any symbol of `e`.
  bool may_concern(Expr e) const { return (e.node().symbols & symbols_) != 0; }

  /// The place of the binding or loop that introduced the symbol, or `none`.
  int definition_of(const Symbol* symbol) const;
  const Fact& operator[](int place) const { return facts_[place]; }

  /// The bindings, loops and conditions that are filed under the symbol, the latest first.
  std::vector<Fact> facts_about(const Symbol* symbol) const;

  /// Calls `visit` with intervals that hold the symbol, the latest first, until it returns true.
  template <typename Visit>
  bool any_interval(const Symbol* symbol, const Visit& visit) {
    for (int at = latest(symbol); at != none; at = facts_[at].previous) {
      if (visit(interval_at(at))) return true;
    }
    return false;
  }

  /// Whether this very condition or its negation was assumed, and which.
  std::optional<bool> truth_of(Expr condition) const;

private:
  int latest(const Symbol* symbol) const {
    return symbol->id < latest_.size() ? latest_[symbol->id] : none;
  }
  Interval interval_at(int place);

  Builder& builder_;
  std::vector<Fact> facts_;
  std::vector<int> latest_; ///< By symbol id.
  uint64_t symbols_ = 0;
};

/// The symbol of greatest rank that `e` uses, or null.
const Symbol* innermost_symbol(Expr e);

} // namespace sylvite::ir
