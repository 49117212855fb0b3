// What is known at one place in a statement: the store of context that every pass asks.
#pragma once

#include "ir/algebra/builder.h"

#include <memory>
#include <optional>

namespace sylvite::ir {

enum class End : uint8_t { Lower, Upper };

/// Recording a fact costs nothing until somebody asks, and a query costs in proportion to the facts
/// that share variables with it. Facts that read mutable memory or have effects are not used.
class BoundsTracker {
public:
  /// Forgets, when it ends, the facts recorded since it began.
  class Scope {
  public:
    explicit Scope(BoundsTracker& tracker);
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope();

  private:
    BoundsTracker& tracker_;
    size_t fact_count_;
  };

  explicit BoundsTracker(Builder& builder);
  ~BoundsTracker();

  void bind(const Symbol* symbol, Expr value);
  /// Inside the loop, so `min <= variable <= max`.
  void enter_loop(const Symbol* variable, Expr min, Expr max);
  void assume(Expr condition);

  /// Decides the comparisons, mins, maxes, selects and divisions that the facts decide. It does
  /// not substitute bindings into the result.
  Expr simplify_with_context(Expr e);

  /// Whether the facts show that the condition holds, by every means below.
  bool can_prove(Expr condition);

  /// From the constant ranges of the variables.
  std::optional<int64_t> find_constant_bound(Expr e, End end);

  /// Also looks through bindings, cancels correlated terms and, where `e` is monotonic in a loop
  /// variable, substitutes the loop's symbolic ends.
  std::optional<int64_t> find_constant_bound_aggressive(Expr e, End end);

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace sylvite::ir
