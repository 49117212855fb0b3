#include "ir/pipeline/term.h"

#include "ir/core/arena.h"
#include "ir/core/diagnostic.h"

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::pipeline {
namespace {

/// The parts of dead terms, while this thread is freeing some.
thread_local std::vector<Term>* graveyard = nullptr;

/// Leaves its parts to the outermost destructor, which frees them in a loop. That bounds the stack
/// for a long sum, and for a long chain of Funcs too.
struct IterativelyFreedTerm : Term {
  explicit IterativelyFreedTerm(Term term) : Term(std::move(term)) {}
  IterativelyFreedTerm(const IterativelyFreedTerm&) = delete;
  IterativelyFreedTerm& operator=(const IterativelyFreedTerm&) = delete;

  ~IterativelyFreedTerm() {
    if (operands.empty() && !as<FuncCall>()) return;
    Term& parts = *this;
    if (graveyard) {
      graveyard->push_back(std::move(parts));
      return;
    }
    std::vector<Term> pending;
    graveyard = &pending;
    pending.push_back(std::move(parts));
    while (!pending.empty()) {
      const Term last = std::move(pending.back());
      pending.pop_back();
    }
    graveyard = nullptr;
  }
};

} // namespace

TermPtr make_term(Term::Node node, ir::Type type, std::vector<TermPtr> operands,
                  SourceLocation site) {
  uint32_t height = 0;
  for (const TermPtr& operand : operands) {
    if (operand) height = std::max(height, operand->height + 1);
  }
  if (height > ir::Arena::max_height) {
    ir::fail(
        {.location = site,
         .message = fmt::format("an expression is nested more than {} deep", ir::Arena::max_height),
         .help = "use an RDom for a long sum"});
  }
  return std::make_shared<IterativelyFreedTerm>(
      Term{std::move(node), type, height, std::move(operands)});
}

} // namespace sylvite::pipeline
