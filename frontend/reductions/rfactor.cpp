// `Stage::rfactor`: cuts a reduction into partial results, and an update that merges them.
#include "frontend/definition.h"
#include "frontend/reductions/merge.h"
#include "frontend/reductions/ranks.h"
#include "frontend/reductions/reduction_loops.h"
#include "ir/core/large_stack.h"
#include "ir/pipeline/term_walk.h"

#include <algorithm>

namespace sylvite {

using namespace frontend;

namespace {

using pipeline::Definition;
using pipeline::Loop;
using Terms = std::vector<TermPtr>;
using Names = std::vector<std::string>;

/// Adds a dimension to the definition's domain, and returns its RVar.
TermPtr add_rvar(Definition& definition, ReductionDomain::Dimension dimension) {
  if (!definition.domain) definition.domain = std::make_shared<ReductionDomain>();
  auto& dimensions = definition.domain->dimensions;
  dimensions.push_back(std::move(dimension));
  const Term::ReductionVariable rvar{definition.domain, static_cast<int>(dimensions.size()) - 1};
  return make_term(rvar, ir::types::i32);
}

/// `has_term` says of a component whether the later run has a term. Null means that it has.
Terms merged(const std::vector<Merge>& merges, const Terms& earlier, const Terms& later,
             const std::function<TermPtr(size_t)>& has_term) {
  Terms values;
  for (size_t i = 0; i < merges.size(); ++i) {
    const TermPtr both = merges[i].combine(earlier, later);
    const TermPtr guard = merges[i].needs_a_term ? has_term(i) : nullptr;
    values.push_back(guard ? operation_term(Op::Select, {guard, both, earlier[i]}) : both);
  }
  return values;
}

class Factoring {
public:
  Factoring(const RewrittenUpdate& rewritten, const std::vector<std::pair<RVar, Var>>& preserved)
      : rewritten_(rewritten), update_(rewritten.update), transforms_(rewritten),
        loops_(*update_.domain, transforms_.of_rvars), merges_(associative_merges()) {
    for (const auto& [rvar, var] : preserved) preserve(rvar.name(), var.name());
    check_names();
    keep_order();
  }

  FunctionPtr apply() {
    pipeline::StageSchedule schedule = remaining_schedule(rewritten_, rvars_);
    const FunctionPtr partial = partial_results();
    Definition merging = ranks_ ? merge_by_rank(partial) : merge_of(partial);
    merging.tree.schedule = std::move(schedule);
    rewritten_.replace(std::move(merging));
    return partial;
  }

private:
  std::vector<Merge> associative_merges() const {
    if (auto merges = find_merges(rewritten_.function, update_)) return std::move(*merges);
    rewritten_.cannot(
        "no law shows that the update is associative",
        "outside `strict_float`, write it as a sum, a product, a min, a max, a logical "
        "or bitwise fold, an argmin, an argmax, or a complex or 2x2 matrix product");
  }

  const std::vector<Loop>& old_loops() const { return update_.tree.schedule.loops; }

  /// The Var that takes the loop's place, or null.
  const std::string* var_for(const std::string& loop) const {
    const auto found = std::ranges::find(rvars_, loop);
    return found == rvars_.end() ? nullptr : &vars_[found - rvars_.begin()];
  }

  void preserve(const std::string& rvar, const std::string& var) {
    Names known;
    for (const Loop& loop : old_loops()) {
      if (loop.is_reduction) known.push_back(loop.name);
    }
    if (std::ranges::count(known, rvar) == 0) {
      rewritten_.cannot(format("it has no RVar `{}`", rvar), "name one of " + quote_all(known));
    }
    if (var_for(rvar))
      rewritten_.cannot(format("`{}` is named twice", rvar), "name each RVar once");
    if (transforms_.names_a_var(var) || std::ranges::count(vars_, var) != 0 ||
        (var != rvar && std::ranges::count(old_loops(), var, &Loop::name) != 0)) {
      rewritten_.cannot(format("the name `{}` is taken", var), "give each RVar a new Var");
    }
    rvars_.push_back(rvar);
    vars_.push_back(var);
  }

  void check_names() const {
    for (const Loop& loop : old_loops()) {
      if (!loop.is_reduction || !transforms_.names_a_var(loop.name)) continue;
      rewritten_.cannot(format("the RVar `{}` has the name of a Var", loop.name), "rename it");
    }
  }

  /// The runs of terms interleave if a loop that is preserved is inside one that is not.
  void keep_order() {
    if (std::ranges::all_of(merges_, &Merge::commutes)) return;
    const auto inner = std::ranges::find_if(
        old_loops(), [&](const Loop& loop) { return var_for(loop.name) != nullptr; });
    const auto outer = std::find_if(inner, old_loops().end(), [&](const Loop& loop) {
      return loop.is_reduction && !var_for(loop.name);
    });
    if (outer == old_loops().end()) return;
    if (!Ranks::can_order(merges_)) {
      rewritten_.cannot(format("the order of its terms matters, and `{}` is inside `{}`",
                               inner->name, outer->name),
                        "preserve only the outermost RVars");
    }
    ranks_.emplace(merges_, *update_.domain);
  }

  const std::vector<Merge>& partial_merges() const { return ranks_ ? ranks_->merges() : merges_; }

  FunctionPtr partial_results() const {
    const Function& function = rewritten_.function;
    Names args = function.args;
    args.insert(args.end(), vars_.begin(), vars_.end());
    Terms starts;
    for (const Merge& merge : partial_merges()) starts.push_back(merge.start);
    const FunctionPtr partial = start_intermediate(function, "intm", args, starts, rewritten_.site);
    append_update(partial, partial_update(partial));
    inherit_stand_ins(function, partial);
    partial->requirements = loops_.requirements();
    if (std::ranges::any_of(merges_, &Merge::changes_rounding)) {
      partial->changed_rounding = rewritten_.site;
    }
    return partial;
  }

  /// The update as it was written, with a Var for each loop that is preserved.
  Definition partial_update(const FunctionPtr& partial) const {
    Definition result{.tree = {rewritten_.moved_schedule()}, .location = update_.location};
    result.tree.schedule.transforms = transforms_.of_vars;
    std::map<std::string, TermPtr> loop_values;
    for (Loop& loop : result.tree.schedule.loops) {
      if (const std::string* var = var_for(loop.name)) {
        loop_values[loop.name] = variable_named(*var);
        loop.name = *var;
        loop.is_reduction = false;
      } else if (loop.is_reduction) {
        loop_values[loop.name] = add_rvar(result, loops_.dimension(loop.name));
      }
    }

    for (pipeline::Prefetch& prefetch : result.tree.schedule.prefetches) {
      for (std::string* loop : {&prefetch.at, &prefetch.from}) {
        if (const std::string* var = var_for(*loop)) *loop = *var;
      }
    }

    const ReductionLoops::Point point = loops_.point_at(loop_values);
    Terms old;
    pipeline::TermRewrite rewrite([&](const TermPtr& term) {
      const auto* rvar = term->as<Term::ReductionVariable>();
      if (rvar) return point.rvars[rvar->dimension];
      return is_call_of(term, rewritten_.function) ? old[term->as<Term::FuncCall>()->component]
                                                   : term;
    });
    for (const TermPtr& arg : update_.args) {
      // A new Var in the place of an RVar is not that dimension's loop, and must not look like it.
      const TermPtr place = rewrite(arg);
      const bool looks_pure = place->as<Term::Variable>() && !arg->as<Term::Variable>();
      result.args.push_back(looks_pure ? operation_term(Op::Add, {place, coordinate_literal(0)})
                                       : place);
    }
    for (const std::string& var : vars_) result.args.push_back(variable_named(var));
    old = calls_of(partial, result.args);
    result.values = rewrite(update_.values);
    if (ranks_) {
      const Terms ranks = ranks_->updates(old, point.rvars, std::ref(rewrite));
      result.values.insert(result.values.end(), ranks.begin(), ranks.end());
    }
    result.predicates = point.guards;
    for (const TermPtr& given : update_.predicates) result.predicates.push_back(rewrite(given));
    return result;
  }

  /// An update of `target` that has a loop for each that is preserved, and merges one run.
  Definition merging(const FunctionPtr& target, const FunctionPtr& partial,
                     const TermPtr& has_term) const {
    Definition result{.args = variables_named(target->args), .location = update_.location};
    std::map<std::string, TermPtr> rvar_for_var;
    for (const Loop& loop : old_loops()) {
      const std::string* var = var_for(loop.name);
      if (var) rvar_for_var[*var] = add_rvar(result, loops_.dimension(loop.name));
    }
    const Terms values =
        merged(partial_merges(), calls_of(target, result.args),
               calls_of(partial, variables_named(partial->args)), [&](size_t) { return has_term; });
    result.values = pipeline::TermRewrite([&](const TermPtr& term) {
      const auto* var = term->as<Term::Variable>();
      return var && rvar_for_var.contains(var->name) ? rvar_for_var.at(var->name) : term;
    })(values);
    return result;
  }

  Definition merge_of(const FunctionPtr& partial) const {
    const TermPtr has_term = std::ranges::any_of(merges_, &Merge::needs_a_term)
                                 ? has_terms(*partial, partial->definitions[1], rewritten_.site)
                                 : nullptr;
    return merging(rewritten_.stage.function, partial, has_term);
  }

  /// The Func has no room for ranks, so another finds the best run. The preserved loops stay, with
  /// one iteration each, for the schedule to name.
  Definition merge_by_rank(const FunctionPtr& partial) const {
    const Function& function = rewritten_.function;
    const FunctionPtr best = start_intermediate(
        function, "best", function.args, partial->definitions.front().values, rewritten_.site);
    append_update(best, merging(best, partial, nullptr));

    Definition result{.args = variables_named(function.args)};
    for (const auto& dimension : best->definitions.back().domain->dimensions) {
      add_rvar(result, {dimension.name, coordinate_literal(0), coordinate_literal(1)});
    }
    const Terms later = calls_of(best, result.args);
    result.values = merged(merges_, calls_of(rewritten_.stage.function, result.args), later,
                           [&](size_t component) { return ranks_->has_term(later, component); });
    return result;
  }

  const RewrittenUpdate& rewritten_;
  const Definition& update_;
  SortedTransforms transforms_;
  ReductionLoops loops_;
  std::vector<Merge> merges_;
  std::optional<Ranks> ranks_; ///< If the runs of an argmin interleave.
  Names rvars_;
  Names vars_; ///< One for each of `rvars_`.
};

} // namespace

Func Stage::rfactor(const std::vector<std::pair<RVar, Var>>& preserved, Internal::CallSite site) {
  const RewrittenUpdate rewritten(*this, "rfactor", site);
  FunctionPtr partial;
  ir::run_on_large_stack([&] { partial = Factoring(rewritten, preserved).apply(); });
  return Access::func(partial);
}

Func Stage::rfactor(const RVar& preserved, const Var& var, Internal::CallSite site) {
  return rfactor({{preserved, var}}, site);
}

} // namespace sylvite
