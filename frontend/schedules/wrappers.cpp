// The stand-ins of func.h: `in` and `clone_in`.
//
// A Func owns its stand-ins, which borrow it, so a handle to a stand-in owns that Func.
#include "frontend/definition.h"
#include "frontend/terms.h"
#include "ir/pipeline/ownership.h"

#include <algorithm>

namespace sylvite {

using namespace frontend;

namespace {

using FunctionPtr = std::shared_ptr<Function>;

/// Gives a new Func its definitions, as a stand-in for another.
using Fill = void (*)(const FunctionPtr& original, const FunctionPtr& stand_in);

void fill_wrapper(const FunctionPtr& original, const FunctionPtr& wrapper) {
  std::vector<TermPtr> args;
  for (const std::string& name : original->args) args.push_back(variable_named(name));
  std::vector<TermPtr> values;
  for (int i = 0; i < std::ssize(original->types); ++i) {
    values.push_back(
        make_term(Term::FuncCall{pipeline::borrowed(original), i}, original->types[i], args));
  }
  define(wrapper, args, values, wrapper->location);
}

void fill_clone(const FunctionPtr& original, const FunctionPtr& clone) {
  copy_definitions(*original, clone);
}

/// A null consumer stands for all those that have no stand-in of their own.
Function* stand_in_for(const Function& original, const Function* consumer) {
  for (const Function::Wrapper& wrapper : original.wrappers) {
    const bool matches = consumer ? wrapper.consumer && wrapper.consumer->lock().get() == consumer
                                  : !wrapper.consumer;
    if (matches) return wrapper.replacement.get();
  }
  return nullptr;
}

/// The stand-in that exactly these consumers have, or null if none of them has one.
Function* existing_stand_in(const Function& original, const std::vector<FunctionPtr>& consumers,
                            SourceLocation site) {
  Function* const first = stand_in_for(original, consumers[0].get());
  const auto has_first = [&](const FunctionPtr& consumer) {
    return stand_in_for(original, consumer.get()) == first;
  };
  // An entry with no location was inherited by a Func that a directive split from a consumer.
  const auto is_first = [&](const Function::Wrapper& wrapper) {
    return wrapper.replacement.get() == first && wrapper.location.file;
  };
  if (std::all_of(consumers.begin(), consumers.end(), has_first) &&
      std::count_if(original.wrappers.begin(), original.wrappers.end(), is_first) <=
          std::ssize(consumers)) {
    return first;
  }
  refuse(
      site,
      format("some of these consumers already have a stand-in for `{}`, which others do not share",
             original.name),
      "name the same consumers as the first time");
}

Func stand_in(const Func& func, const std::vector<FunctionPtr>& consumers, const std::string& name,
              Fill fill, SourceLocation site) {
  const FunctionPtr& original = Access::function(func);
  require_definition(*original, "make a stand-in for", site);
  Function* result = existing_stand_in(*original, consumers, site);
  if (!result) {
    const FunctionPtr made = make_function(name, site);
    fill(original, made);
    freeze(*made);
    freeze(*original);
    for (const FunctionPtr& consumer : consumers) {
      original->wrappers.push_back({.replacement = made, .location = site});
      if (consumer) original->wrappers.back().consumer = consumer;
    }
    ++original->revision;
    result = made.get();
  }
  return Access::func(FunctionPtr(original, result));
}

std::vector<FunctionPtr> functions_of(const Func& func, const std::vector<Func>& consumers,
                                      SourceLocation site) {
  if (consumers.empty()) refuse(site, format("a stand-in for `{}` needs a consumer", func.name()));
  std::vector<FunctionPtr> functions;
  for (const Func& consumer : consumers) {
    if (Access::function(consumer) == Access::function(func)) {
      refuse(site, format("`{}` cannot have a stand-in in itself", func.name()),
             "name a Func that calls it");
    }
    functions.push_back(Access::function(consumer));
  }
  return functions;
}

} // namespace

Func Func::in(CallSite site) {
  return stand_in(*this, {nullptr}, name() + "_global_wrapper", fill_wrapper, site);
}

Func Func::in(const Func& consumer, CallSite site) {
  return in(std::vector<Func>{consumer}, site);
}

Func Func::in(const std::vector<Func>& consumers, CallSite site) {
  const auto functions = functions_of(*this, consumers, site);
  return stand_in(*this, functions, format("{}_in_{}", name(), functions[0]->name), fill_wrapper,
                  site);
}

Func Func::clone_in(const Func& consumer, CallSite site) {
  return clone_in(std::vector<Func>{consumer}, site);
}

Func Func::clone_in(const std::vector<Func>& consumers, CallSite site) {
  const auto functions = functions_of(*this, consumers, site);
  return stand_in(*this, functions, format("{}_clone_in_{}", name(), functions[0]->name),
                  fill_clone, site);
}

} // namespace sylvite
