#include "frontend/tuner/optimizations/optimization.h"

#include "frontend/definition.h"
#include "frontend/errors.h"
#include "frontend/pipeline_contents.h"
#include "frontend/uses.h"
#include "ir/pipeline/call_graph.h"

namespace sylvite::tuner {

Optimizations loop_optimizations() {
  static const std::array all{&vectorize, &merge_loops, &unroll, &reorder, &tile, &parallel};
  return all;
}

Optimizations place_optimizations() {
  static const std::array all{&compute_level, &sliding_window};
  return all;
}

Optimizations algorithm_optimizations() {
  static const std::array all{&dot_product, &tiled_reduction, &wrapper, &transposed_copy};
  return all;
}

std::vector<int> Subject::dims(Dims set) const {
  std::vector<int> list;
  for (int d = 0; d < step.dim_count; ++d) {
    if (has(set, d)) list.push_back(d);
  }
  return list;
}

int LoopOptimization::count(const Candidate& candidate, int stage) const {
  const Subject subject(candidate, stage);
  return subject.work && !subject.node.function->external
             ? static_cast<int>(choices(subject).size())
             : 0;
}

std::optional<Candidate> LoopOptimization::apply(const Candidate& candidate, int stage,
                                                 int n) const {
  Candidate result = candidate;
  result.plan.loops[stage] = choices({candidate, stage})[n];
  return result;
}

int PlaceOptimization::count(const Candidate& candidate, int stage) const {
  const Subject subject(candidate, stage);
  const Node& node = subject.node;
  const bool may_move = stage == node.last_stage() && !node.must_be_root && !node.must_be_inlined;
  return may_move ? static_cast<int>(choices(subject).size()) : 0;
}

std::optional<Candidate> PlaceOptimization::apply(const Candidate& candidate, int stage,
                                                  int n) const {
  const Subject subject(candidate, stage);
  Candidate result = candidate;
  const Place place = result.plan.places[subject.step.node] = choices(subject)[n];
  if (place.kind != Place::Kind::Inlined) return result;
  // What was computed in its loops stays as near as it can.
  for (Place& other : result.plan.places) {
    if (other.kind == Place::Kind::Loop && other.stage == stage) other = subject.place;
  }
  return result;
}

std::vector<Place> PlaceOptimization::loops_around_consumers(const Subject& subject) {
  const Graph& graph = subject.candidate.graph();
  const std::vector<Place>& places = subject.candidate.plan.places;
  // Any consumer will do, since a loop that is of use encloses them all.
  int stage = -1;
  for (int func = subject.step.node, next = func + 1; stage < 0 && next < graph.func_count();
       ++next) {
    const Node& caller = graph.nodes[next];
    if (std::ranges::count(caller.callees, func) == 0) continue;
    func = next;
    if (places[func].kind != Place::Kind::Inlined) stage = caller.last_stage();
  }
  const std::vector<int>& readers = subject.candidate.arrangement().readers[subject.step.node];
  if (!readers.empty()) stage = readers.back();

  std::vector<Place> found;
  for (; stage >= 0; stage = places[graph.steps[stage].node].stage) {
    const auto is_inside = [&](int reader) {
      return reader == stage || place_within(graph, places, graph.steps[reader].node, stage);
    };
    if (!std::ranges::all_of(readers, is_inside)) continue;
    const Subject host(subject.candidate, stage);
    for (const int d : host.dims(host.step.free | host.step.ordered)) {
      if (host.extent(d) > 1) found.push_back({Place::Kind::Loop, stage, d});
    }
    if (host.place.kind == Place::Kind::Root) found.push_back({Place::Kind::Loop, stage, -1});
  }
  return found;
}

Rewriter::Rewriter(const Candidate& candidate)
    : original_(candidate.algorithm().original), pipeline_(original_.copy()),
      script_(candidate.algorithm().rewrites) {
  tuner::apply(script_, pipeline_, original_.site);
  order_ = realization_order(Access::contents(pipeline_)->program);
}

const Function& Rewriter::function(int func) const {
  return *order_[func];
}

int Rewriter::number_of(const Function& function) const {
  return static_cast<int>(std::ranges::find(order_, &function) - order_.begin());
}

void Rewriter::apply(const Function& function, int stage, const std::string& method,
                     const std::vector<std::string>& operands) {
  const Directive directive{number_of(function), stage, method, operands};
  tuner::apply({directive}, pipeline_, original_.site);
  script_.push_back(directive);
  former_order_ = std::exchange(order_, realization_order(Access::contents(pipeline_)->program));
}

const Function& Rewriter::new_callee(const Function& caller, int stage) const {
  const Function* found = nullptr;
  for (const TermPtr& call : Uses(caller.definitions[stage].values).func_calls) {
    const Function* const callee = call->as<Term::FuncCall>()->function.get();
    if (std::ranges::count(former_order_, callee) > 0 || callee->types[0].is_bool()) continue;
    if (!found || callee->args.size() > found->args.size()) found = callee;
  }
  if (found) return *found;
  refuse(original_.site, format("`{}` calls no new Func", caller.name));
}

Candidate Rewriter::finish() const {
  return Candidate(std::make_shared<Algorithm>(original_, pipeline_, script_));
}

} // namespace sylvite::tuner
