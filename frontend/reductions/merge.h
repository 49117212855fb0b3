// How the results of two runs of an update's terms merge into the result of both runs.
#pragma once

#include "frontend/reductions/fold.h"

#include <functional>
#include <optional>
#include <vector>

namespace sylvite::frontend {

/// For one component of the Func.
struct Merge {
  using Values = std::vector<TermPtr>;

  TermPtr start; ///< The value from which a run starts.
  /// The component, from all the values that the earlier and the later run leave.
  std::function<TermPtr(const Values& earlier, const Values& later)> combine;
  bool commutes = false;
  bool needs_a_term = false; ///< It is no identity that a run starts from, so none may be empty.
  bool changes_rounding = false;
  std::optional<Choice> choice; ///< If it goes with the best key, as in an argmin.
};

/// One for each component, or nothing unless rules/ proves that the update is associative. It
/// recurses, so use it under `ir::run_on_large_stack`.
std::optional<std::vector<Merge>> find_merges(const Function& function,
                                              const pipeline::Definition& update);

/// Fills in the components that are the parts of a complex product or of a product of matrices.
void find_tuple_products(const FoldFinder& finder, const std::vector<TermPtr>& values,
                         std::vector<Merge>& merges);

} // namespace sylvite::frontend
