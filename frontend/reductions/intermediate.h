// What the directives that move a reduction into a new Func have in common.
#pragma once

#include "frontend/terms.h"

#include <string>
#include <string_view>
#include <vector>

namespace sylvite::frontend {

using FunctionPtr = std::shared_ptr<Function>;

/// The update that a directive rewrites.
struct RewrittenUpdate {
  /// Refuses a stage that has no RDom.
  RewrittenUpdate(const Stage& handle, std::string_view directive, SourceLocation site);

  [[noreturn]] void cannot(const std::string& reason, const std::string& help) const;
  /// What of the schedule goes with the terms to a new Func.
  pipeline::StageSchedule moved_schedule() const;
  /// Puts what is left of the update in its place.
  void replace(pipeline::Definition remainder) const;

  StageParts stage;
  const Function& function;
  const pipeline::Definition update; ///< With the schedule of the stage, and no specializations.
  std::string_view directive;
  SourceLocation site;
};

bool is_prefetch_of(const pipeline::Prefetch& prefetch, const Function& function);

std::vector<TermPtr> variables_named(const std::vector<std::string>& names);
/// A call for each component.
std::vector<TermPtr> calls_of(const FunctionPtr& function, const std::vector<TermPtr>& args);

/// A Func with only its pure definition. It is stored like `source` in the dimensions that they
/// share.
FunctionPtr start_intermediate(const Function& source, std::string_view suffix,
                               const std::vector<std::string>& args,
                               const std::vector<TermPtr>& values, SourceLocation site);
/// Gives it the stand-ins that `source` has, for the Funcs that it calls.
void inherit_stand_ins(const Function& source, const FunctionPtr& intermediate);

/// The terms that one component of a new Func folds.
struct Sum {
  Op op;
  TermPtr term;
};

/// A Func that folds the sums over the points that the update visits, with default loops. It has
/// the dimensions of `source`, less those of the `dropped` Vars.
FunctionPtr fold_beside(const Function& source, const pipeline::Definition& update,
                        std::string_view suffix, const std::vector<Sum>& sums,
                        const std::vector<std::string>& dropped, SourceLocation site);

/// The update's pure Vars on which neither the term nor the points that it visits depend.
std::vector<std::string> unused_variables(const pipeline::Definition& update, const TermPtr& term);

/// For a Func from `fold_beside` that the user may not schedule: computes it once, where that is
/// safe.
void place_by_default(const FunctionPtr& function, SourceLocation site);

bool is_scatter(const pipeline::Definition& update);
/// A condition on the Func's Vars: the update has a term for that point. Null if it always has.
TermPtr has_terms(const Function& function, const pipeline::Definition& update,
                  SourceLocation site);

} // namespace sylvite::frontend
