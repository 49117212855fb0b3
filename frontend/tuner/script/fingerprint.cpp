#include "frontend/definition.h"
#include "frontend/errors.h"
#include "frontend/pipeline_contents.h"
#include "frontend/tuner/analysis/form.h"
#include "frontend/tuner/script/schedule_file.h"
#include "ir/pipeline/call_graph.h"
#include "ir/pipeline/term_walk.h"

#include <unordered_map>

namespace sylvite::tuner {
namespace {

using namespace frontend;
using Numbers = std::unordered_map<const Function*, int>;

/// Saved hashes outlive a build, so they are made of spellings and not of enumerators.
uint64_t hash_of(std::string_view text) {
  uint64_t hash = 0;
  for (const unsigned char c : text) hash = mix(hash, c);
  return hash;
}

std::string spelling_of(const Term& term, const Function& owner, const Numbers& numbers) {
  if (const auto* operation = term.as<Term::Operation>())
    return std::string(ir::info(operation->op).name);
  if (const auto* literal = term.as<Term::Literal>()) return std::to_string(literal->value.bits());
  if (const auto* variable = term.as<Term::Variable>()) {
    return format("var {}", std::ranges::find(owner.args, variable->name) - owner.args.begin());
  }
  if (const auto* rvar = term.as<Term::ReductionVariable>())
    return format("rvar {}", rvar->dimension);
  if (const auto* call = term.as<Term::FuncCall>()) {
    const auto callee = numbers.find(&pipeline::resolve_call(owner, *call->function));
    return format("func {} {}", callee == numbers.end() ? -1 : callee->second, call->component);
  }
  if (const auto* call = term.as<Term::ExternCall>()) return call->name;
  return term.as<Term::ImageCall>() ? "image" : "";
}

uint64_t hash_of(const Function& function, const Numbers& numbers) {
  std::unordered_map<const Term*, uint64_t> hashes;
  pipeline::TermWalk walk([&](const TermPtr& term) {
    uint64_t hash = hash_of(ir::to_string(term->type) + spelling_of(*term, function, numbers));
    // A message holds the user's names, and a random number the order in which it was made.
    const auto* call = term->as<Term::ExternCall>();
    const auto* operation = term->as<Term::Operation>();
    const bool is_opaque = (call && !call->is_pure) || (operation && operation->op == ir::Op::Fail);
    for (const TermPtr& operand : term->operands) {
      if (!is_opaque) hash = mix(hash, hashes.at(operand.get()));
    }
    hashes[term.get()] = hash;
  });
  uint64_t hash = hash_of(function.external ? function.external->name : "");
  for (const pipeline::Definition& definition : function.definitions) {
    std::vector<TermPtr> terms = terms_in(definition);
    for (size_t d = 0; definition.domain && d < definition.domain->dimensions.size(); ++d) {
      const auto& [name, min, extent] = definition.domain->dimensions[d];
      terms.insert(terms.end(), {min, extent});
    }
    walk(terms);
    hash = mix(hash, terms.size());
    for (const TermPtr& term : terms) hash = mix(hash, hashes.at(term.get()));
  }
  return hash;
}

} // namespace

Fingerprint::Fingerprint(const Pipeline& unscheduled, const Target& target) : target(target) {
  const std::vector<const Function*> order =
      realization_order(Access::contents(unscheduled)->program);
  Numbers numbers;
  for (const Function* function : order) {
    numbers[function] = static_cast<int>(funcs.size());
    funcs.push_back(
        {function->name, function->location, format("{:016x}", hash_of(*function, numbers))});
  }
}

} // namespace sylvite::tuner
