// Inlines a Func that several consumers share, and stores it with `in` for just one of them.
#include "frontend/tuner/optimizations/optimization.h"
#include "ir/pipeline/call_graph.h"

namespace sylvite::tuner {
namespace {

class Wrapper : public Optimization {
  int count(const Candidate& candidate, int stage) const override {
    return static_cast<int>(consumers({candidate, stage}).size());
  }

  std::optional<Candidate> apply(const Candidate& candidate, int stage, int n) const override {
    const Subject subject(candidate, stage);
    const int number = consumers(subject)[n];
    Rewriter rewriter(candidate);
    const Function &func = rewriter.function(subject.step.node),
                   &consumer = rewriter.function(number);
    rewriter.apply(func, 0, "in", {std::to_string(number)});
    Candidate result = rewriter.finish();
    result.plan.places[rewriter.number_of(func)] = {Place::Kind::Inlined};
    const int stored = rewriter.number_of(pipeline::resolve_call(consumer, func));
    if (result.graph().nodes[stored].must_be_inlined) return std::nullopt;
    result.plan.places[stored] = {Place::Kind::Root};
    return result;
  }

  /// Those that read each value several times, if there is also one that does not.
  static std::vector<int> consumers(const Subject& subject) {
    const Graph& graph = subject.candidate.graph();
    const int func = subject.step.node;
    if (subject.place.kind != Place::Kind::Root || !subject.node.can_be_inlined() ||
        !subject.node.function->wrappers.empty()) {
      return {};
    }
    std::vector<int> heavy;
    bool has_light = false;
    for (int caller = func + 1; caller < graph.func_count(); ++caller) {
      const Node& node = graph.nodes[caller];
      if (std::ranges::count(node.callees, func) == 0) continue;
      const bool is_heavy = reads_of(graph, node, func) > 1.5 * subject.node.points();
      if (is_heavy) heavy.push_back(caller);
      has_light |= !is_heavy;
    }
    return has_light && heavy.size() == 1 ? heavy : std::vector<int>();
  }

  static double reads_of(const Graph& graph, const Node& caller, int func) {
    double reads = 0;
    for (const Step& step :
         std::span(graph.steps).subspan(caller.first_stage, caller.stage_count)) {
      const double points = step.iterations(step.free | step.ordered);
      for (const Load& load : read_work(graph, step, {}).loads)
        reads += load.source == func ? load.count * points : 0;
    }
    return reads;
  }
};

const Wrapper instance;

} // namespace

const Optimization& wrapper = instance;

} // namespace sylvite::tuner
