#include "frontend/serialization/validate.h"

#include "frontend/definition.h"
#include "frontend/definition_checks.h"
#include "frontend/serialization/damage.h"
#include "frontend/terms.h"
#include "ir/core/overloaded.h"
#include "ir/pipeline/term_walk.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

namespace sylvite::frontend::serialization {
namespace {

using namespace pipeline;
namespace types = ir::types;
using Names = std::set<std::string>;

/// The Vars that a definition loops over.
Names pure_variables(const Function& function, const Definition& definition) {
  Names names;
  for (size_t d = 0; d < function.args.size(); ++d) {
    if (!definition.args[d]->as<Term::Variable>()) continue;
    expect(is_variable(definition.args[d], function.args[d]), "a Var is in its own place");
    expect(names.insert(function.args[d]).second, "a Func's Vars differ");
  }
  return names;
}

void check_self_call(const Function& function, const Definition& definition, const Term& call) {
  expect(&definition != &function.definitions[0], "only an update calls its own Func");
  for (size_t d = 0; d < function.args.size(); ++d) {
    expect(!definition.args[d]->as<Term::Variable>() ||
               is_variable(call.operands[d], function.args[d]),
           "an update reads its own Func at its own Vars");
  }
}

/// Checks that each variable in the definition has a meaning there.
void check_uses(const Function& function, const Definition& definition) {
  const Names pure = pure_variables(function, definition);
  const size_t rvar_count = definition.domain ? definition.domain->dimensions.size() : 0;
  std::set<size_t> scatter_sizes;
  const std::vector<TermPtr> roots = terms_in(definition);
  TermWalk([&](const TermPtr& term) {
    if (const auto* var = term->as<Term::Variable>()) {
      expect(pure.contains(var->name), "a Var is an argument of its definition");
    } else if (const auto* rvar = term->as<Term::ReductionVariable>()) {
      expect(std::cmp_less(rvar->dimension, rvar_count), "an RVar is of its definition's domain");
    } else if (const auto* call = term->as<Term::FuncCall>()) {
      if (call->function.get() == &function) check_self_call(function, definition, *term);
    } else if (term->as<Term::Scatter>()) {
      scatter_sizes.insert(term->operands.size());
    }
  })(roots);
  const bool is_update = &definition != &function.definitions[0];
  expect(scatter_sizes.size() <= (is_update ? 1 : 0), "scatters are in updates, and of one size");
  expect(is_update || (pure.size() == function.args.size() && !definition.domain &&
                       definition.predicates.empty()),
         "a first definition is pure");
}

/// Each loop that a definition starts with, and whether it is of an RVar.
using Loops = std::map<std::string, bool>;

Loops initial_loops(const Function& function, const Definition& definition) {
  Loops loops;
  for (const std::string& name : pure_variables(function, definition)) loops[name] = false;
  if (!definition.domain) return loops;
  for (const auto& dimension : definition.domain->dimensions) {
    expect(loops.emplace(dimension.name, true).second, "a definition's variables differ");
  }
  return loops;
}

void check_loops(const StageSchedule& schedule, Loops loops) {
  const auto take = [&](const std::string& name) {
    const auto loop = loops.extract(name);
    expect(!loop.empty(), "a directive names a loop that exists");
    return loop.mapped();
  };
  const auto add = [&](const std::string& name, bool is_reduction) {
    expect(loops.emplace(name, is_reduction).second, "a directive gives a loop a new name");
  };
  const ir::Overloaded apply{
      [&](const Split& split) {
        const bool is_reduction = take(split.old);
        add(split.outer, is_reduction);
        add(split.inner, is_reduction);
      },
      [&](const Fuse& fuse) {
        const bool is_reduction = take(fuse.inner);
        add(fuse.fused, take(fuse.outer) || is_reduction);
      },
      [&](const Rename& rename) { add(rename.name, take(rename.old)); },
  };
  for (const LoopTransform& transform : schedule.transforms) std::visit(apply, transform);
  add(outermost_loop, false);
  for (const Loop& loop : schedule.loops) {
    expect(take(loop.name) == loop.is_reduction, "a loop of an RVar is marked as one");
  }
  expect(loops.empty() && schedule.loops.back().name == outermost_loop, "each loop has a place");
}

class Validator {
public:
  void add(const Term& term) {
    validate_term(term, scratch_);
    const auto is_varying = [&](const TermPtr& operand) {
      return varying_.contains(operand.get());
    };
    if (term.as<Term::Variable>() || term.as<Term::ReductionVariable>() ||
        term.as<Term::FuncCall>() || term.as<Term::Scatter>() ||
        std::ranges::any_of(term.operands, is_varying)) {
      varying_.insert(&term);
    }
  }

  void check(const Parameter& parameter) const {
    const bool is_scalar = parameter.kind == Parameter::Kind::Scalar;
    expect(std::ssize(parameter.dimensions) <= (is_scalar ? 0 : max_dimensions),
           "a scalar has no dimensions, and a buffer at most 255");
    expect(!parameter.value || parameter.value->type == parameter.type,
           "a value has its Param's type");
    expect(parameter.host_alignment == 0 ||
               (parameter.host_alignment > 0 &&
                std::has_single_bit<unsigned>(parameter.host_alignment)),
           "an alignment is a power of two");
    check_settings({parameter.min, parameter.max, parameter.estimate}, parameter.type);
    for (const auto& [min, extent, stride, estimate] : parameter.dimensions) {
      check_settings({min, extent, stride, estimate.min, estimate.extent}, types::i32);
    }
    if (!parameter.bound) return;
    expect(public_type(parameter.type) == parameter.bound->type &&
               std::ssize(parameter.dimensions) == parameter.bound->dimensions,
           "a Buffer has the type and the dimensions that it is read with");
  }

  void check(const Function& function) {
    expect(!function.types.empty() && !function.definitions.empty(), "a Func is defined");
    expect(std::ssize(function.args) <= max_dimensions, "a Func has at most 255 dimensions");
    check_output_buffers(function);
    for (const Definition& definition : function.definitions) {
      check(function, definition);
      check(function, definition, definition.tree);
    }
    if (function.external) check(*function.external, function);
    check(function.schedule, function.args.size());
    check(function.requirements);
    for (const Function::Wrapper& wrapper : function.wrappers) {
      const Function& stand_in = *wrapper.replacement;
      expect(&stand_in != &function && stand_in.types == function.types &&
                 stand_in.args.size() == function.args.size(),
             "a stand-in is another Func of the same shape");
    }
  }

  void check(const std::vector<Requirement>& requirements) const {
    for (const auto& [condition, message] : requirements) {
      check_required(condition, types::boolean);
      for (const TermPtr& part : message) check_required(part, part->type);
    }
  }

private:
  /// Each is null, or else a value of that type that is fixed while the pipeline runs.
  void check_settings(std::initializer_list<TermPtr> terms, ir::Type type) const {
    for (const TermPtr& term : terms) {
      expect(!term || (term->type == type && !varying_.contains(term.get())),
             "a setting has the right type, and depends only on parameters");
    }
  }

  void check_required(const TermPtr& term, ir::Type type) const {
    expect(term != nullptr, "a required expression is present");
    check_settings({term}, type);
  }

  void check_sizes(std::initializer_list<TermPtr> terms) const {
    check_settings(terms, types::i32);
    for (const TermPtr& term : terms) {
      expect(!term || as_integer(term).value_or(1) >= 1, "a factor or a size is positive");
    }
  }

  void check_output_buffers(const Function& function) {
    expect(function.output_buffers.size() == function.types.size(), "each value has a buffer");
    for (size_t i = 0; const auto& buffer : function.output_buffers) {
      expect(buffer->kind == Parameter::Kind::Output && buffer->type == function.types[i++] &&
                 buffer->dimensions.size() == function.args.size() &&
                 output_buffers_.insert(buffer.get()).second,
             "an output's buffer is its own, and has its shape");
    }
  }

  void check(const ExternDefinition& external, const Function& function) const {
    expect(!external.name.empty() && function.definitions.size() == 1,
           "an extern Func has a name and no update");
    for (const auto& argument : external.arguments) {
      if (const auto* scalar = std::get_if<TermPtr>(&argument))
        check_required(*scalar, (*scalar)->type);
      check_is_buffer(std::get_if<std::shared_ptr<Parameter>>(&argument));
    }
  }

  static void check_is_buffer(const std::shared_ptr<Parameter>* parameter) {
    expect(!parameter || (*parameter)->kind != Parameter::Kind::Scalar, "a scalar is not a buffer");
  }

  void check(const Function& function, const Definition& definition) const {
    const auto type_of = [](const TermPtr& term) { return term->type; };
    const std::vector<ir::Type> coordinates(function.args.size(), types::i32);
    expect(std::ranges::equal(definition.args, coordinates, {}, type_of) &&
               (function.external
                    ? definition.values.empty()
                    : std::ranges::equal(definition.values, function.types, {}, type_of)),
           "a definition has its Func's shape");
    for (const TermPtr& predicate : definition.predicates) {
      expect(predicate->type.is_bool(), "a predicate is a condition");
    }
    if (definition.domain) {
      for (const auto& [name, min, extent] : definition.domain->dimensions) {
        check_required(min, types::i32);
        check_required(extent, types::i32);
      }
    }
    check_uses(function, definition);
  }

  void check(const Function& function, const Definition& definition,
             const ScheduleTree& tree) const {
    check_loops(tree.schedule, initial_loops(function, definition));
    for (const LoopTransform& transform : tree.schedule.transforms) {
      if (const auto* split = std::get_if<Split>(&transform)) {
        check_required(split->factor, types::i32);
        check_sizes({split->factor});
        check_settings({split->align}, types::i32);
      }
    }
    for (const Prefetch& prefetch : tree.schedule.prefetches) {
      check_required(prefetch.offset, types::i32);
      check_is_buffer(std::get_if<std::shared_ptr<Parameter>>(&prefetch.source));
    }
    for (const auto& specialization : tree.specializations) {
      check_required(specialization->condition, types::boolean);
      const Definition* const own = specialization->definition.get();
      expect(!own || (&definition != &function.definitions[0] && own->tree.specializations.empty()),
             "only an update is rewritten in a specialization");
      if (own) check(function, *own);
      check(function, own ? *own : definition, specialization->tree);
    }
  }

  void check(const FuncSchedule& schedule, size_t dimensions) const {
    std::vector<int> positions(dimensions);
    std::iota(positions.begin(), positions.end(), 0);
    expect(schedule.dimensions.size() == dimensions &&
               std::ranges::is_permutation(schedule.storage_order, positions),
           "a schedule has each of its Func's dimensions once");
    for (const DimensionSchedule& d : schedule.dimensions) {
      check_settings({d.min, d.extent, d.remainder}, types::i32);
      check_sizes({d.modulus, d.storage_alignment, d.storage_extent, d.fold});
      expect((!d.min || d.extent) && (!d.remainder || d.modulus), "a bound is complete");
    }
    check_settings({schedule.eviction_key}, types::u64);
    check_sizes({schedule.ring_buffer});
  }

  ir::Arena scratch_;
  std::unordered_set<const Term*> varying_; ///< Those that may change while the pipeline runs.
  std::unordered_set<const Parameter*> output_buffers_;
};

} // namespace

void validate(const Program& program, const std::vector<TermPtr>& terms,
              const std::vector<std::shared_ptr<Function>>& functions,
              const std::vector<Parameter>& parameters) {
  Validator validator;
  for (const TermPtr& term : terms) validator.add(*term);
  for (const Parameter& parameter : parameters) validator.check(parameter);
  for (const auto& function : functions) validator.check(*function);
  validator.check(program.requirements);
  const std::set<std::shared_ptr<Function>> distinct(program.outputs.begin(),
                                                     program.outputs.end());
  expect(!distinct.empty() && distinct.size() == program.outputs.size(),
         "a pipeline has outputs, and they differ");
}

} // namespace sylvite::frontend::serialization
