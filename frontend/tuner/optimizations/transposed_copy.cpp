// Gives a reduction that gathers along its rows a transposed copy to read, so that its vectors can
// run down the columns.
#include "frontend/tuner/optimizations/optimization.h"
#include "ir/pipeline/call_graph.h"

namespace sylvite::tuner {
namespace {

struct Turn {
  int source;
  int source_dim;
  int dim; ///< The consumer's Var that runs along that dimension.
};

class TransposedCopy : public Optimization {
  int count(const Candidate& candidate, int stage) const override {
    return static_cast<int>(turns({candidate, stage}).size());
  }

  std::optional<Candidate> apply(const Candidate& candidate, int stage, int n) const override {
    const Subject subject(candidate, stage);
    const Turn turn = turns(subject)[n];
    Rewriter rewriter(candidate);
    const Function& source = rewriter.function(turn.source);
    const Function& consumer = rewriter.function(subject.step.node);
    rewriter.apply(source, 0, "in", {std::to_string(subject.step.node)});

    Candidate result = rewriter.finish();
    const auto vectorize_along = [&](const Function& function, int dim) {
      const int func = rewriter.number_of(function);
      const Node& node = result.graph().nodes[func];
      if (!node.must_be_inlined) result.plan.places[func] = {Place::Kind::Root};
      for (int own = node.first_stage; own <= node.last_stage(); ++own) {
        result.plan.loops[own].vector_dim = static_cast<int8_t>(dim);
      }
    };
    vectorize_along(pipeline::resolve_call(consumer, source), turn.source_dim);
    vectorize_along(consumer, turn.dim);
    return result;
  }

  static std::vector<Turn> turns(const Subject& subject) {
    const Graph& graph = subject.candidate.graph();
    if (subject.step.ordered == 0 || !subject.work) return {};
    const Dims vars = subject.step.free & (dim_bit(subject.step.rank) - 1);
    std::vector<Turn> all;
    for (const Load& load : read_work(graph, subject.step, {}).loads) {
      const Function* const source = graph.nodes[load.source].function;
      if (!source || load.source == subject.step.node || !source->wrappers.empty() ||
          load.coordinates.empty())
        continue;
      const Form& row = load.coordinates[0];
      if (((row.scrambles | row.wobbles) & vars) == 0) continue;
      for (int j = 1; j < std::ssize(load.coordinates); ++j) {
        const Form& column = load.coordinates[j];
        const int dim = first_of(column.uses & vars & ~row.uses);
        constexpr int least_extent = 8;
        if (dim < 0 || column.slopes[dim] != 1 || subject.extent(dim) < least_extent) continue;
        if (!has(column.scrambles | column.wobbles, dim)) all.push_back({load.source, j, dim});
      }
    }
    return all;
  }
};

const TransposedCopy instance;

} // namespace

const Optimization& transposed_copy = instance;

} // namespace sylvite::tuner
