// Reductions that stand inside an expression. Each defines a Func, which is computed where it is
// used unless the caller supplies an undefined Func and schedules it.
#pragma once

#include <sylvite/func.h>

#include <string>
#include <utility>

namespace sylvite {
namespace Internal {

/// The Func that a reduction defines: a new one of that name, or the caller's own.
struct ReductionFunc {
  ReductionFunc(const char* name, CallSite site = {}) : func(name, site), site(site) {}
  ReductionFunc(const std::string& name, CallSite site = {}) : func(name, site), site(site) {}
  ReductionFunc(Func func, CallSite site = {}) : func(std::move(func)), site(site) {}

  Func func;
  SourceLocation site;
};

} // namespace Internal

// Over the one RDom that the term uses.
Expr sum(Expr term, const Internal::ReductionFunc& func = "sum");
Expr saturating_sum(Expr term, const Internal::ReductionFunc& func = "saturating_sum");
Expr product(Expr term, const Internal::ReductionFunc& func = "product");
Expr minimum(Expr term, const Internal::ReductionFunc& func = "minimum");
Expr maximum(Expr term, const Internal::ReductionFunc& func = "maximum");
/// The coordinates of the first extreme term, then its value.
Tuple argmin(Expr term, const Internal::ReductionFunc& func = "argmin");
Tuple argmax(Expr term, const Internal::ReductionFunc& func = "argmax");

// Over the given RDom. The variables of any other are free, as Vars are.
Expr sum(const RDom& domain, Expr term, const Internal::ReductionFunc& func = "sum");
Expr saturating_sum(const RDom& domain, Expr term,
                    const Internal::ReductionFunc& func = "saturating_sum");
Expr product(const RDom& domain, Expr term, const Internal::ReductionFunc& func = "product");
Expr minimum(const RDom& domain, Expr term, const Internal::ReductionFunc& func = "minimum");
Expr maximum(const RDom& domain, Expr term, const Internal::ReductionFunc& func = "maximum");
Tuple argmin(const RDom& domain, Expr term, const Internal::ReductionFunc& func = "argmin");
Tuple argmax(const RDom& domain, Expr term, const Internal::ReductionFunc& func = "argmax");

} // namespace sylvite
