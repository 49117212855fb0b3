// Turns a float sum of scaled integers into integer dot products, with `eager_inline`,
// `hoist_invariants` and `change_type`. The directives prove that this is right, or refuse.
#include "frontend/tuner/optimizations/optimization.h"

#include "frontend/errors.h"
#include "ir/pipeline/term_walk.h"

namespace sylvite::tuner {
namespace {

/// Adds the float Funcs through which a definition reads narrow integers along its RVars, and
/// returns whether there are any such integers.
bool find_unpackers(const Graph& graph, const Function& caller, const std::vector<TermPtr>& values,
                    std::vector<int>& unpackers, std::vector<bool>& seen);

bool reads_integers(const Graph& graph, int func, std::vector<int>& unpackers,
                    std::vector<bool>& seen) {
  const Node& node = graph.nodes[func];
  const ir::Type type = node.function->types[0];
  if (type.is_integer() && type.bits <= 16) return true;
  if (std::ranges::count(unpackers, func) > 0) return true;
  if (seen[func] || !node.can_be_inlined()) return false;
  seen[func] = true;
  const bool does =
      find_unpackers(graph, *node.function, node.function->definitions[0].values, unpackers, seen);
  if (does) unpackers.push_back(func);
  return does;
}

bool find_unpackers(const Graph& graph, const Function& caller, const std::vector<TermPtr>& values,
                    std::vector<int>& unpackers, std::vector<bool>& seen) {
  bool found = false;
  pipeline::TermWalk([&](const TermPtr& term) {
    const int callee = graph.callee_of(caller, *term);
    if (callee >= graph.func_count()) {
      found |= term->type.is_integer() && term->type.bits <= 16;
    } else if (callee >= 0 && graph.nodes[callee].function != &caller) {
      found |= reads_integers(graph, callee, unpackers, seen);
    }
  })(values);
  return found;
}

struct Recipe {
  std::vector<int> unpackers;
  std::vector<int> blocks; ///< How many terms share their scales. 0 stands for all.
};

Recipe recipe_for(const Subject& subject) {
  const Graph& graph = subject.candidate.graph();
  const Step& step = subject.step;
  Recipe recipe;
  std::vector<bool> seen(graph.nodes.size());
  if (!step.commutes || step.scatters || !subject.node.function->types[0].is_floating() ||
      !find_unpackers(graph, *subject.node.function, step.definition->values, recipe.unpackers,
                      seen)) {
    return {};
  }
  std::vector<bool> is_inlined(graph.nodes.size());
  for (const int func : recipe.unpackers) is_inlined[func] = true;
  recipe.blocks = read_work(graph, step, is_inlined).blocks;
  // The sums of four bytes can be scaled as they are, a vector of them at a time.
  if (std::ranges::any_of(recipe.blocks, [](int size) { return size % 4 == 0; }))
    recipe.blocks.push_back(4);
  recipe.blocks.push_back(0);
  return recipe;
}

class DotProduct : public Optimization {
  /// One for each size of block, and a last one that hoists nothing.
  int count(const Candidate& candidate, int stage) const override {
    const size_t blocks = recipe_for({candidate, stage}).blocks.size();
    return blocks == 0 ? 0 : static_cast<int>(blocks) + 1;
  }

  std::optional<Candidate> apply(const Candidate& candidate, int stage, int n) const override try {
    const Subject subject(candidate, stage);
    const Recipe recipe = recipe_for(subject);
    const bool hoists = n < std::ssize(recipe.blocks);
    Rewriter rewriter(candidate);
    std::vector<const Function*> unpackers;
    for (const int func : recipe.unpackers) unpackers.push_back(&rewriter.function(func));

    const Function* sum = &rewriter.function(subject.step.node);
    int index = subject.step.index;
    const auto descend = [&] { sum = &rewriter.new_callee(*sum, std::exchange(index, 1)); };
    if (hoists && recipe.blocks[n] != 0) {
      const auto loop = [&](const char* part) { return format("{}{}", subject.step.rank, part); };
      rewriter.apply(
          *sum, index, "split",
          {loop(""), loop("o"), loop("i"), std::to_string(recipe.blocks[n]), "GuardWithIf"});
      rewriter.apply(*sum, index, "rfactor", {loop("o"), loop("block")});
      descend();
    }
    std::vector<std::string> numbers;
    for (const Function* one : unpackers)
      numbers.push_back(std::to_string(rewriter.number_of(*one)));
    if (!numbers.empty()) rewriter.apply(*sum, index, "eager_inline", numbers);
    if (hoists) {
      rewriter.apply(*sum, index, "hoist_invariants");
      descend();
    }
    rewriter.apply(*sum, 0, "change_type", {"32"});
    return rewriter.finish();
  } catch (const CompileError&) {
    return std::nullopt;
  }
};

const DotProduct instance;

} // namespace

const Optimization& dot_product = instance;

} // namespace sylvite::tuner
