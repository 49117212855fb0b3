// Lets the runs of an argmin merge in any order, by recording the rank of each winning term.
#pragma once

#include "frontend/reductions/merge.h"

#include <vector>

namespace sylvite::frontend {

/// A term's rank is its position in the order of the domain. Ranks are components after the Func's.
class Ranks {
public:
  /// Whether the order of the terms matters only to which of equal keys wins.
  static bool can_order(const std::vector<Merge>& merges);

  Ranks(const std::vector<Merge>& merges, const ReductionDomain& domain);

  /// For the Func's components and then the ranks. They all commute.
  const std::vector<Merge>& merges() const { return merges_; }

  /// The new ranks in an update that has these old values and RVars, and whose terms are rewritten.
  Merge::Values updates(const Merge::Values& old, const Merge::Values& rvars,
                        const std::function<TermPtr(const TermPtr&)>& rewrite) const;
  /// Whether a run that left these values had a term that was chosen for the component.
  TermPtr has_term(const Merge::Values& run, size_t component) const;

private:
  /// The component that holds the rank of what the choice takes.
  size_t rank_for(const Choice& choice) const;
  TermPtr rank_of(const Merge::Values& rvars) const;

  const ReductionDomain& domain_;
  ir::Type type_;
  size_t first_rank_;
  std::vector<Merge> merges_;
};

} // namespace sylvite::frontend
