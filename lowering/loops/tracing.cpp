#include "lowering/loops/tracing.h"

#include "ir/pipeline/inlining.h"
#include "lowering/loops/events.h"
#include "lowering/plan/regions.h"
#include "lowering/rewrite.h"
#include "lowering/stages/parameters.h"
#include "lowering/statements.h"

#include <fmt/core.h>

#include <algorithm>

namespace sylvite::lowering {
namespace {

bool traces_loads(const Context& context, const Func& func) {
  return context.options.trace_loads || func.schedule().trace_loads;
}

bool traces_stores(const Context& context, const Func& func) {
  return context.options.trace_stores || func.schedule().trace_stores;
}

bool traces_realizations(const Context& context, const Func& func) {
  return context.options.trace_realizations || func.schedule().trace_realizations;
}

bool traces_func(const Context& context, const Func& func) {
  return traces_loads(context, func) || traces_stores(context, func) ||
         traces_realizations(context, func);
}

bool traces_image(const Context& context, const Source& image) {
  return context.options.trace_loads || image.externals.front()->parameter->trace_loads;
}

bool traces_anything(const Context& context) {
  const StageGraph& graph = *context.graph;
  return context.program.trace_pipeline ||
         std::any_of(graph.funcs.begin(), graph.funcs.end(),
                     [&](const Func& func) { return traces_func(context, func); }) ||
         std::any_of(graph.images.begin(), graph.images.end(),
                     [&](const Source& image) { return traces_image(context, image); });
}

/// The events of an ImageParam have its own name, and not that of the Func that stands for it.
const std::string& traced_name(const pipeline::Function& function) {
  const auto image = pipeline::image_behind(function);
  return image ? image->name : function.name;
}

std::vector<Expr> mins_and_extents(Builder& builder, const Box& box) {
  std::vector<Expr> coordinates;
  for (const Interval& range : box)
    coordinates.insert(coordinates.end(), {range.min, extent_of(builder, range)});
  return coordinates;
}

} // namespace

Tracer::Tracer(Context& context)
    : context_(context), builder_(context.builder), is_on_(traces_anything(context)) {}

Expr Tracer::id(const void* subject, halide_trace_event_code_t code) {
  const Symbol*& symbol = ids_[{subject, code}];
  if (!symbol) symbol = builder_.arena().declare(Symbol{"trace_id", types::i32});
  return builder_.variable(symbol);
}

Expr Tracer::parent_id(const Func& func, const void* subject, halide_trace_event_code_t code) {
  return traces_realizations(context_, func) ? id(subject, code)
                                             : id(nullptr, halide_trace_begin_pipeline);
}

Expr Tracer::report(const Event& event) {
  const auto number = [&](int64_t value) { return builder_.literal(types::i32, value); };
  std::vector<Expr> operands{builder_.arena().string(event.func),
                             event.tag ? event.tag : builder_.arena().string(""),
                             number(event.code),
                             event.parent,
                             number(event.component),
                             event.value ? event.value : number(0)};
  operands.insert(operands.end(), event.coordinates.begin(), event.coordinates.end());
  return call(builder_, event_callee, operands);
}

Tracer::Span Tracer::span(const void* subject, Event begin, halide_trace_event_code_t end) {
  Span made;
  const Expr own = id(subject, begin.code);
  made.begin.emplace_back(ir::Let{own.symbol(), report(begin)});
  made.end.emplace_back(ir::Evaluate{report({begin.func, end, own, begin.coordinates})});
  return made;
}

Tracer::Span Tracer::pipeline() {
  if (!is_on_) return {};
  const Event begin{context_.module.name, halide_trace_begin_pipeline,
                    builder_.literal(types::i32, 0)};
  Span made = span(nullptr, begin, halide_trace_end_pipeline);
  describe_subjects(made.begin);
  for (const pipeline::Function* function : context_.graph->functions) {
    for (const std::string& text : function->schedule.trace_tags) {
      add_tag(made.begin, traced_name(*function), builder_.arena().string(text));
    }
  }
  return made;
}

void Tracer::add_tag(Block& block, const std::string& name, Expr text, std::vector<Expr> numbers) {
  const Expr parent = id(nullptr, halide_trace_begin_pipeline);
  block.emplace_back(
      ir::Evaluate{report({name, halide_trace_tag, parent, std::move(numbers), {}, 0, text})});
}

/// Halide's tools read this tag: the types, and then the region, each after its length. The
/// runtime adds the event's coordinates to the text.
void Tracer::describe_subjects(Block& block) {
  const auto describe = [&](const Source& source, const Box& box) {
    std::string text = fmt::format("func_type_and_dim: {}", source.buffers.size());
    for (const Symbol* buffer : source.buffers) {
      const halide_type_t type = abi_type(buffer->type);
      text += fmt::format(" {} {} {}", int{type.code}, type.bits, type.lanes);
    }
    add_tag(block, source.name, builder_.arena().string(fmt::format("{} {}", text, box.size())),
            mins_and_extents(builder_, box));
  };
  Plan& plan = *context_.plan;
  for (const auto& [source, box, is_reached] : plan.footprints) {
    const bool is_image =
        source.externals.front()->parameter->kind != pipeline::Parameter::Kind::Output;
    if (is_image && traces_image(context_, source)) describe(source, box);
  }
  Regions regions(context_);
  for (const Func& func : context_.graph->funcs) {
    if (!traces_func(context_, func)) continue;
    std::optional<Box> box;
    for (Instance& instance : plan.instances) {
      if (&instance.func != &func) continue;
      include(builder_, box,
              &instance.site == &plan.root()
                  ? instance.region
                  : regions.needed(instance, plan.root(), Points::Required));
    }
    if (box) describe(func, *box);
  }
}

Tracer::Span Tracer::realization(const Storage& storage) {
  if (!traces_realizations(context_, storage.func)) return {};
  Box box;
  for (const Axis& axis : storage.layout.shape)
    box.push_back(interval_from(builder_, axis.min, axis.extent));
  return span(&storage,
              {storage.func.name, halide_trace_begin_realization,
               id(nullptr, halide_trace_begin_pipeline), mins_and_extents(builder_, box)},
              halide_trace_end_realization);
}

Tracer::Span Tracer::production(const Instance& instance) {
  if (!traces_realizations(context_, instance.func)) return {};
  return span(&instance,
              {instance.func.name, halide_trace_produce,
               id(instance.storage, halide_trace_begin_realization),
               mins_and_extents(builder_, instance.region)},
              halide_trace_end_produce);
}

Tracer::Span Tracer::consumption(const Instance& instance) {
  if (!traces_realizations(context_, instance.func) || instance.consumers.empty()) return {};
  return span(&instance,
              {instance.func.name, halide_trace_consume,
               id(instance.storage, halide_trace_begin_realization),
               mins_and_extents(builder_, instance.region)},
              halide_trace_end_consume);
}

Tracer::Subjects Tracer::traced_loads(const Nest& nest) {
  Subjects subjects;
  const auto add = [&](const Source& source, const std::vector<const Symbol*>& buffers,
                       Expr parent) {
    for (int i = 0; i < std::ssize(buffers); ++i) subjects[buffers[i]] = {&source, i, parent};
  };
  const Func& own = nest.instance.func;
  if (traces_loads(context_, own)) {
    add(own, nest.instance.storage->buffers, parent_id(own, &nest.instance, halide_trace_produce));
  }
  for (const Read& read : nest.variant.reads) {
    const Source& source = *read.source;
    if (const auto input = nest.inputs.find(&source); input != nest.inputs.end()) {
      const Storage& storage = *input->second;
      for (const Instance* instance : storage.instances) {
        const auto& consumers = instance->consumers;
        if (!traces_loads(context_, storage.func) ||
            std::count(consumers.begin(), consumers.end(), &nest) == 0)
          continue;
        add(source, storage.buffers, parent_id(storage.func, instance, halide_trace_consume));
      }
    } else if (&source != &own && traces_image(context_, source)) {
      add(source, source.buffers, id(nullptr, halide_trace_begin_pipeline));
    }
  }
  return subjects;
}

void Tracer::report_loads(Block& block, Expr e, const Subjects& subjects, ir::Visited& visited) {
  if (!e.has(ir::ReadsMemory) || !visited.set(e, true)) return;
  if (e.is(Op::If)) {
    report_loads(block, e[0], subjects, visited);
    ir::If branch{e[0]};
    ir::Visited in_then = visited;
    ir::Visited in_else = visited;
    report_loads(branch.then_body, e[1], subjects, in_then);
    report_loads(branch.else_body, e[2], subjects, in_else);
    block.emplace_back(std::move(branch));
    return;
  }
  for (const Expr operand : e.operands()) report_loads(block, operand, subjects, visited);
  const auto traced = subjects.find(e.is(Op::Load) ? e.symbol() : nullptr);
  if (traced == subjects.end()) return;
  const auto& [source, component, parent] = traced->second;
  block.emplace_back(ir::Evaluate{report({source->name,
                                          halide_trace_load,
                                          parent,
                                          {e.operands().begin(), e.operands().end()},
                                          e,
                                          component})});
}

void Tracer::trace_accesses(const Nest& nest, Block& block) {
  if (!is_on_) return;
  const Subjects subjects = traced_loads(nest);
  const Func& func = nest.instance.func;
  const std::vector<const Symbol*>& buffers = nest.instance.storage->buffers;
  Block traced;
  ir::Visited visited;
  for (Stmt& stmt : block) {
    ir::for_each_expr(stmt, [&](Expr e) { report_loads(traced, e, subjects, visited); });
    ir::for_each_block(stmt, [&](Block& inner) { trace_accesses(nest, inner); });
    if (auto* store = stmt.as<ir::Store>(); store && traces_stores(context_, func)) {
      const auto component = static_cast<int>(
          std::find(buffers.begin(), buffers.end(), store->buffer) - buffers.begin());
      // An atomic store has to keep its load.
      const Expr value = add_let(builder_, traced, func.name + ".value", store->value);
      if (!store->atomic) store->value = value;
      Block event = block_of(ir::Evaluate{report(
          {func.name, halide_trace_store, parent_id(func, &nest.instance, halide_trace_produce),
           store->indices, value, component})});
      append(traced, store->mask ? guarded(store->mask, std::move(event)) : std::move(event));
    }
    traced.push_back(std::move(stmt));
  }
  block = std::move(traced);
}

} // namespace sylvite::lowering
