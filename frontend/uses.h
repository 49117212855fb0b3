// What expressions refer to.
#pragma once

#include "frontend/access.h"

#include <string>
#include <string_view>
#include <vector>

namespace sylvite::frontend {

/// Each list is in order of first use.
struct Uses {
  explicit Uses(const std::vector<TermPtr>& roots);

  std::vector<std::string> vars;
  std::vector<TermPtr> rvars;
  std::vector<std::shared_ptr<ReductionDomain>> domains;
  std::vector<TermPtr> func_calls;
  std::vector<TermPtr> scatters;
  bool reads_image = false;
  bool has_random = false;
};

/// The other Funcs that some definitions of a Func need, at any depth, with all their stand-ins.
std::vector<std::shared_ptr<Function>>
producers_of(const Function& function, const std::vector<const pipeline::Definition*>& definitions);

/// Refuses a term that may change while the pipeline runs: it may use only Params, the shapes of
/// buffers and constants. The role is as in "the factor of a split".
void require_uniform(const TermPtr& term, std::string_view role, SourceLocation site);

/// The same, but it may also read an image at a place that is uniform.
TermPtr uniform_or_element(const TermPtr& term, std::string_view role, SourceLocation site);

/// A uniform Int(32).
TermPtr uniform_coordinate(const Expr& e, std::string_view role, SourceLocation site);
/// The same, or null for an undefined Expr.
TermPtr optional_coordinate(const Expr& e, std::string_view role, SourceLocation site);
/// The same, and not a constant below 1.
TermPtr positive_coordinate(const Expr& e, std::string_view role, SourceLocation site);

} // namespace sylvite::frontend
