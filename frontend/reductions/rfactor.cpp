// `Stage::rfactor`: cuts a reduction into partial results, and an update that merges them.
#include "frontend/definition.h"
#include "frontend/reductions/merge.h"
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

class Factoring {
public:
  Factoring(const RewrittenUpdate& rewritten, const std::vector<std::pair<RVar, Var>>& preserved)
      : rewritten_(rewritten), update_(rewritten.update), transforms_(rewritten),
        loops_(*update_.domain, transforms_.of_rvars), merges_(associative_merges()) {
    for (const auto& [rvar, var] : preserved) preserve(rvar.name(), var.name());
    check_loops();
  }

  FunctionPtr apply() {
    pipeline::StageSchedule schedule = remaining_schedule(rewritten_, rvars_);
    const FunctionPtr partial = partial_results();
    Definition merging = merge_of(partial);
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

  void check_loops() const {
    const bool commutes = std::ranges::all_of(merges_, &Merge::commutes);
    const Loop* preserved = nullptr;
    for (const Loop& loop : old_loops()) {
      if (!loop.is_reduction) continue;
      if (transforms_.names_a_var(loop.name)) {
        rewritten_.cannot(format("the RVar `{}` has the name of a Var", loop.name), "rename it");
      }
      if (var_for(loop.name)) {
        preserved = &loop;
      } else if (preserved && !commutes) {
        rewritten_.cannot(format("the order of its terms matters, and `{}` is inside `{}`",
                                 preserved->name, loop.name),
                          "preserve only the outermost RVars");
      }
    }
  }

  FunctionPtr partial_results() const {
    const Function& function = rewritten_.function;
    Names args = function.args;
    args.insert(args.end(), vars_.begin(), vars_.end());
    Terms starts;
    for (const Merge& merge : merges_) starts.push_back(merge.start);
    const FunctionPtr partial = start_intermediate(function, "intm", args, starts, rewritten_.site);
    install_update(partial, 1, partial_update(partial), *partial);
    inherit_stand_ins(function, partial);
    partial->requirements = loops_.requirements();
    if (std::ranges::any_of(merges_, &Merge::changes_rounding)) {
      partial->changed_rounding = rewritten_.site;
    }
    return partial;
  }

  /// The update as it was written, with a Var for each loop that is preserved.
  Definition partial_update(const FunctionPtr& partial) const {
    Definition result{.tree = update_.tree, .location = update_.location};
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

    const ReductionLoops::Point point = loops_.point_at(loop_values);
    const auto extended = [added = variables_named(vars_)](Terms args) {
      args.insert(args.end(), added.begin(), added.end());
      return args;
    };
    pipeline::TermRewrite rewrite([&](const TermPtr& term) {
      if (const auto* rvar = term->as<Term::ReductionVariable>())
        return point.rvars[rvar->dimension];
      if (!is_call_of(term, rewritten_.function)) return term;
      return calls_of(partial, extended(term->operands))[term->as<Term::FuncCall>()->component];
    });
    result.args = extended(rewrite(update_.args));
    // A new Var in the place of an RVar is not the loop of that dimension, and must not look like
    // it.
    for (size_t d = 0; d < update_.args.size(); ++d) {
      if (update_.args[d]->as<Term::Variable>() || !result.args[d]->as<Term::Variable>()) continue;
      result.args[d] = operation_term(Op::Add, {result.args[d], coordinate_literal(0)});
    }
    result.values = rewrite(update_.values);
    result.predicates = point.guards;
    for (const TermPtr& given : update_.predicates) result.predicates.push_back(rewrite(given));
    return result;
  }

  Definition merge_of(const FunctionPtr& partial) const {
    Definition result{.args = variables_named(rewritten_.function.args)};
    std::map<std::string, TermPtr> rvar_for_var;
    for (const Loop& loop : old_loops()) {
      const std::string* var = var_for(loop.name);
      if (var) rvar_for_var[*var] = add_rvar(result, loops_.dimension(loop.name));
    }

    const Terms earlier = calls_of(rewritten_.stage.function, result.args);
    const Terms later = calls_of(partial, variables_named(partial->args));
    const TermPtr is_needed = std::ranges::any_of(merges_, &Merge::needs_a_term)
                                  ? has_terms(*partial, partial->definitions[1], rewritten_.site)
                                  : nullptr;
    Terms values;
    for (size_t i = 0; i < merges_.size(); ++i) {
      const TermPtr merged = merges_[i].combine(earlier, later);
      const bool is_guarded = is_needed && merges_[i].needs_a_term;
      values.push_back(is_guarded ? operation_term(Op::Select, {is_needed, merged, earlier[i]})
                                  : merged);
    }
    result.values = pipeline::TermRewrite([&](const TermPtr& term) {
      const auto* var = term->as<Term::Variable>();
      return var && rvar_for_var.contains(var->name) ? rvar_for_var.at(var->name) : term;
    })(values);
    return result;
  }

  const RewrittenUpdate& rewritten_;
  const Definition& update_;
  SortedTransforms transforms_;
  ReductionLoops loops_;
  std::vector<Merge> merges_;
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
