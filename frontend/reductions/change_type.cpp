// `Func::change_type`: moves a Func's definitions to a new Func of another type.
#include "frontend/definition.h"
#include "frontend/reductions/intermediate.h"
#include "frontend/reductions/range_proof.h"
#include "frontend/reductions/retype.h"
#include "frontend/uses.h"
#include "ir/core/large_stack.h"
#include "ir/pipeline/call_graph.h"
#include "ir/pipeline/ownership.h"
#include "ir/pipeline/term_walk.h"

#include <algorithm>

namespace sylvite {

using namespace frontend;

namespace {

using pipeline::Definition;
using Terms = std::vector<TermPtr>;

class TypeChange {
public:
  TypeChange(FunctionPtr function, ir::Type type, bool is_unsafe, SourceLocation site)
      : function_(std::move(function)), type_(type), is_unsafe_(is_unsafe), site_(site) {
    for (int i = 0; i < std::ssize(function_->types); ++i) {
      proofs_.push_back(is_unsafe ? RangeProof{replacement_start(ranges_, *function_, i, type)}
                                  : prove_range(ranges_, *function_, i, type, site));
    }
  }

  FunctionPtr apply() {
    const Function& function = *function_;
    Terms starts;
    for (size_t i = 0; i < proofs_.size(); ++i) {
      starts.push_back(proofs_[i].start ? proofs_[i].start
                                        : retype_(function.definitions.front().values[i]));
    }
    retyped_ =
        start_intermediate(function, to_string(public_type(type_)), function.args, starts, site_);
    for (size_t index = 1; index < function.definitions.size(); ++index) {
      append_update(retyped_, retype(function.definitions[index]));
    }
    inherit_stand_ins(function, retyped_);
    record_proofs();
    move_schedule();
    leave_cast();
    return retyped_;
  }

private:
  TermPtr retyped_call(const Terms& args, int component) const {
    return make_term(Term::FuncCall{retyped_, component}, type_, args);
  }

  Definition retype(const Definition& update) {
    pipeline::TermRewrite through_cast([&](const TermPtr& term) {
      if (!is_call_of(term, *function_)) return term;
      return cast_term(term->type,
                       retyped_call(term->operands, term->as<Term::FuncCall>()->component));
    });
    Definition result{.args = through_cast(update.args),
                      .domain = update.domain,
                      .predicates = through_cast(update.predicates),
                      .location = update.location};
    FoldFinder finder(*function_, update);
    for (int i = 0; i < std::ssize(update.values); ++i) {
      const TermPtr& value = update.values[i];
      TermPtr changed;
      if (!finder.reads_func(value) || value->as<Term::Undefined>()) {
        changed = retype_(value);
      } else if (const auto scan = scan_in_place(finder, update, i)) {
        if (!proofs_[i].computes_at_old_type && !type_.is_bool()) {
          changed = operation_term(*scan->op, {retyped_call(through_cast(scan->old->operands), i),
                                               retyped_call(result.args, i)});
        }
      } else if (const auto fold = fold_through_strict(finder, value, i);
                 fold && !proofs_[i].computes_at_old_type) {
        changed =
            retype_.fold(*fold, retyped_call(through_cast(fold->old->operands), i), is_unsafe_);
      }
      result.values.push_back(changed ? changed : cast_term(type_, through_cast(value)));
    }
    return result;
  }

  void record_proofs() const {
    retyped_->requirements = std::exchange(function_->requirements, {});
    retyped_->changed_rounding = function_->changed_rounding;
    for (const RangeProof& proof : proofs_) {
      std::ranges::copy(proof.requirements, std::back_inserter(retyped_->requirements));
      if (proof.changes_rounding) retyped_->changed_rounding = site_;
    }
  }

  void move_schedule() const {
    for (size_t index = 0; index < function_->definitions.size(); ++index) {
      std::swap(function_->definitions[index].tree, retyped_->definitions[index].tree);
      redirect_prefetches(retyped_->definitions[index].tree);
    }
    std::swap(function_->schedule, retyped_->schedule);
    move_placements(*retyped_);
    for (const auto& producer : producers_of(*retyped_, pipeline::all_definitions(*retyped_))) {
      move_placements(*producer);
    }
  }

  /// Funcs that were placed in the loops go where the loops went.
  void move_placements(Function& function) const {
    pipeline::FuncSchedule& schedule = function.schedule;
    for (pipeline::Placement* place : {&schedule.compute, &schedule.store, &schedule.hoist}) {
      if (!place->level || place->level->function.lock() != function_) continue;
      const auto moved = std::make_shared<pipeline::Level>(*place->level);
      moved->function = retyped_;
      moved->function_name = retyped_->name;
      place->level = moved;
      ++function.revision;
    }
  }

  void redirect_prefetches(pipeline::ScheduleTree& tree) const {
    for (pipeline::Prefetch& prefetch : tree.schedule.prefetches) {
      if (is_prefetch_of(prefetch, *function_)) prefetch.source = pipeline::borrowed(retyped_);
    }
    for (const auto& specialization : tree.specializations)
      redirect_prefetches(specialization->tree);
  }

  void leave_cast() const {
    Function& function = *function_;
    for (; function.definitions.size() > 1; function.definitions.pop_back()) {
      const auto& domain = function.definitions.back().domain;
      if (domain) function.retired_domains.push_back(domain);
    }
    Definition& pure = function.definitions.front();
    for (int i = 0; i < std::ssize(pure.values); ++i) {
      pure.values[i] = cast_term(function.types[i], retyped_call(pure.args, i));
    }
    freeze(function);
    freeze(*retyped_);
    ++function.revision;
  }

  FunctionPtr function_;
  ir::Type type_;
  bool is_unsafe_;
  SourceLocation site_;
  ValueRanges ranges_;
  Retyper retype_{ranges_, type_};
  std::vector<RangeProof> proofs_; ///< One for each component.
  FunctionPtr retyped_;
};

/// Only a wrapper's pure definition borrows a Func, and a new Func could not keep that alive.
bool is_wrapper(const FunctionPtr& function) {
  const auto* call = function->definitions.front().values.front()->as<Term::FuncCall>();
  return call && call->function.use_count() == 0;
}

} // namespace

Func Func::change_type(Type type, bool unsafe, CallSite site) {
  const FunctionPtr& function = Access::function(*this);
  require_definition(*function, "change the type of", site);
  if (function->external) {
    refuse(site, format("cannot change the type of `{}`: it has an extern definition", name()),
           "define another Func that casts it");
  }
  if (is_wrapper(function)) {
    refuse(site,
           format("cannot change the type of `{}`: that is not supported for a Func that `in` made",
                  name()),
           "define another Func that casts it");
  }
  if (type.is_handle() || std::ranges::any_of(function->types, &ir::Type::is_handle)) {
    refuse(site, format("cannot change the type of `{}` to or from a handle", name()),
           "`reinterpret` converts between a handle and a uint64");
  }
  if (pipeline::all_definitions(*function).size() > function->definitions.size()) {
    refuse(site,
           format("cannot change the type of `{}`: that is not supported once `rfactor` or its kin "
                  "has rewritten only some of its specializations",
                  name()),
           "call `change_type` first, and schedule the Func that it returns");
  }
  FunctionPtr retyped;
  ir::run_on_large_stack(
      [&] { retyped = TypeChange(function, ir_type(type, site), unsafe, site).apply(); });
  return Access::func(retyped);
}

} // namespace sylvite
