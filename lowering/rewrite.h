// The two ways in which passes walk statements: changing them in place, and making a tidy copy.
#pragma once

#include "ir/algebra/bounds_tracker.h"
#include "ir/algebra/substitute.h"
#include "lowering/vocabulary.h"

#include <functional>
#include <optional>

namespace sylvite::lowering {

/// Gives statements to put in place of one, or nothing to keep it.
using Replace = std::function<std::optional<Block>(Stmt&)>;

/// Offers each statement to `replace`, parents first, and then each statement that it returns.
/// Meanwhile the tracker, if there is one, knows the bindings, loops and conditions around it.
void replace_statements(Block& block, Builder& builder, ir::BoundsTracker* tracker,
                        const Replace& replace);

/// Copies statements under a substitution. The copy has no branch or check that is decided, no loop
/// that is empty or runs once, and no name for a literal or a variable.
class Copier {
public:
  enum class Symbols : uint8_t {
    Fresh, ///< The copy binds symbols of its own, so it may stand beside the original.
    Kept,  ///< The copy replaces the original.
  };

  /// With a tracker, expressions are also simplified by the context that they stand in.
  Copier(Builder& builder, Symbols symbols, ir::BoundsTracker* tracker = nullptr);

  ir::Substitution& substitution() { return substitution_; }
  Block operator()(const Block& block);
  /// Appends a copy of a loop that runs over another range.
  void copy_loop(const ir::For& loop, const Interval& range, Block& out);

private:
  Expr copy(Expr e);
  void copy_into(const Block& block, Block& out);
  void copy(const Stmt& stmt, Block& out);
  void copy(const ir::Let& let, Block& out);
  void copy(const ir::If& branch, Block& out);
  Block copy_assuming(const Block& block, Expr condition);
  const Symbol* rebind(const Symbol* symbol);

  Builder& builder_;
  Symbols symbols_;
  ir::BoundsTracker* tracker_;
  ir::Substitution substitution_;
};

/// A copy of a loop's body, with fresh symbols and a value in place of the loop's variable.
Block body_at(Builder& builder, const ir::For& loop, Expr value);

/// A loop like `model` over another variable and range.
ir::For loop_like(const ir::For& model, const Symbol* variable, const Interval& range, Block body);

} // namespace sylvite::lowering
