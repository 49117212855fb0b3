#include "ir/pipeline/ownership.h"

#include "ir/core/overloaded.h"
#include "ir/pipeline/function.h"
#include "ir/pipeline/term_walk.h"

namespace sylvite::pipeline {

struct ParameterGroup {
  std::vector<std::unique_ptr<Parameter>> members;
  std::shared_ptr<ParameterGroup> merged_into; ///< Handles to former members still own this group.
};

namespace {

/// Calls `visit` on the node's link to a Func, a domain or a parameter, if it has one.
template <typename Node, typename Visit>
void visit_link(Node& node, const Visit& visit) {
  std::visit(
      [&](auto& kind) {
        if constexpr (requires { kind.function; }) visit(kind.function);
        if constexpr (requires { kind.domain; }) visit(kind.domain);
        if constexpr (requires { kind.parameter; }) visit(kind.parameter);
        if constexpr (requires { kind.buffer; }) visit(kind.buffer);
      },
      node);
}

/// `change` may replace each link, and returns whether it did.
template <typename Change>
TermPtr change_links(const TermPtr& root, const Change& change) {
  return TermRewrite([&](const TermPtr& term) {
    Term::Node node = term->node;
    bool changed = false;
    visit_link(node, [&](auto& link) { changed = change(link); });
    return changed ? make_term(std::move(node), term->type, term->operands) : term;
  })(root);
}

/// The smaller joins the larger, which keeps the chains of `merged_into` short.
void merge(std::shared_ptr<ParameterGroup> a, std::shared_ptr<ParameterGroup> b) {
  if (a == b) return;
  if (a->members.size() < b->members.size()) std::swap(a, b);
  for (std::unique_ptr<Parameter>& member : b->members) {
    member->group = a;
    a->members.push_back(std::move(member));
  }
  b->members.clear();
  b->merged_into = a;
}

/// Hands each Func that this one holds directly to a term, since terms are freed in a loop.
void release_links(Function& function) {
  const auto release = [](std::shared_ptr<Function>& link) {
    make_term(Term::FuncCall{std::move(link)}, {});
  };
  for (Function::Wrapper& wrapper : function.wrappers) release(wrapper.replacement);
  if (!function.external) return;
  for (auto& argument : function.external->arguments) {
    if (auto* input = std::get_if<std::shared_ptr<Function>>(&argument)) release(*input);
  }
}

} // namespace

std::shared_ptr<std::deque<Function>> make_function_owner() {
  return {new std::deque<Function>, [](std::deque<Function>* functions) {
            for (Function& function : *functions) release_links(function);
            delete functions;
          }};
}

TermPtr lend(const TermPtr& term, const std::shared_ptr<void>& owner) {
  return change_links(term, [&]<typename T>(std::shared_ptr<T>& link) {
    if (link.use_count() != 0) return false;
    link = std::shared_ptr<T>(owner, link.get());
    return true;
  });
}

std::shared_ptr<Parameter> make_parameter(Parameter parameter) {
  const auto group = std::make_shared<ParameterGroup>();
  parameter.group = group;
  return {group, group->members.emplace_back(new Parameter(std::move(parameter))).get()};
}

TermPtr adopt_constraint(Parameter& parameter, const TermPtr& term) {
  return change_links(term, ir::Overloaded{
                                [&](std::shared_ptr<Parameter>& link) {
                                  merge(parameter.group.lock(), link->group.lock());
                                  link = borrowed(link);
                                  return true;
                                },
                                [](const auto&) { return false; },
                            });
}

} // namespace sylvite::pipeline
