#include "frontend/tuner/candidate.h"

#include "frontend/errors.h"
#include "frontend/pipeline_contents.h"
#include "frontend/serialization/damage.h"
#include "frontend/serialization/load.h"
#include "frontend/serialization/save.h"
#include "frontend/tuner/model/cost.h"
#include "frontend/tuner/script/directives.h"

namespace sylvite::tuner {
namespace {

/// It only passes on another's values, as a boundary condition does, or hardly more.
bool is_trivial(const Graph& graph, const Node& node) {
  const Work work = read_work(graph, graph.steps[node.first_stage], {});
  double weight = 0;
  for (const Arithmetic& arithmetic : work.arithmetic) weight += arithmetic.weight;
  for (const Load& load : work.loads) weight += 2.0 * load.count;
  return weight <= 3;
}

} // namespace

Original::Original(const Pipeline& pipeline, const Target& target, int cores, SourceLocation site)
    : pipeline(pipeline), target(target), machine(target, cores), site(site) {
  try {
    serialization::Saved saved = serialization::save(Access::contents(pipeline)->program);
    bytes_ = std::move(saved.bytes);
    parameters_ = std::move(saved.parameters);
  } catch (const serialization::LoadError& error) {
    refuse(site, format("cannot copy the pipeline to schedule it: {}", error.what()), error.help);
  }
}

Pipeline Original::copy() const {
  serialization::Loaded loaded = serialization::load(bytes_, {});
  for (size_t i = 0; i < parameters_.size(); ++i) {
    loaded.parameters[i]->value = parameters_[i]->value;
    if (parameters_[i]->kind == Parameter::Kind::Image)
      loaded.parameters[i]->bound = parameters_[i]->bound;
  }
  const auto contents = std::make_shared<PipelineContents>();
  contents->program = std::move(loaded.program);
  return Access::holding<Pipeline>(contents);
}

Candidate::Candidate(std::shared_ptr<Algorithm> algorithm) : algorithm_(std::move(algorithm)) {
  plan.loops.resize(graph().steps.size());
  for (int func = 0; func < graph().func_count(); ++func) {
    const Node& node = graph().nodes[func];
    const bool is_inlined =
        node.must_be_inlined || (node.can_be_inlined() && is_trivial(graph(), node));
    plan.places.push_back({is_inlined ? Place::Kind::Inlined : Place::Kind::Root});
  }
  rate(machine());
}

double Candidate::cycles_around(int func) const {
  const int head = arrangement_->heads[func];
  return head < 0 ? 0 : head_cycles_[head];
}

std::vector<bool> Candidate::changed_heads(const Candidate& parent, const Machine& machine) const {
  const Setting now{graph(), machine, plan, *arrangement_};
  const Setting before{graph(), machine, parent.plan, *parent.arrangement_};
  std::vector<bool> changed(graph().func_count());
  const auto mark = [&](int func) {
    for (const int head : {now.arrangement.heads[func], before.arrangement.heads[func]}) {
      if (head >= 0) changed[head] = true;
    }
  };
  for (int stage = 0; stage < std::ssize(plan.loops); ++stage) {
    const int func = graph().steps[stage].node;
    const bool has_moved = plan.places[func] != parent.plan.places[func];
    if (work_of(stage) != parent.work_of(stage)) {
      mark(func);
      for (const Load& load :
           work_of(stage) ? work_of(stage)->loads : parent.work_of(stage)->loads) {
        if (load.source < graph().func_count() &&
            plan.places[load.source].kind == Place::Kind::Loop)
          mark(load.source);
      }
    }
    if (!has_moved && plan.loops[stage] == parent.plan.loops[stage]) continue;
    mark(func);
    if (!has_moved && now.dense_dim(func) == before.dense_dim(func)) continue;
    for (const int reader : arrangement_->readers[func]) mark(graph().steps[reader].node);
    // A Func that it reads may have lost sight of it.
    for (size_t i = 0; has_moved && work_of(stage) && i < work_of(stage)->loads.size(); ++i) {
      const int source = work_of(stage)->loads[i].source;
      if (source < graph().func_count() && plan.places[source].kind == Place::Kind::Loop)
        mark(source);
    }
  }
  return changed;
}

void Candidate::rate(const Machine& machine, const Candidate* parent) {
  if (parent && parent->algorithm_ != algorithm_) parent = nullptr;
  arrangement_ = parent && parent->plan.places == plan.places
                     ? parent->arrangement_
                     : std::make_shared<Arrangement>(graph(), plan.places, algorithm_->works);
  const std::vector<bool> changed =
      parent ? changed_heads(*parent, machine) : std::vector(graph().func_count(), true);
  const Setting setting{graph(), machine, plan, *arrangement_};
  head_cycles_.resize(graph().func_count());
  cycles_ = 0;
  for (int func = 0; func < graph().func_count(); ++func) {
    const Place& place = plan.places[func];
    if (place.kind == Place::Kind::Loop && !work_of(place.stage)) {
      cycles_ = INFINITY;
      return;
    }
  }
  for (int func = 0; func < graph().func_count(); ++func) {
    if (arrangement_->heads[func] != func) continue;
    cycles_ += head_cycles_[func] =
        changed[func] ? cycles_of(setting, func) : parent->head_cycles_[func];
  }
}

Script Candidate::script() const {
  Script script = algorithm_->rewrites;
  std::ranges::move(directives_for({graph(), machine(), plan, *arrangement_}),
                    std::back_inserter(script));
  return script;
}

} // namespace sylvite::tuner
