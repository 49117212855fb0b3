#include "ir/pipeline/term_walk.h"

#include <set>

namespace sylvite::pipeline {

void TermWalk::operator()(const TermPtr& root) {
  struct Frame {
    const TermPtr* term;
    size_t next_operand = 0;
  };
  if (!root || !seen_.insert(root.get()).second) return;
  std::vector<Frame> stack{{&root}};
  while (!stack.empty()) {
    Frame& frame = stack.back();
    const TermPtr& term = *frame.term;
    if (frame.next_operand == term->operands.size()) {
      stack.pop_back();
      visit_(term);
    } else if (const TermPtr& operand = term->operands[frame.next_operand++];
               seen_.insert(operand.get()).second) {
      stack.push_back({&operand});
    }
  }
}

void TermWalk::operator()(const std::vector<TermPtr>& roots) {
  for (const TermPtr& root : roots) (*this)(root);
}

TermRewrite::TermRewrite(std::function<TermPtr(const TermPtr&)> change)
    : walk_([this, change = std::move(change)](const TermPtr& term) {
        results_.emplace(term.get(), change(with_new_operands(term)));
      }) {}

TermPtr TermRewrite::operator()(const TermPtr& root) {
  walk_(root);
  return root ? results_.at(root.get()) : nullptr;
}

std::vector<TermPtr> TermRewrite::operator()(const std::vector<TermPtr>& roots) {
  std::vector<TermPtr> results;
  results.reserve(roots.size());
  for (const TermPtr& root : roots) results.push_back((*this)(root));
  return results;
}

TermPtr TermRewrite::with_new_operands(const TermPtr& term) const {
  std::vector<TermPtr> operands = term->operands;
  for (TermPtr& operand : operands) operand = results_.at(operand.get());
  return operands == term->operands ? term : make_term(term->node, term->type, std::move(operands));
}

bool same_structure(const TermPtr& a, const TermPtr& b) {
  using Pair = std::pair<const Term*, const Term*>;
  std::vector<Pair> pending{{a.get(), b.get()}};
  std::set<Pair> seen;
  while (!pending.empty()) {
    const auto [x, y] = pending.back();
    pending.pop_back();
    if (x == y || !seen.insert({x, y}).second) continue;
    if (x->node != y->node || x->type != y->type || x->operands.size() != y->operands.size()) {
      return false;
    }
    for (size_t i = 0; i < x->operands.size(); ++i) {
      pending.emplace_back(x->operands[i].get(), y->operands[i].get());
    }
  }
  return true;
}

} // namespace sylvite::pipeline
