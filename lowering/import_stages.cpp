#include "ir/pipeline/call_graph.h"
#include "ir/pipeline/scatter.h"
#include "lowering/limits.h"
#include "lowering/passes.h"
#include "lowering/stages/parameters.h"
#include "lowering/stages/reads.h"
#include "lowering/stages/undefined.h"
#include "lowering/stages/value_bounds.h"
#include "lowering/stages/variants.h"
#include "lowering/statements.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

namespace sylvite::lowering {
namespace {

using pipeline::Function;
using pipeline::Level;
using pipeline::Term;

Level level_of(const pipeline::Placement& placement, const Function& function) {
  if (!placement.level) return {};
  if (placement.level->kind == Level::Kind::Undefined) {
    ir::fail({.location = placement.location,
              .message = fmt::format("the schedule of `{}` uses a LoopLevel that was never set",
                                     function.name),
              .help = "call `set` on the LoopLevel before compiling"});
  }
  return *placement.level;
}

/// A Func that is scheduled inside a consumer may also be realized by itself.
void move_to_root(Func& output) {
  const pipeline::FuncSchedule& schedule = output.schedule();
  for (const auto* placement : {&schedule.compute, &schedule.store, &schedule.hoist}) {
    if (!placement->level || placement->level->kind != Level::Kind::Loop) continue;
    ir::warn({.location = placement->location,
              .message =
                  fmt::format("`{}` is an output, so it is computed and stored at the root, "
                              "not at `{}` of `{}`",
                              output.name, placement->level->loop, placement->level->function_name),
              .help = fmt::format("to place it there, make `{}.in()` the output", output.name)});
    break;
  }
  output.compute = {.kind = Level::Kind::Root};
  output.store = output.hoist = {};
}

/// An extern Func with no schedule is computed at the root, apart from these: there it would run
/// even when the memoized Func that calls it is found in the cache.
std::unordered_set<const Function*> externs_under_memos(std::span<const Function* const> all) {
  std::unordered_set<const Function*> found;
  for (const Function* function : all) {
    if (!function->schedule.memoize) continue;
    std::unordered_set<const Term*> seen;
    for (const pipeline::Definition& definition : function->definitions) {
      for (const pipeline::TermPtr& value : definition.values) {
        pipeline::for_each_term(value, seen, [&](const Term& term) {
          const auto* call = term.as<Term::FuncCall>();
          if (call && call->function->external) found.insert(call->function.get());
        });
      }
    }
  }
  return found;
}

class StageImporter {
public:
  explicit StageImporter(Context& context)
      : context_(context), builder_(context.builder), parameters_(*context.parameters),
        graph_(*context.graph), undefined_(builder_), value_bounds_(builder_, graph_) {}

  void add(const Function& function, bool is_under_memo) {
    const auto& outputs = context_.program.outputs;
    const bool is_output = std::any_of(outputs.begin(), outputs.end(),
                                       [&](const auto& f) { return f.get() == &function; });
    Level compute = level_of(function.schedule.compute, function);
    if (compute.kind == Level::Kind::Inlined) {
      if (is_output || (function.external && !is_under_memo)) {
        compute.kind = Level::Kind::Root;
      } else if (function.definitions.size() == 1 && !function.external) {
        return;
      }
    }

    Func& func = graph_.funcs.emplace_back();
    graph_.by_function[&function] = &func;
    func.name = function.name;
    func.dimensions = static_cast<int>(function.args.size());
    func.function = &function;
    func.compute = compute;
    func.store = level_of(function.schedule.store, function);
    func.hoist = level_of(function.schedule.hoist, function);
    if (is_output) move_to_root(func);
    declare_buffers(func, is_output);
    for (int number = 0; number < std::ssize(function.definitions); ++number) {
      for (Branch& branch : branches_of(builder_, parameters_, function.definitions[number])) {
        add_stage(func, number, std::move(branch));
      }
    }
  }

private:
  /// What the variables of one definition stand for while it is imported.
  struct Frame {
    const Function& function;
    std::span<const Expr> pure;
    std::span<const Expr> reduction;
  };

  void declare_buffers(Func& func, bool is_output) {
    const Function& function = *func.function;
    for (size_t i = 0; i < function.types.size(); ++i) {
      if (is_output) {
        func.externals.push_back(&parameters_.buffer(function.output_buffers[i]));
        func.buffers.push_back(func.externals.back()->host);
      } else {
        func.buffers.push_back(declare_buffer(
            builder_, function.types.size() == 1 ? func.name : fmt::format("{}.{}", func.name, i),
            pipeline::working_type(function.types[i], context_.options.strict_float)));
      }
      graph_.by_buffer[func.buffers.back()] = &func;
    }
  }

  Source& image(const std::shared_ptr<pipeline::Parameter>& parameter) {
    Source*& source = graph_.by_parameter[parameter.get()];
    if (!source) {
      ExternalBuffer& buffer = parameters_.buffer(parameter);
      source = &graph_.images.emplace_back(
          Source{parameter->name, static_cast<int>(buffer.shape.size()), {buffer.host}, {&buffer}});
      graph_.by_buffer[buffer.host] = source;
    }
    return *source;
  }

  void add_stage(Func& func, int number, Branch branch) {
    const pipeline::Definition& definition = *branch.definition;
    const int index = static_cast<int>(func.stages.size());
    Stage& stage = func.stages.emplace_back(Assignment{}, &func, index, &definition, number);
    stage.variants = std::move(branch.variants);

    std::vector<Expr> pure(func.dimensions);
    std::vector<Expr> reduction;
    const auto declare = [&](const std::string& name, int dimension, Interval domain) {
      const Symbol* const symbol = builder_.arena().declare(Symbol{name, types::exact});
      stage.variables.push_back({name, symbol, dimension, domain});
      return builder_.variable(symbol);
    };
    for (int d = 0; d < func.dimensions; ++d) {
      if (func.is_extern() || definition.args[d]->as<Term::Variable>()) {
        pure[d] = declare(func.function->args[d], d, {});
      }
    }
    if (func.is_extern()) {
      stage.args = pure;
      add_extern_inputs(stage);
      return find_reads(context_, stage);
    }
    if (definition.domain) {
      for (const auto& [name, min, extent] : definition.domain->dimensions) {
        reduction.push_back(declare(
            name, -1,
            interval_from(builder_, parameters_.coordinate(min), parameters_.coordinate(extent))));
      }
    }
    import_definition(stage, {*func.function, pure, reduction});
    find_reads(context_, stage);
  }

  void import_definition(Stage& stage, const Frame& frame) try {
    pipeline::Importer importer = importer_for(frame);
    const auto require_defined = [&](Expr e) {
      const auto [value, defined] = undefined_.separate(e);
      if (!defined.is_true()) stage.predicates.push_back(defined);
      return value;
    };
    for (const pipeline::TermPtr& predicate : stage.definition->predicates) {
      stage.predicates.push_back(require_defined(importer.value(predicate)));
    }
    const std::vector<pipeline::Assignment> written = assignments_of(*stage.definition);
    for (const pipeline::Assignment& one : written) {
      Assignment& made = &one == written.data() ? stage : stage.scattered.emplace_back();
      for (const pipeline::TermPtr& arg : one.args) {
        made.args.push_back(require_defined(value_bounds_.clamp_loads(importer.coordinate(arg))));
      }
      for (const pipeline::TermPtr& term : one.values) {
        const auto [value, defined] = undefined_.separate(importer.value(term));
        made.values.push_back(value);
        made.defined.push_back(defined);
      }
    }
  } catch (const CompileError& error) {
    // The arena and the algebra have limits, but know no lines.
    const SourceLocation where = stage.definition->location;
    if (!where.file || !std::string_view(error.what()).starts_with("error: ")) throw;
    throw CompileError(fmt::format("{}: {}", describe(where), error.what()));
  }

  pipeline::Importer importer_for(const Frame& frame) {
    return {builder_,
            [this, &frame](const Term& term, std::span<const Expr> operands) {
              return resolve(frame, term, operands);
            },
            context_.options.strict_float, context_.options.check_promises};
  }

  Expr resolve(const Frame& frame, const Term& term, std::span<const Expr> operands) {
    if (const auto* variable = term.as<Term::Variable>()) {
      const auto& args = frame.function.args;
      return frame.pure[std::find(args.begin(), args.end(), variable->name) - args.begin()];
    }
    if (const auto* variable = term.as<Term::ReductionVariable>()) {
      return frame.reduction[variable->dimension];
    }
    if (const auto* call = term.as<Term::ImageCall>()) {
      return load_at(image(call->buffer).buffers[0], operands);
    }
    if (const auto* call = term.as<Term::FuncCall>()) {
      const Function& callee = pipeline::resolve_call(frame.function, *call->function);
      const auto stored = graph_.by_function.find(&callee);
      if (stored == graph_.by_function.end()) return inline_call(callee, operands)[call->component];
      return load_at(stored->second->buffers[call->component], operands);
    }
    if (term.as<Term::Undefined>()) {
      return undefined_.make(pipeline::working_type(term.type, context_.options.strict_float));
    }
    return parameters_.resolve(term);
  }

  Expr load_at(const Symbol* buffer, std::span<const Expr> coordinates) {
    std::vector<Expr> clamped;
    for (const Expr e : coordinates) clamped.push_back(value_bounds_.clamp_loads(e));
    return builder_.build(Op::Load, buffer->type, clamped, ir::payload_of(buffer));
  }

  /// Each Func is imported once for each distinct list of coordinates, so that a chain of inlined
  /// stencils costs what its graph does, not what its tree would.
  const std::vector<Expr>& inline_call(const Function& callee, std::span<const Expr> coordinates) {
    std::vector<uint32_t> ids;
    for (const Expr e : coordinates) ids.push_back(e.id());
    const auto [entry, is_new] = inlined_.try_emplace({&callee, std::move(ids)});
    if (is_new) {
      const Frame frame{callee, coordinates, {}};
      pipeline::Importer importer = importer_for(frame);
      for (const pipeline::TermPtr& term : callee.definitions.front().values) {
        inlined_height_ += term->height;
        check_inlining(callee);
        entry->second.push_back(importer.value(term));
        inlined_height_ -= term->height;
      }
    }
    return entry->second;
  }

  void check_inlining(const Function& callee) const {
    const bool is_deep = inlined_height_ > ir::Arena::max_height;
    if (!is_deep && inlined_.size() <= most_inlined_calls) return;
    ir::fail({.location = callee.definitions.front().location,
              .message = is_deep
                             ? fmt::format("inlining `{}` nests an expression more than {} deep",
                                           callee.name, ir::Arena::max_height)
                             : fmt::format("inlining `{}` makes more than {} copies of Funcs",
                                           callee.name, most_inlined_calls),
              .help = fmt::format("store it or some of its callers, as in `{}.compute_root()`",
                                  callee.name)});
  }

  void add_extern_inputs(Stage& stage) {
    const Function& function = *stage.func->function;
    for (const auto& argument : function.external->arguments) {
      if (const auto* parameter = std::get_if<std::shared_ptr<pipeline::Parameter>>(&argument)) {
        add_read(stage.reads, image(*parameter));
      } else if (const auto* named = std::get_if<std::shared_ptr<Function>>(&argument)) {
        const Function& input = pipeline::resolve_call(function, **named);
        const auto stored = graph_.by_function.find(&input);
        if (stored == graph_.by_function.end() ||
            stored->second->compute.kind == Level::Kind::Inlined) {
          ir::fail({.location = function.location,
                    .message = fmt::format("`{}` is inlined, but the extern Func `{}` needs it in "
                                           "a buffer",
                                           input.name, function.name),
                    .help = fmt::format("store it, as in `{}.compute_root()`", input.name)});
        }
        add_read(stage.reads, *stored->second);
      }
    }
  }

  Context& context_;
  Builder& builder_;
  Parameters& parameters_;
  StageGraph& graph_;
  UndefinedValues undefined_;
  ValueBounds value_bounds_;
  std::map<std::pair<const Function*, std::vector<uint32_t>>, std::vector<Expr>> inlined_;
  uint32_t inlined_height_ = 0; ///< The sum over the definitions that are being inlined.
};

} // namespace

void import_stages(Context& context) {
  StageImporter importer(context);
  context.graph->functions = pipeline::realization_order(context.program);
  const auto under_memos = externs_under_memos(context.graph->functions);
  for (const Function* function : context.graph->functions) {
    importer.add(*function, under_memos.contains(function));
  }
}

} // namespace sylvite::lowering
