// Takes a schedule apart into what it does to the Vars and what it does to the RVars.
#pragma once

#include "frontend/reductions/intermediate.h"

#include <map>
#include <string>
#include <vector>

namespace sylvite::frontend {

struct SortedTransforms {
  /// Refuses a schedule that fuses a Var with an RVar.
  explicit SortedTransforms(const RewrittenUpdate& rewritten);

  /// Whether one of the Func's Vars has the name, or a loop that came from them had it.
  bool names_a_var(const std::string& name) const;

  std::vector<pipeline::LoopTransform> of_vars;
  std::vector<pipeline::LoopTransform> of_rvars;

private:
  std::vector<std::string> var_names_;
};

/// The schedule of an update that has a pure loop for every dimension of the Func. It keeps what
/// was done to the Vars, and those loops of RVars that are named.
pipeline::StageSchedule remaining_schedule(const RewrittenUpdate& rewritten,
                                           const std::vector<std::string>& kept);

/// The loops that splits and fuses made of a domain, as a domain in their own right.
class ReductionLoops {
public:
  ReductionLoops(const ReductionDomain& domain, std::vector<pipeline::LoopTransform> transforms);

  ReductionDomain::Dimension dimension(const std::string& loop) const;
  /// What must hold of factors and extents that are known only when the pipeline runs.
  const std::vector<pipeline::Requirement>& requirements() const { return requirements_; }

  struct Point {
    std::vector<TermPtr> rvars;  ///< Those of the original domain.
    std::vector<TermPtr> guards; ///< False in a tail, which is outside that domain.
  };
  Point point_at(const std::map<std::string, TermPtr>& loop_values) const;

private:
  struct Span {
    Expr min;
    Expr extent;
  };
  /// What a transform consumed. A split has only `first`, and a fuse has its inner loop there.
  struct Step {
    Span first;
    Span second;
    bool has_tail = false;
  };

  Span take(const std::string& name);
  void require(const Expr& condition, const std::string& opening, const Expr& value);
  Step add(const pipeline::Split& split);
  Step add(const pipeline::Fuse& fuse);
  Step add(const pipeline::Rename& rename);

  const ReductionDomain& domain_;
  std::vector<pipeline::LoopTransform> transforms_;
  std::vector<Step> steps_;
  std::map<std::string, Span> spans_;
  std::vector<pipeline::Requirement> requirements_;
};

} // namespace sylvite::frontend
