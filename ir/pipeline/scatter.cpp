#include "ir/pipeline/scatter.h"

#include "ir/pipeline/term_walk.h"

namespace sylvite::pipeline {

std::vector<Assignment> assignments_of(const Definition& definition) {
  size_t count = 0;
  TermWalk([&](const TermPtr& term) {
    if (term->as<Term::Scatter>()) count = term->operands.size();
  })(definition.args);
  if (count == 0) return {{definition.args, definition.values}};

  std::vector<Assignment> assignments;
  for (size_t i = 0; i < count; ++i) {
    TermRewrite choose(
        [&](const TermPtr& term) { return term->as<Term::Scatter>() ? term->operands[i] : term; });
    assignments.push_back({choose(definition.args), choose(definition.values)});
  }
  return assignments;
}

} // namespace sylvite::pipeline
