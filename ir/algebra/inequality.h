// A linear inequality over coordinates, which is what the `inequalities` rules match.
#pragma once

#include "ir/algebra/number.h"

#include <array>
#include <span>

namespace sylvite::ir {

/// `factor*atom + ... + offset <= 0`, where no atom is a sum or a constant multiple. It has a fixed
/// capacity and makes no node. One that outgrows it is invalid, and so is never shown to hold.
class Inequality {
public:
  struct Term {
    const Node* node;
    int64_t factor;

    Expr atom() const { return Expr(node); }
  };

  /// All of an inequality's left side but one term.
  struct Rest {
    const Inequality& whole;
    const Term* omitted;
  };

  Inequality() {} // NOLINT(modernize-use-equals-default): that would clear the terms.

  /// Each adds to the left side.
  Inequality& plus(Expr e, Number factor);
  Inequality& plus(Rest rest, Number factor);
  Inequality& plus(Number offset) {
    offset_ = offset_ + offset;
    return *this;
  }

  bool is_valid() const { return offset_.is_known(); }
  Number offset() const { return offset_; }
  /// The tallest first, since it may contain the others.
  std::span<const Term> terms() const { return {terms_.data(), count_}; }
  Rest without(const Term& term) const { return {*this, &term}; }
  Rest left_side() const { return {*this, nullptr}; }

private:
  static constexpr size_t max_terms = 16;
  /// A graph is read as a tree here, so only so much of it.
  static constexpr int max_nodes_read = 96;

  void add(Expr e, int64_t factor);
  void add_atom(Expr atom, int64_t factor);
  void invalidate() { offset_ = {}; }

  Number offset_ = 0;
  size_t count_ = 0;
  int nodes_read_ = 0;
  std::array<Term, max_terms> terms_;
};

} // namespace sylvite::ir
