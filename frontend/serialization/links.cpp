#include "frontend/serialization/links.h"

#include "frontend/definition.h"
#include "frontend/serialization/damage.h"
#include "ir/pipeline/ownership.h"
#include "ir/pipeline/term_walk.h"

namespace sylvite::frontend::serialization {
namespace {

using FunctionPtr = std::shared_ptr<Function>;

/// Restores the links of one Func, and lists the others that it calls.
class Links {
public:
  explicit Links(const FunctionPtr& holder) : holder_(holder) {
    for (pipeline::Definition& definition : holder->definitions) restore(definition);
    for (Function::Wrapper& wrapper : holder->wrappers) restore(wrapper.replacement);
    if (!holder->external) return;
    for (auto& argument : holder->external->arguments) {
      if (auto* input = std::get_if<FunctionPtr>(&argument)) {
        callees.push_back(input->get());
        restore(*input);
      }
    }
  }

  std::vector<const Function*> callees;

private:
  void restore(FunctionPtr& link) const {
    if (link != holder_) freeze(*link);
    if (!link.owner_before(holder_) && !holder_.owner_before(link)) link = pipeline::borrowed(link);
  }

  TermPtr restored(const TermPtr& term, const pipeline::Definition& definition) {
    if (const auto* rvar = term->as<Term::ReductionVariable>()) {
      return make_term(
          Term::ReductionVariable{pipeline::borrowed(definition.domain), rvar->dimension},
          term->type);
    }
    if (!term->as<Term::FuncCall>()) return term;
    Term::FuncCall call = *term->as<Term::FuncCall>();
    if (call.function != holder_) callees.push_back(call.function.get());
    restore(call.function);
    return call.function.use_count() == 0 ? make_term(call, term->type, term->operands) : term;
  }

  void restore(pipeline::Definition& definition) {
    const std::vector<TermPtr> roots = terms_in(definition); // They must outlive the rewrite.
    pipeline::TermRewrite rewrite([&](const TermPtr& term) { return restored(term, definition); });
    definition.args = rewrite(definition.args);
    definition.values = rewrite(definition.values);
    definition.predicates = rewrite(definition.predicates);
    if (definition.domain) definition.domain->predicates = definition.predicates;
    restore(definition.tree);
  }

  void restore(pipeline::ScheduleTree& tree) {
    for (pipeline::Prefetch& prefetch : tree.schedule.prefetches) {
      if (auto* source = std::get_if<FunctionPtr>(&prefetch.source)) restore(*source);
    }
    for (const auto& specialization : tree.specializations) {
      if (specialization->definition) restore(*specialization->definition);
      restore(specialization->tree);
    }
  }

  const FunctionPtr& holder_;
};

/// It has an entry for each Func.
using Successors = std::unordered_map<const Function*, std::vector<const Function*>>;

/// Peels off the Funcs that nothing leads to. Those of a cycle never come off.
bool is_acyclic(const Successors& graph) {
  std::unordered_map<const Function*, size_t> arrivals;
  for (const auto& [function, successors] : graph) {
    for (const Function* next : successors) ++arrivals[next];
  }
  std::vector<const Function*> peeled;
  for (const auto& [function, successors] : graph) {
    if (!arrivals.contains(function)) peeled.push_back(function);
  }
  for (size_t i = 0; i < peeled.size(); ++i) {
    for (const Function* next : graph.at(peeled[i])) {
      if (--arrivals[next] == 0) peeled.push_back(next);
    }
  }
  return peeled.size() == graph.size();
}

} // namespace

void restore_links(const std::vector<FunctionPtr>& functions) {
  Successors callees, stand_ins;
  for (const FunctionPtr& function : functions) {
    callees[function.get()] = Links(function).callees;
    std::vector<const Function*>& own = stand_ins[function.get()];
    for (const auto& wrapper : function->wrappers) own.push_back(wrapper.replacement.get());
  }
  expect(is_acyclic(callees), "no Func depends on itself");
  expect(is_acyclic(stand_ins), "no Func stands in for itself");
}

std::vector<TermPtr*> constraints_of(Parameter& parameter) {
  std::vector<TermPtr*> all{&parameter.min, &parameter.max, &parameter.estimate};
  for (auto& [min, extent, stride, estimate] : parameter.dimensions) {
    all.insert(all.end(), {&min, &extent, &stride, &estimate.min, &estimate.extent});
  }
  return all;
}

} // namespace sylvite::frontend::serialization
