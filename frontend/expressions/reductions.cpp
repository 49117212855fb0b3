#include "frontend/definition.h"
#include "frontend/expressions/coercion.h"
#include "frontend/uses.h"
#include "ir/pipeline/ownership.h"
#include "ir/pipeline/term_walk.h"

#include <sylvite/fixed_point.h>
#include <sylvite/operators.h>
#include <sylvite/reductions.h>

namespace sylvite {

using namespace frontend;
using Internal::ReductionFunc;

namespace {

/// The Func of a reduction, which has an argument for each variable that is free in the term.
class Reduction {
public:
  /// Without a domain, the reduction is over the only one that the term uses.
  Reduction(const RDom* domain, const Expr& term, const ReductionFunc& target)
      : func_(target.func), site_(target.site) {
    require_number(term, func_.name());
    if (func_.defined()) {
      refuse(site_, format("a reduction cannot define `{}`: it has a definition", func_.name()),
             "give it a new Func");
    }
    domain_ = domain ? Access::domain(*domain) : only_domain(term);
    std::vector<TermPtr> roots{Access::term(term)};
    if (domain_) roots.insert(roots.end(), domain_->predicates.begin(), domain_->predicates.end());
    term_ = Access::expr(abstract(roots).front(), site_);
    if (!Uses({Access::term(term_)}).domains.empty()) return;
    const ir::Diagnostic unused{.location = site_,
                                .message =
                                    format("the term of `{}` does not use its RDom", func_.name()),
                                .help = "make the term depend on an RVar"};
    if (!domain_) ir::fail(unused);
    // As in Halide, the term then counts once.
    ir::warn(unused);
  }

  const Expr& term() const { return term_; }
  /// The running value, to define and to update.
  FuncRef state() const { return func_(parameters_, site_); }
  FuncRef result() const { return func_(arguments_, site_); }

  std::vector<Expr> position() const {
    std::vector<Expr> rvars;
    for (int d = 0; d < std::ssize(domain_->dimensions); ++d) {
      rvars.push_back(node(Term::ReductionVariable{domain_, d}, Int(32), {}, site_));
    }
    return rvars;
  }

private:
  std::shared_ptr<ReductionDomain> only_domain(const Expr& term) const {
    const Uses uses({Access::term(term)});
    if (uses.domains.size() > 1) {
      refuse(site_, format("the term of `{}` uses more than one RDom", func_.name()),
             "name the one to reduce over, as in `sum(r, term)`");
    }
    return uses.domains.empty() ? nullptr : uses.domains[0];
  }

  /// Collects the free variables, and replaces those that are RVars by Vars.
  std::vector<TermPtr> abstract(const std::vector<TermPtr>& roots) {
    return pipeline::TermRewrite([&](const TermPtr& term) {
      const auto* rvar = term->as<Term::ReductionVariable>();
      if (rvar ? rvar->domain == domain_ : !term->as<Term::Variable>()) return term;
      for (size_t i = 0; i < arguments_.size(); ++i) {
        if (Access::term(arguments_[i])->node == term->node) return Access::term(parameters_[i]);
      }
      arguments_.push_back(Access::expr(term));
      return Access::term(parameters_.emplace_back(rvar ? Expr(Var()) : Access::expr(term)));
    })(roots);
  }

  Func func_;
  SourceLocation site_;
  std::shared_ptr<ReductionDomain> domain_;
  Expr term_;
  std::vector<Expr> parameters_;
  std::vector<Expr> arguments_;
};

using Combine = Expr (*)(Expr, Expr);

Expr fold(const Reduction& reduction, const Expr& identity, Combine combine) {
  reduction.state() = cast(reduction.term().type(), identity);
  reduction.state() = combine(reduction.state(), reduction.term());
  return reduction.result();
}

Expr least(const Reduction& reduction) {
  return fold(reduction, reduction.term().type().max(), min);
}

Expr greatest(const Reduction& reduction) {
  return fold(reduction, reduction.term().type().min(), max);
}

Tuple find_best(const Reduction& reduction, const Expr& worst, Combine is_better) {
  std::vector<Expr> candidate = reduction.position();
  const auto value_index = static_cast<int>(candidate.size());
  std::vector<Expr> initial(candidate.size(), 0);
  initial.push_back(worst);
  candidate.push_back(reduction.term());
  reduction.state() = Tuple(initial);
  reduction.state() = select(is_better(reduction.term(), reduction.state()[value_index]),
                             Tuple(candidate), reduction.state());
  return reduction.result();
}

Tuple find_least(const Reduction& reduction) {
  return find_best(reduction, reduction.term().type().max(), operator<);
}

Tuple find_greatest(const Reduction& reduction) {
  return find_best(reduction, reduction.term().type().min(), operator>);
}

} // namespace

Expr sum(Expr term, const ReductionFunc& func) {
  return fold({nullptr, term, func}, 0, operator+);
}

Expr sum(const RDom& domain, Expr term, const ReductionFunc& func) {
  return fold({&domain, term, func}, 0, operator+);
}

Expr saturating_sum(Expr term, const ReductionFunc& func) {
  return fold({nullptr, term, func}, 0, saturating_add);
}

Expr saturating_sum(const RDom& domain, Expr term, const ReductionFunc& func) {
  return fold({&domain, term, func}, 0, saturating_add);
}

Expr product(Expr term, const ReductionFunc& func) {
  return fold({nullptr, term, func}, 1, operator*);
}

Expr product(const RDom& domain, Expr term, const ReductionFunc& func) {
  return fold({&domain, term, func}, 1, operator*);
}

Expr minimum(Expr term, const ReductionFunc& func) {
  return least({nullptr, term, func});
}

Expr minimum(const RDom& domain, Expr term, const ReductionFunc& func) {
  return least({&domain, term, func});
}

Expr maximum(Expr term, const ReductionFunc& func) {
  return greatest({nullptr, term, func});
}

Expr maximum(const RDom& domain, Expr term, const ReductionFunc& func) {
  return greatest({&domain, term, func});
}

Tuple argmin(Expr term, const ReductionFunc& func) {
  return find_least({nullptr, term, func});
}

Tuple argmin(const RDom& domain, Expr term, const ReductionFunc& func) {
  return find_least({&domain, term, func});
}

Tuple argmax(Expr term, const ReductionFunc& func) {
  return find_greatest({nullptr, term, func});
}

Tuple argmax(const RDom& domain, Expr term, const ReductionFunc& func) {
  return find_greatest({&domain, term, func});
}

} // namespace sylvite
