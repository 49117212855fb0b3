// `eager_inline`: substitutes the bodies of Funcs into one definition, for later directives to see.
#include "frontend/definition.h"
#include "frontend/scratch_ir.h"
#include "frontend/terms.h"
#include "ir/core/large_stack.h"
#include "ir/pipeline/call_graph.h"
#include "ir/pipeline/inlining.h"
#include "ir/pipeline/ownership.h"
#include "ir/pipeline/term_walk.h"

#include <algorithm>
#include <map>

namespace sylvite {

using namespace frontend;

namespace {

using Terms = std::vector<TermPtr>;

void check_inlinable(const Function& callee, const StageParts& stage, SourceLocation site) {
  require_definition(callee, "inline", site);
  const auto cannot = [&](const std::string& reason, const std::string& help) {
    refuse(site,
           format("cannot inline `{}` into `{}`: {}", callee.name,
                  stage_name(*stage.function, stage.index), reason),
           help);
  };
  const std::string leave_out = "leave it out of `eager_inline`";
  if (&callee == stage.function.get()) cannot("they are the same Func", leave_out);
  if (callee.external) cannot("it has an extern definition", leave_out);
  if (callee.definitions.size() > 1) cannot("it has updates", leave_out);
  if (&pipeline::resolve_call(*stage.function, callee) != &callee) {
    cannot("the calls of it go to a stand-in", leave_out + ", or drop the `in` or `clone_in`");
  }
  const std::string unschedule = leave_out + ", or drop that part of its schedule";
  if (is_given(callee.schedule.compute)) cannot("it is given a place to be computed", unschedule);
  if (const auto obstacle = pipeline::obstacle_to_inlining(callee)) {
    cannot("once it is inlined, " + obstacle->consequence, unschedule);
  }
}

class Inliner {
public:
  explicit Inliner(const std::vector<Func>& funcs) {
    for (const Func& func : funcs) bodies_.try_emplace(Access::function(func).get());
  }

  Terms operator()(const Terms& roots) {
    return pipeline::TermRewrite([&](const TermPtr& term) {
      const auto* call = term->as<Term::FuncCall>();
      if (!call || !bodies_.contains(call->function.get())) return term;
      // A wrapper only borrows the Func that it calls.
      const TermPtr body =
          pipeline::lend(body_of(*call->function)[call->component], call->function);
      return at(*call->function, body, term->operands);
    })(roots);
  }

  bool has_inlined(const Function& function) const { return !bodies_.at(&function).empty(); }

private:
  /// Its values, with the others that they call already inlined.
  const Terms& body_of(const Function& function) {
    Terms& body = bodies_.at(&function);
    if (!body.empty()) return body;
    body = (*this)(function.definitions.front().values);
    for (TermPtr& value : body) {
      // The result of a call is data, and arithmetic on it must go on wrapping.
      const ir::Expr imported = scratch_.value(value);
      if (value->type == ir::types::i32 && (imported.is(Op::Data) || imported.is(Op::Literal))) {
        value = operation_term(Op::Data, {value});
      }
    }
    return body;
  }

  static TermPtr at(const Function& function, const TermPtr& value, const Terms& coordinates) {
    return pipeline::TermRewrite([&](const TermPtr& term) {
      const auto* variable = term->as<Term::Variable>();
      if (!variable) return term;
      return coordinates[std::ranges::find(function.args, variable->name) - function.args.begin()];
    })(value);
  }

  ScratchIr scratch_;
  std::map<const Function*, Terms> bodies_; ///< Empty until a call is found.
};

void inline_into(const StageParts& stage, const std::vector<Func>& funcs, SourceLocation site) {
  for (const Func& func : funcs) check_inlinable(*Access::function(func), stage, site);
  Inliner inliner(funcs);
  pipeline::Definition& definition = stage.definition();
  ir::run_on_large_stack([&] {
    for (Terms* terms : {&definition.values, &definition.args, &definition.predicates}) {
      *terms = inliner(*terms);
    }
  });
  if (definition.domain) definition.domain->predicates = definition.predicates;
  ++stage.function->revision;

  for (const Func& func : funcs) {
    if (inliner.has_inlined(*Access::function(func))) continue;
    ir::warn({.location = site,
              .message = format("`{}` does not call `{}`, so there is nothing to inline",
                                stage_name(*stage.function, stage.index), func.name()),
              .help = "if the call is in another Func, name that one too"});
  }
}

} // namespace

template <typename Self>
Self& Internal::LoopDirectives<Self>::eager_inline(const std::vector<Func>& funcs, CallSite site) {
  if constexpr (std::is_same_v<Self, Func>) {
    require_definition(*Access::function(self()), "inline into", site);
  }
  inline_into(stage_of(self(), site), funcs, site);
  return self();
}

template Stage& Internal::LoopDirectives<Stage>::eager_inline(const std::vector<Func>&, CallSite);
template Func& Internal::LoopDirectives<Func>::eager_inline(const std::vector<Func>&, CallSite);

} // namespace sylvite
