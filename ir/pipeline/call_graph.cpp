#include "ir/pipeline/call_graph.h"

#include "ir/core/diagnostic.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

namespace sylvite::pipeline {
namespace {

using Functions = std::vector<const Function*>;

/// Several passes recurse along a chain of Funcs, so it must fit the compiler's stack.
constexpr size_t most_funcs = 20'000;

void add_once(Functions& list, const Function* function) {
  if (std::find(list.begin(), list.end(), function) == list.end()) list.push_back(function);
}

void add_definitions(const ScheduleTree& tree, std::vector<const Definition*>& all) {
  for (const auto& specialization : tree.specializations) {
    if (specialization->definition) all.push_back(specialization->definition.get());
    add_definitions(specialization->tree, all);
  }
}

Functions find_callees(const Function& caller) {
  Functions callees;
  const auto note = [&](const Function& named) {
    const Function& callee = resolve_call(caller, named);
    if (&callee != &caller) add_once(callees, &callee);
  };
  std::unordered_set<const Term*> seen;
  const auto search = [&](const TermPtr& root) {
    for_each_term(root, seen, [&](const Term& term) {
      if (const auto* call = term.as<Term::FuncCall>()) note(*call->function);
    });
  };
  for (const Definition* definition : all_definitions(caller)) {
    for (const auto* terms : {&definition->args, &definition->values, &definition->predicates}) {
      std::for_each(terms->begin(), terms->end(), search);
    }
  }
  if (caller.external) {
    for (const ExternDefinition::Argument& argument : caller.external->arguments) {
      if (const auto* input = std::get_if<std::shared_ptr<Function>>(&argument)) note(**input);
    }
  }
  return callees;
}

class Sorter {
public:
  explicit Sorter(const Program& program) {
    for (const auto& output : program.outputs) discover(output.get());
    for (const Function* function : discovered_) join_with_parents(*function);
    for (const auto& output : program.outputs) place(output.get());
  }

  Functions take_order() { return std::move(order_); }

private:
  enum class State : uint8_t { Unplaced, Placing, Placed };

  struct Node {
    Functions callees;
    Functions group; ///< Itself, and the Funcs that it shares loops with.
    State state = State::Unplaced;
  };

  void discover(const Function* function) {
    if (nodes_.contains(function)) return;
    if (function->definitions.empty()) {
      ir::fail({function->location, fmt::format("`{}` has no definition", function->name)});
    }
    if (nodes_.size() == most_funcs) {
      ir::fail({.location = function->location,
                .message = fmt::format("with `{}`, the pipeline has more than {} Funcs",
                                       function->name, most_funcs),
                .help = "repeat a step with an RDom, or run several pipelines"});
    }
    const Node& node = nodes_[function] = {find_callees(*function), {function}};
    discovered_.push_back(function);
    for (const Function* callee : node.callees) discover(callee);
  }

  void join_with_parents(const Function& function) {
    for (const Definition& definition : function.definitions) {
      const Placement& with = definition.tree.schedule.compute_with;
      if (!with.level || with.level->kind != Level::Kind::Loop) continue;
      const auto parent = nodes_.find(with.level->function.lock().get());
      if (parent == nodes_.end()) {
        ir::fail({with.location,
                  fmt::format("cannot compute `{}` with `{}`, which this pipeline does not use",
                              function.name, with.level->function_name)});
      }
      Functions group = parent->second.group;
      for (const Function* member : nodes_.at(&function).group) add_once(group, member);
      for (const Function* member : group) nodes_.at(member).group = group;
    }
  }

  void place(const Function* function) {
    const Functions& group = nodes_.at(function).group;
    State& state = nodes_.at(group.front()).state;
    if (state == State::Placed) return;
    if (state == State::Placing) refuse_cycle(*function, group);
    state = State::Placing;
    for (const Function* member : group) {
      for (const Function* callee : nodes_.at(member).callees) place(callee);
    }
    state = State::Placed;
    order_.insert(order_.end(), group.begin(), group.end());
  }

  [[noreturn]] static void refuse_cycle(const Function& function, const Functions& group) {
    if (group.size() == 1) {
      ir::fail({function.location, fmt::format("`{}` depends on itself", function.name)});
    }
    const Function& other = *(group[0] == &function ? group[1] : group[0]);
    ir::fail({.location = function.location,
              .message = fmt::format("cannot compute `{}` with `{}`: one needs the other's values",
                                     other.name, function.name),
              .help = "use `compute_at` to compute a producer inside its consumer's loop"});
  }

  std::unordered_map<const Function*, Node> nodes_;
  Functions discovered_;
  Functions order_;
};

} // namespace

void for_each_term(const TermPtr& root, std::unordered_set<const Term*>& seen,
                   const std::function<void(const Term&)>& visit) {
  std::vector<const TermPtr*> pending{&root};
  while (!pending.empty()) {
    const TermPtr& term = *pending.back();
    pending.pop_back();
    if (!term || (term.use_count() != 1 && !seen.insert(term.get()).second)) continue;
    visit(*term);
    for (size_t i = term->operands.size(); i-- > 0;) pending.push_back(&term->operands[i]);
  }
}

std::vector<const Definition*> all_definitions(const Function& function) {
  std::vector<const Definition*> all;
  for (const Definition& definition : function.definitions) {
    all.push_back(&definition);
    add_definitions(definition.tree, all);
  }
  return all;
}

const Function& resolve_call(const Function& caller, const Function& callee) {
  if (&caller == &callee) return callee;
  const Function* own = nullptr;
  const Function* shared = nullptr;
  for (const Function::Wrapper& wrapper : callee.wrappers) {
    // A wrapper reads the Func that it wraps, however deep in a chain of wrappers it is.
    if (wrapper.replacement.get() == &caller) return callee;
    if (!wrapper.consumer) {
      shared = wrapper.replacement.get();
    } else if (wrapper.consumer->lock().get() == &caller) {
      own = wrapper.replacement.get();
    }
  }
  const Function* const replacement = own ? own : shared;
  return replacement ? resolve_call(caller, *replacement) : callee;
}

std::vector<const Function*> realization_order(const Program& program) {
  return Sorter(program).take_order();
}

} // namespace sylvite::pipeline
