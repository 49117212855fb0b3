#include "frontend/tuner/analysis/graph.h"

#include "frontend/definition.h"
#include "frontend/pipeline_contents.h"
#include "frontend/schedules/dependences.h"
#include "frontend/terms.h"
#include "frontend/tuner/analysis/work.h"
#include "ir/pipeline/call_graph.h"
#include "ir/pipeline/term_walk.h"

namespace sylvite::tuner {
namespace {

const pipeline::Program& program_of(const Pipeline& pipeline) {
  return Access::contents(pipeline)->program;
}

void check_dims(size_t count, const std::string& name, SourceLocation site) {
  if (count <= max_dims) return;
  refuse(site, format("cannot schedule `{}`: it has {} dimensions and RVars, and the limit is {}",
                      name, count, max_dims));
}

/// This cannot wait for the estimates, whose work doubles with each dimension of a buffer.
Reach checked_reach(const pipeline::Program& program, SourceLocation site) {
  Reach reach(program);
  for (const auto& parameter : reach.parameters())
    check_dims(parameter->dimensions.size(), parameter->name, site);
  return reach;
}

Box box_of(const Shape& shape) {
  Box box;
  for (size_t d = 0; d < shape.size(); ++d) {
    box[d] = {1.0 * shape[d].min, 1.0 * shape[d].min + std::max(shape[d].extent, 1) - 1};
  }
  return box;
}

Step step_of(const Function& function, int node, int index, SourceLocation site) {
  const pipeline::Definition& definition = function.definitions[index];
  const int rank = static_cast<int>(function.args.size());
  const size_t count = rank + (definition.domain ? definition.domain->dimensions.size() : 0);
  check_dims(count, stage_name(function, index), site);
  Step step{node, index, &definition, rank, static_cast<int>(count), each_dim(Span::everything())};
  if (function.external) return step;
  for (int d = 0; d < rank; ++d) {
    if (definition.args[d]->as<Term::Variable>()) step.free |= dim_bit(d);
  }
  for (int d = rank; d < step.dim_count; ++d) {
    (iterations_are_independent(function, definition, d - rank) ? step.free : step.ordered) |=
        dim_bit(d);
    if (as_integer(definition.domain->dimensions[d - rank].extent)) step.constant |= dim_bit(d);
  }
  step.commutes = step.ordered != 0 && is_commutative_reduction(function, definition);
  return step;
}

} // namespace

bool keeps_order_of_floats(const Node& node, const Target& target) {
  return target.has_feature(Target::StrictFloat) &&
         std::ranges::any_of(node.function->types, &ir::Type::is_floating);
}

Graph::Graph(const Pipeline& pipeline, const Target& target, SourceLocation site)
    : pipeline_(pipeline), reach_(checked_reach(program_of(pipeline), site)),
      estimates_(program_of(pipeline), reach_, target, site) {
  for (const Function* function : realization_order(program_of(pipeline)))
    add_func(*function, site);
  func_count_ = static_cast<int>(nodes.size());
  for (const auto& input : reach_.parameters()) {
    using enum Parameter::Kind;
    if (input->kind == Image || input->kind == Buffer) add_input(*input);
  }
  for (Step& step : steps) step.commutes &= !keeps_order_of_floats(nodes[step.node], target);
  is_needed_.resize(nodes.size());
  for (const auto& output : program_of(pipeline).outputs) {
    Node& node = nodes[numbers_.at(output.get())];
    node.must_be_root = true;
    node.must_be_inlined = false;
    node.shape = &estimates_.shape_of(*output->output_buffers[0]);
    include(numbers_.at(output.get()), box_of(*node.shape));
  }
  for (int func = 0; func < func_count_; ++func) find_callees(nodes[func]);
  inline_formulas();
  for (Node& node : nodes) {
    if (node.stage_count != 1 || node.function->external) continue;
    node.values = read_work(*this, steps[node.first_stage], {}).values;
  }
  for (int func = func_count_; func-- > 0;) measure(func);
}

int Graph::callee_of(const Function& caller, const Term& term) const {
  if (const auto* call = term.as<Term::ImageCall>()) return numbers_.at(call->buffer.get());
  const auto* call = term.as<Term::FuncCall>();
  return call ? numbers_.at(&pipeline::resolve_call(caller, *call->function)) : -1;
}

void Graph::add_func(const Function& function, SourceLocation site) {
  const int number = numbers_[&function] = static_cast<int>(nodes.size());
  Node& node = nodes.emplace_back(Node{&function, static_cast<int>(function.args.size())});
  for (const ir::Type type : function.types) {
    node.bytes += type.bytes();
    node.values.push_back(Span::of(type));
  }
  const pipeline::FuncSchedule& schedule = function.schedule;
  const auto& level = schedule.compute.level;
  const auto is_bounded = [](const auto& dimension) { return dimension.extent != nullptr; };
  node.must_be_root = (level && level->kind == pipeline::Level::Kind::Root) || function.external ||
                      schedule.memoize || !schedule.debug_file.empty() ||
                      std::ranges::any_of(schedule.dimensions, is_bounded);
  node.must_be_inlined = level && level->kind == pipeline::Level::Kind::Inlined &&
                         function.definitions.size() == 1 && !node.must_be_root;
  node.first_stage = static_cast<int>(steps.size());
  node.stage_count = static_cast<int>(function.definitions.size());
  for (int index = 0; index < node.stage_count; ++index) {
    const Step& step = steps.emplace_back(step_of(function, number, index, site));
    node.whole_dims |= ~step.free & (dim_bit(node.rank) - 1);
  }
}

void Graph::add_input(const Parameter& image) {
  numbers_[&image] = static_cast<int>(nodes.size());
  const Shape& shape = estimates_.shape_of(image);
  nodes.push_back({.rank = static_cast<int>(shape.size()),
                   .bytes = image.type.bytes(),
                   .region = box_of(shape),
                   .values = {Span::of(image.type)},
                   .shape = &shape});
}

void Graph::find_callees(Node& node) {
  const auto add = [&](int callee) {
    if (callee < 0 || &nodes[callee] == &node) return;
    if (std::ranges::count(node.callees, callee) == 0) node.callees.push_back(callee);
  };
  pipeline::TermWalk walk([&](const TermPtr& term) { add(callee_of(*node.function, *term)); });
  for (const auto& definition : node.function->definitions) walk(terms_in(definition));
  if (!node.function->external) return;
  for (const auto& argument : node.function->external->arguments) {
    if (const auto* term = std::get_if<TermPtr>(&argument)) walk(*term);
    if (const auto* func = std::get_if<std::shared_ptr<Function>>(&argument)) {
      add(numbers_.at(&pipeline::resolve_call(*node.function, **func)));
    }
  }
  for (const int callee : node.callees) nodes[callee].must_be_root = true;
}

/// A Func that reads no data and gives a coordinate hides that coordinate's bounds if it is stored.
void Graph::inline_formulas() {
  std::vector<bool> is_formula(nodes.size());
  for (int func = 0; func < func_count_; ++func) {
    const Node& node = nodes[func];
    is_formula[func] = node.can_be_inlined() &&
                       std::ranges::all_of(node.callees, [&](int one) { return is_formula[one]; });
  }
  for (int func = func_count_; func-- > 0;) {
    const Function& function = *nodes[func].function;
    pipeline::TermWalk in_coordinate([&](const TermPtr& term) {
      const int callee = callee_of(function, *term);
      if (callee >= 0 && is_formula[callee]) nodes[callee].must_be_inlined = true;
    });
    pipeline::TermWalk calls([&](const TermPtr& term) {
      if (callee_of(function, *term) >= 0) in_coordinate(term->operands);
    });
    for (const auto& definition : function.definitions) {
      in_coordinate(definition.args);
      (nodes[func].must_be_inlined ? in_coordinate : calls)(terms_in(definition));
    }
  }
}

void Graph::include(int node, const Box& box) {
  if (node >= func_count_) return;
  Box& region = nodes[node].region;
  for (int d = 0; d < nodes[node].rank; ++d) {
    region[d] = is_needed_[node] ? hull(region[d], box[d]) : box[d];
  }
  is_needed_[node] = true;
}

/// Its consumers have been measured, so its own region is known.
void Graph::measure(int func) {
  Node& node = nodes[func];
  if (node.function->external) return measure_extern(node);
  const auto is_bounded = [](const Span& span) { return span.is_bounded(); };
  node.must_be_inlined |= node.can_be_inlined() && !std::ranges::all_of(node.region, is_bounded);

  for (int stage = node.last_stage(); stage >= node.first_stage; --stage) {
    Step& step = steps[stage];
    step.domain = node.region;
    for (int d = 0; d < step.rank; ++d) {
      const bool is_given =
          as_integer(node.function->schedule.dimensions[d].extent) ||
          (node.shape && as_integer(node.function->output_buffers[0]->dimensions[d].extent));
      if (is_given) step.constant |= dim_bit(d);
    }
    for (int d = step.rank; d < step.dim_count; ++d) {
      const auto& [name, min, extent] = step.definition->domain->dimensions[d - step.rank];
      const double first = range_of(*this, step, min).min;
      step.domain[d] = {first, first + std::clamp(range_of(*this, step, extent).max, 1.0, 1e9) - 1};
    }
    const Work work = read_work(*this, step, {});
    step.scatters = (work.store.uses & step.ordered) != 0;
    for (const Load& load : work.loads) include(load.source, load.range());
    include(func, work.store.range());
  }
}

/// What an extern stage needs is known only when it runs, so this is a guess.
void Graph::measure_extern(const Node& node) {
  constexpr Span usual{0, 63};
  for (const int callee : node.callees) {
    Box box = each_dim(usual);
    std::copy_n(node.region.begin(), node.rank, box.begin());
    include(callee, box);
  }
}

} // namespace sylvite::tuner
