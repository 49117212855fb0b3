// Works out where a value that holds `undef` may be stored.
#pragma once

#include "ir/core/traverse.h"
#include "lowering/vocabulary.h"

namespace sylvite::lowering {

class UndefinedValues {
public:
  explicit UndefinedValues(Builder& builder) : builder_(builder) {}

  /// An expression that stands for `undef` until `separate` sees it.
  Expr make(ir::Type type);

  struct Separated {
    Expr value; ///< Has no `undef`, and is right wherever `defined` holds.
    Expr defined;
  };

  Separated separate(Expr e);

private:
  Separated separate_choice(Expr choice);

  Builder& builder_;
  const ir::Callee* marker_ = nullptr;
  ir::ExprMap<Separated> memo_;
};

} // namespace sylvite::lowering
