// Linear inequalities over coordinates, which are what `known` asks about.
#pragma once

#include "ir/algebra/number.h"

#include <array>
#include <span>

namespace sylvite::ir {

class Conjecture;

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
    const Inequality* whole;
    const Term* omitted;
  };

  /// Gathers like terms.
  explicit Inequality(const Conjecture& conjecture);

  bool is_valid() const { return is_valid_; }
  Integer offset() const { return offset_; }
  /// The tallest first, since it may contain the others.
  std::span<const Term> terms() const { return {terms_.data(), count_}; }
  Rest without(const Term& term) const { return {this, &term}; }

  /// Factors stay this small so that no arithmetic on them can overflow.
  static bool is_modest(Integer factor) { return factor == static_cast<int32_t>(factor); }

private:
  static constexpr size_t max_terms = 16;
  /// A graph is read as a tree here, so only so much of it.
  static constexpr int max_branches = 64;

  void add(Expr e, int64_t factor);
  void add_atom(Expr atom, int64_t factor);

  Integer offset_ = 0;
  size_t count_ = 0;
  int branches_ = 0;
  bool is_valid_ = true;
  std::array<Term, max_terms> terms_;
};

/// An inequality as a rule states it: a few multiples of expressions, whose sum is at most 0.
class Conjecture {
public:
  Conjecture() {} // NOLINT(modernize-use-equals-default): that would clear the parts.

  Conjecture& plus(Expr e, Number factor) {
    if (count_ == parts_.size()) return plus(Number());
    parts_[count_++] = {&e.node(), modest(factor)};
    return *this;
  }
  Conjecture& plus(Inequality::Rest rest, Number factor) {
    rest_ = rest;
    rest_factor_ += modest(factor);
    return plus(Number(rest.whole->offset()) * factor);
  }
  Conjecture& plus(Number offset) {
    offset_ = offset_ + offset;
    return *this;
  }

  bool is_valid() const { return offset_.is_small(); }
  int64_t offset() const { return static_cast<int64_t>(offset_.value()); }

  /// Calls `visit(e, factor)` for each part.
  template <typename Visit>
  [[gnu::always_inline]] void for_each_part(const Visit& visit) const {
    if (rest_factor_ != 0) {
      for (const Inequality::Term& term : rest_.whole->terms()) {
        if (&term != rest_.omitted) visit(term.atom(), term.factor * rest_factor_);
      }
    }
    for (size_t i = 0; i < count_; ++i) visit(parts_[i].atom(), parts_[i].factor);
  }

private:
  int64_t modest(Number factor) {
    if (Inequality::is_modest(factor.value())) return static_cast<int64_t>(factor.value());
    offset_ = {};
    return 0;
  }

  Number offset_ = 0;
  Inequality::Rest rest_;
  int64_t rest_factor_ = 0;
  size_t count_ = 0;
  std::array<Inequality::Term, 8> parts_;
};

} // namespace sylvite::ir
