#include "frontend/reach.h"

#include "frontend/definition.h"
#include "frontend/parameters/buffer_parameter.h"
#include "ir/pipeline/call_graph.h"

#include <algorithm>
#include <unordered_set>

namespace sylvite::frontend {

class Reach::Search {
public:
  explicit Search(Reach& reach) : reach_(reach) {}

  void run(const pipeline::Program& program) {
    for (const auto& output : program.outputs) {
      add(output);
      add_all(output->output_buffers);
    }
    add_all(program.requirements);
    // Both lists grow as they are read, and a parameter leads to no Func.
    for (size_t i = 0; i < reach_.functions_.size(); ++i) {
      caller_ = reach_.functions_[i];
      enter(*caller_);
    }
    for (size_t i = 0; i < reach_.parameters_.size(); ++i) enter(*reach_.parameters_[i]);
  }

private:
  template <typename T>
  bool stamp(const std::shared_ptr<T>& object) {
    if (!object || !seen_objects_.insert(object.get()).second) return false;
    reach_.stamps_.push_back({{object, &object->revision}, object->revision});
    return true;
  }

  /// A Func and its stand-ins have one owner.
  std::shared_ptr<Function> owned_by_caller(const std::shared_ptr<Function>& function) const {
    return {caller_, function.get()};
  }

  void add(const std::shared_ptr<Function>& function) {
    if (!stamp(function)) return;
    reach_.functions_.push_back(function.use_count() == 0 ? owned_by_caller(function) : function);
  }

  void add(const std::shared_ptr<Parameter>& parameter) {
    if (parameter->kind == Parameter::Kind::Buffer && !seen_objects_.contains(parameter.get())) {
      refresh_shape(*parameter);
    }
    if (stamp(parameter)) reach_.parameters_.push_back(parameter);
  }

  void add(const TermPtr& root) {
    pipeline::for_each_term(root, seen_terms_, [&](const Term& term) {
      if (const auto* call = term.as<Term::FuncCall>()) add(call->function);
      if (const auto* call = term.as<Term::ImageCall>()) add(call->buffer);
      if (const auto* field = term.as<Term::BufferField>()) add(field->buffer);
      if (const auto* value = term.as<Term::ParameterValue>()) add(value->parameter);
    });
  }

  void add(const pipeline::Requirement& requirement) {
    add(requirement.condition);
    add_all(requirement.message);
  }

  template <typename... Alternatives>
  void add(const std::variant<Alternatives...>& link) {
    std::visit([&](const auto& target) { add(target); }, link);
  }

  template <typename List = std::initializer_list<TermPtr>>
  void add_all(const List& list) {
    for (const auto& item : list) add(item);
  }

  void enter(const pipeline::ScheduleTree& tree) {
    for (const pipeline::LoopTransform& transform : tree.schedule.transforms) {
      if (const auto* split = std::get_if<pipeline::Split>(&transform)) {
        add_all({split->factor, split->align});
      }
    }
    for (const pipeline::Prefetch& prefetch : tree.schedule.prefetches) add(prefetch.offset);
    stamp(tree.schedule.compute_with.level);
    for (const auto& specialization : tree.specializations) {
      add(specialization->condition);
      if (specialization->definition) enter(*specialization->definition);
      enter(specialization->tree);
    }
  }

  void enter(const pipeline::Definition& definition) {
    add_all(definition.args);
    add_all(definition.values);
    add_all(definition.predicates);
    if (definition.domain) {
      for (const auto& range : definition.domain->dimensions) add_all({range.min, range.extent});
    }
    enter(definition.tree);
  }

  void enter(const pipeline::FuncSchedule& schedule) {
    for (const auto* place : {&schedule.compute, &schedule.store, &schedule.hoist}) {
      stamp(place->level);
    }
    for (const pipeline::DimensionSchedule& d : schedule.dimensions) {
      add_all({d.min, d.extent, d.modulus, d.remainder});
      add_all({d.storage_alignment, d.storage_extent, d.fold});
    }
    add_all({schedule.eviction_key, schedule.ring_buffer});
  }

  void enter(Function& function) {
    freeze(function);
    for (const pipeline::Definition& definition : function.definitions) enter(definition);
    if (function.external) add_all(function.external->arguments);
    for (const Function::Wrapper& wrapper : function.wrappers) {
      add(owned_by_caller(wrapper.replacement));
    }
    add_all(function.requirements);
    enter(function.schedule);
  }

  void enter(const Parameter& parameter) {
    add_all({parameter.min, parameter.max});
    for (const auto& d : parameter.dimensions) add_all({d.min, d.extent, d.stride});
  }

  Reach& reach_;
  std::shared_ptr<Function> caller_;
  std::unordered_set<const void*> seen_objects_;
  std::unordered_set<const Term*> seen_terms_;
};

Reach::Reach(const pipeline::Program& program) {
  Search(*this).run(program);
}

bool Reach::is_current() const {
  for (const auto& parameter : parameters_) {
    if (parameter->kind == Parameter::Kind::Buffer) refresh_shape(*parameter);
  }
  return std::all_of(stamps_.begin(), stamps_.end(),
                     [](const Stamp& stamp) { return *stamp.revision == stamp.seen; });
}

} // namespace sylvite::frontend
