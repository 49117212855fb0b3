#include "frontend/uses.h"

#include "frontend/definition.h"
#include "frontend/expressions/coercion.h"
#include "frontend/expressions/random.h"
#include "ir/pipeline/call_graph.h"
#include "ir/pipeline/inlining.h"
#include "ir/pipeline/term_walk.h"

#include <algorithm>
#include <set>

namespace sylvite::frontend {
namespace {

template <typename T>
void add_once(std::vector<T>& list, const T& item) {
  if (std::find(list.begin(), list.end(), item) == list.end()) list.push_back(item);
}

/// What makes the uses vary, or nothing.
std::string varying_part(const Uses& uses) {
  if (!uses.vars.empty()) return format("the Var `{}`", uses.vars[0]);
  if (!uses.rvars.empty()) return "the RVar " + quote(Access::expr(uses.rvars[0]));
  if (!uses.func_calls.empty()) return "the call " + quote(Access::expr(uses.func_calls[0]));
  if (!uses.scatters.empty()) return quote(Access::expr(uses.scatters[0]));
  if (uses.reads_image) return "the contents of a buffer";
  return uses.has_random ? "a random number" : "";
}

void refuse_varying(const Uses& uses, std::string_view role, SourceLocation site) {
  const std::string part = varying_part(uses);
  if (part.empty()) return;
  refuse(site, format("{} cannot depend on {}", role, part),
         "use only constants, Params and the sizes of buffers here");
}

} // namespace

Uses::Uses(const std::vector<TermPtr>& roots) {
  pipeline::TermWalk([&](const TermPtr& term) {
    if (const auto* var = term->as<Term::Variable>()) add_once(vars, var->name);
    if (const auto* rvar = term->as<Term::ReductionVariable>()) {
      const auto is_same = [&](const TermPtr& other) { return other->node == term->node; };
      if (std::none_of(rvars.begin(), rvars.end(), is_same)) rvars.push_back(term);
      add_once(domains, rvar->domain);
    }
    if (term->as<Term::FuncCall>()) func_calls.push_back(term);
    if (term->as<Term::Scatter>()) scatters.push_back(term);
    reads_image = reads_image || term->as<Term::ImageCall>();
    has_random = has_random || is_random(*term);
  })(roots);
}

std::vector<std::shared_ptr<Function>>
producers_of(const Function& function,
             const std::vector<const pipeline::Definition*>& definitions) {
  std::vector<std::shared_ptr<Function>> found;
  std::set<const Function*> seen{&function};
  const auto note = [&](const std::shared_ptr<Function>& callee) {
    if (seen.insert(callee.get()).second) found.push_back(callee);
  };
  const auto search = [&](const Function& caller, const auto& among) {
    for (const pipeline::Definition* definition : among) {
      for (const TermPtr& call : Uses(terms_in(*definition)).func_calls) {
        note(call->as<Term::FuncCall>()->function);
      }
    }
    if (!caller.external) return;
    for (const auto& argument : caller.external->arguments) {
      if (const auto* input = std::get_if<std::shared_ptr<Function>>(&argument)) note(*input);
    }
  };
  search(function, definitions);
  for (size_t next = 0; next < found.size();) {
    const Function& producer = *found[next++];
    for (const Function::Wrapper& wrapper : producer.wrappers) note(wrapper.replacement);
    search(producer, pipeline::all_definitions(producer));
  }
  return found;
}

void require_uniform(const TermPtr& term, std::string_view role, SourceLocation site) {
  refuse_varying(Uses({term}), role, site);
}

TermPtr uniform_or_element(const TermPtr& term, std::string_view role, SourceLocation site) {
  TermPtr direct = pipeline::TermRewrite([](const TermPtr& part) {
    const auto* call = part->as<Term::FuncCall>();
    const auto image = call ? image_behind(*call->function) : nullptr;
    return image ? make_term(Term::ImageCall{image}, part->type, part->operands) : part;
  })(term);
  Uses uses({direct});
  uses.reads_image = false;
  refuse_varying(uses, role, site);
  return direct;
}

TermPtr uniform_coordinate(const Expr& e, std::string_view role, SourceLocation site) {
  TermPtr term = coordinate_of(e, role, site);
  require_uniform(term, role, site);
  return term;
}

TermPtr optional_coordinate(const Expr& e, std::string_view role, SourceLocation site) {
  return e.defined() ? uniform_coordinate(e, role, site) : nullptr;
}

TermPtr positive_coordinate(const Expr& e, std::string_view role, SourceLocation site) {
  TermPtr term = uniform_coordinate(e, role, site);
  if (as_integer(term).value_or(1) < 1) {
    refuse(site, format("{} is {}", role, quote(e)), "make it at least 1");
  }
  return term;
}

} // namespace sylvite::frontend
