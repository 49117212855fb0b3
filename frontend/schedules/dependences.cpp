#include "frontend/schedules/dependences.h"

#include "frontend/definition.h"
#include "frontend/reductions/merge.h"
#include "frontend/scratch_ir.h"
#include "frontend/uses.h"
#include "ir/core/large_stack.h"
#include "ir/pipeline/scatter.h"

#include <algorithm>

namespace sylvite::frontend {
namespace {

using pipeline::Definition;
using Terms = std::vector<TermPtr>;

Terms calls_in(const Terms& roots, const Function& function) {
  Terms found = Uses(roots).func_calls;
  std::erase_if(found, [&](const TermPtr& call) { return !is_call_of(call, function); });
  return found;
}

bool is_coupled_tuple(const Function& function, const Definition& update) {
  for (int i = 0; const TermPtr& value : update.values) {
    for (const TermPtr& call : calls_in({value}, function)) {
      if (call->as<Term::FuncCall>()->component != i) return true;
    }
    ++i;
  }
  return false;
}

/// Two iterations of an update, the second of which is further along one dimension. For -1 they are
/// any two, and each keeps its own range.
class IterationPair {
public:
  IterationPair(const ReductionDomain& domain, int dimension) {
    for (int d = 0; d < std::ssize(domain.dimensions); ++d) {
      const ir::Facts range = scratch_.range_of(domain.dimensions[d]);
      const ir::Facts extent = first_.coordinate(domain.dimensions[d].extent).facts();
      const int64_t last_step =
          extent.has_max() ? std::max<int64_t>(extent.max - 1, 1) : extent.max;
      first_point_.push_back(unknown(range));
      second_point_.push_back(
          d == dimension ? builder_.add(first_point_[d], unknown({1, last_step})) : unknown(range));
    }
  }

  /// Whether the first iteration's `a` is never the second's `b`.
  bool differ(const Terms& a, const Terms& b) {
    ir::Expr same = builder_.boolean(true);
    for (size_t d = 0; d < a.size(); ++d) {
      same = builder_.both(same, builder_.eq(first_.coordinate(a[d]), second_.coordinate(b[d])));
    }
    return same.is_false();
  }

private:
  ir::Expr unknown(const ir::Facts& facts) { return scratch_.unknown(ir::types::exact, facts); }

  /// Everything but an RVar is the same in both iterations.
  pipeline::Importer importer_at(const std::vector<ir::Expr>& point) {
    return {builder_, [this, &point](const Term& term, std::span<const ir::Expr> operands) {
              const auto* rvar = term.as<Term::ReductionVariable>();
              return rvar ? point[rvar->dimension] : scratch_.resolve(term, operands);
            }};
  }

  ScratchIr scratch_;
  ir::Builder& builder_ = scratch_.builder();
  std::vector<ir::Expr> first_point_;
  std::vector<ir::Expr> second_point_;
  pipeline::Importer first_ = importer_at(first_point_);
  pipeline::Importer second_ = importer_at(second_point_);
};

} // namespace

bool iterations_are_independent(const Function& function, const Definition& update, int dimension) {
  std::vector<Terms> writes;
  std::vector<Terms> accesses;
  for (const pipeline::Assignment& assignment : assignments_of(update)) {
    const Definition one{assignment.args, assignment.values, update.domain, update.predicates};
    writes.push_back(one.args);
    accesses.push_back(one.args);
    for (const TermPtr& read : calls_in(terms_in(one), function))
      accesses.push_back(read->operands);
  }
  bool independent = true;
  ir::run_on_large_stack([&] {
    IterationPair ordered(*update.domain, dimension);
    IterationPair any(*update.domain, -1);
    const auto differ = [&](const Terms& a, const Terms& b) {
      return ordered.differ(a, b) || any.differ(a, b);
    };
    for (const Terms& write : writes) {
      for (const Terms& access : accesses) {
        independent = independent && differ(write, access) && differ(access, write);
      }
    }
  });
  return independent;
}

bool is_ordered_tuple(const Function& function, const Definition& update) {
  if (!is_coupled_tuple(function, update)) return false;
  bool is_free = false;
  ir::run_on_large_stack([&] {
    const auto merges = find_merges(function, update);
    const auto commutes = [](const Merge& merge) { return merge.commutes || merge.choice; };
    is_free = merges && std::ranges::all_of(*merges, commutes);
  });
  return !is_free;
}

bool is_commutative_reduction(const Function& function, const Definition& update) {
  if (assignments_of(update).size() > 1) return false;
  bool commutes = false;
  ir::run_on_large_stack([&] {
    const auto merges = find_merges(function, update);
    commutes = merges && std::ranges::all_of(*merges, &Merge::commutes);
  });
  return commutes;
}

} // namespace sylvite::frontend
