// Recognises the values of an update that combine an old value with terms that do not read the
// Func.
#pragma once

#include "frontend/terms.h"

#include <optional>
#include <unordered_map>
#include <unordered_set>

namespace sylvite::frontend {

/// The type whose laws a value obeys. Outside `strict_float`, a float obeys those of the reals.
ir::Type law_type(ir::Type type);
/// Whether rules/ proves the operator associative and commutative.
bool regroups(Op op, ir::Type type);
/// Whether rules/ proves the laws that move subtractions about.
bool signs_regroup(ir::Type type);
/// The literal that the operator leaves no trace of, or null if there is none.
TermPtr identity_term(Op op, ir::Type type);

/// `op(old, term) - subtracted`, without the parts that are null. Only Add has a subtracted part.
struct Fold {
  std::optional<Op> op; ///< Empty if the value stays as it is.
  TermPtr old;          ///< A call of the Func, perhaps at another point than the one updated.
  TermPtr term;
  TermPtr subtracted;
};

/// Takes `value` where `key` beats the old value of a component, and otherwise keeps the old value.
struct Choice {
  int key_component = 0;
  TermPtr key;
  Op op = Op::Min; ///< The least key is the best, or the greatest.
  bool takes_ties = false;
  TermPtr old;
  TermPtr value;

  /// Whether a later key takes the place of an earlier one.
  TermPtr wins(const TermPtr& earlier, const TermPtr& later) const;
};

/// It recurses, so use it under `ir::run_on_large_stack`.
class FoldFinder {
public:
  FoldFinder(const Function& function, const pipeline::Definition& update);

  /// Whether a part of the update reads the Func. An `undef` counts, since it keeps the old value.
  bool reads_func(const TermPtr& term) const { return readers_.contains(term.get()); }
  /// Whether the Func's values decide which points are updated.
  bool steers_itself() const;
  /// The component, if the term is a call of the Func at the point that is updated.
  std::optional<int> old_component(const TermPtr& term) const;

  /// Of a value of the update, or a part of one, however it is spelled.
  std::optional<Fold> fold(const TermPtr& value, int component);
  /// Of the component's value, if its old value is that of the point that is updated.
  std::optional<Fold> fold_in_place(int component);
  std::optional<Choice> choice(const TermPtr& value, int component) const;

private:
  std::optional<Fold> as_written(const TermPtr& value, int component);
  std::optional<Fold> find(const TermPtr& value, int component);
  std::optional<Fold> find_step(const TermPtr& value, int component);
  std::optional<Fold> find_conditional(const TermPtr& value, int component);

  const Function& function_;
  const pipeline::Definition& update_;
  std::unordered_set<const Term*> readers_;
  std::vector<std::unordered_map<const Term*, std::optional<Fold>>> folds_; ///< By component.
};

} // namespace sylvite::frontend
