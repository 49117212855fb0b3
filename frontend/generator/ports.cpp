#include "frontend/generator/ports.h"

#include "frontend/access.h"
#include "frontend/errors.h"
#include "frontend/generator/state.h"
#include "frontend/generator/values.h"
#include "frontend/terms.h"

#include <algorithm>

namespace sylvite::frontend {
namespace {

using Kind = PortState::Kind;
using Shape = PortState::Shape;
constexpr int unknown = PortState::unknown;
constexpr int max_array_size = 4096;

std::string element_name(const PortState& port, size_t index) {
  return port.is_array ? format("{}_{}", port.name, index) : port.name;
}

/// Fills what `known` leaves open from `given`, and refuses a contradiction.
void merge(const PortState& port, Shape& known, const Shape& given, SourceLocation site) {
  const auto contradict = [&](const std::string& has, const std::string& other) {
    refuse(site, format("{} has {}, not {}", title_of(port), has, other));
  };
  if (given.size > max_array_size) {
    refuse(site, format("{} cannot have more than {} elements", title_of(port), max_array_size));
  }
  if (given.types.size() > 1 && !port.is_output) {
    refuse(site, format("{} cannot be a Tuple", title_of(port)), "use an input for each value");
  }
  if (known.types.empty()) known.types = given.types;
  if (known.dimensions == unknown) known.dimensions = given.dimensions;
  if (known.size == unknown) known.size = given.size;
  if (!given.types.empty() && given.types != known.types) {
    contradict("type " + text_of(known.types), text_of(given.types));
  }
  if (given.dimensions != unknown && given.dimensions != known.dimensions) {
    contradict(count_of(known.dimensions, "dimension"), std::to_string(given.dimensions));
  }
  if (given.size != unknown && given.size != known.size) {
    contradict(count_of(known.size, "element"), std::to_string(given.size));
  }
}

void settle(PortState& port, const Shape& given, SourceLocation site) {
  if (port.is_bound) {
    refuse(site, format("the shape of {} is already settled", title_of(port)),
           "set it in `configure`");
  }
  merge(port, port.shape, given, site);
}

int checked_count(const std::string& name, const std::string& text, int most, SourceLocation site) {
  const auto count = parse_number<int>(text);
  if (count && *count >= 0 && *count <= most) return *count;
  refuse(site, format("`{}` cannot be `{}`", name, text),
         format("it takes a whole number from 0 to {}", most));
}

void require_whole_shape(const PortState& input) {
  const auto require = [&](bool is_known, const char* what, const char* example) {
    if (is_known) return;
    refuse(
        input.site, format("{} has no {}", title_of(input), what),
        format("declare it, or give it on the command line, as in `{}.{}`", input.name, example));
  };
  require(input.shape.size != unknown, "size", "size=2");
  require(!input.shape.types.empty(), "type", "type=uint8");
  require(input.shape.dimensions != unknown, "number of dimensions", "dim=2");
}

void add_new_handle(PortState& port, const std::string& name) {
  const auto& [types, dimensions, size] = port.shape;
  if (port.is_output) {
    const bool is_known = !types.empty() && dimensions != unknown;
    port.funcs.push_back(is_known ? Func(types, dimensions, name, port.site)
                                  : Func(name, port.site));
  } else if (port.kind == Kind::Scalar) {
    Param<>& param = port.params.emplace_back(types[0], name, port.site);
    if (!types[0].is_bool()) param.set_range(port.min, port.max, port.site);
    port.exprs.emplace_back(param, port.site);
  } else {
    port.funcs.push_back(port.images.emplace_back(types[0], dimensions, name, port.site));
  }
}

Shape shape_of(const Func& func, SourceLocation site) {
  return {func.types(site), func.dimensions(site)};
}

bool has_kind_of(const InputValue& value, const PortState& input) {
  if (value.is_array != input.is_array) return false;
  if (input.kind == Kind::Scalar) {
    return value.buffers.empty() && value.images.empty() && value.funcs.empty();
  }
  return value.exprs.empty() && (input.kind == Kind::Func || value.funcs.empty());
}

const char* noun_for(const PortState& port) {
  if (port.kind == Kind::Func) return "Func";
  return port.kind == Kind::Buffer ? "buffer" : "scalar";
}

/// Whether it has been constrained, estimated or used in an expression.
bool is_in_use(const std::shared_ptr<Parameter>& buffer) {
  const auto is_estimated = [](const auto& dimension) {
    return dimension.estimate.extent != nullptr;
  };
  return buffer->revision > 0 || buffer.use_count() > 1 ||
         std::ranges::any_of(buffer->dimensions, is_estimated);
}

} // namespace

std::string title_of(const PortState& port) {
  return format("the {} `{}`", port.is_output ? "output" : "input", port.name);
}

std::vector<GeneratorDescription::Line> open_parameters(const PortState& port) {
  std::vector<GeneratorDescription::Line> lines;
  const auto add = [&](const char* suffix, const std::string& value, const std::string& detail) {
    const bool is_needed = value.empty() && !port.is_output;
    lines.push_back(
        {format("{}.{}={}", port.name, suffix, value), detail + (is_needed ? " (required)" : "")});
  };
  const auto spell = [](int count) { return count == unknown ? "" : std::to_string(count); };
  if (port.declared.types.empty()) add("type", text_of(port.shape.types), "a type");
  if (port.declared.dimensions == unknown) {
    add("dim", spell(port.shape.dimensions), "the number of dimensions");
  }
  if (port.declared.size == unknown) add("size", spell(port.shape.size), "the length of the array");
  return lines;
}

GeneratorDescription::Line description_of(const PortState& port) {
  const auto& [types, dimensions, size] = port.shape;
  std::string detail = noun_for(port);
  if (!types.empty()) detail += " of " + text_of(types);
  if (port.kind != Kind::Scalar && dimensions != unknown) {
    detail += ", " + count_of(dimensions, "dimension");
  }
  if (port.min.defined()) detail += format(" from {} to {}", quote(port.min), quote(port.max));
  if (port.initial.defined()) detail += ", usually " + quote(port.initial);
  if (!port.is_array) return {port.name, detail};
  return {format("{}[{}]", port.name, size == unknown ? "" : std::to_string(size)), detail};
}

bool take_shape_parameter(PortState& port, const std::string& name, const std::string& value) {
  Shape given;
  if (name == port.name + ".type") {
    for (const std::string& part : split_at_commas(value)) {
      given.types.push_back(parse_type(part, name));
    }
  } else if (name == port.name + ".dim") {
    given.dimensions = checked_count(name, value, max_dimensions, {});
  } else if (name == port.name + ".size") {
    given.size = checked_count(name, value, max_array_size, {});
  } else {
    return false;
  }
  // It must agree with the declaration, but replaces what an alias has set.
  Shape declared = port.declared;
  merge(port, declared, given, port.site);
  if (!given.types.empty()) port.shape.types = given.types;
  if (given.dimensions != unknown) port.shape.dimensions = given.dimensions;
  if (given.size != unknown) port.shape.size = given.size;
  return true;
}

void bind_to_new_handles(PortState& port) {
  if (!port.is_output) require_whole_shape(port);
  for (int i = 0; i < port.shape.size; ++i) add_new_handle(port, element_name(port, i));
  port.is_bound = true;
}

void bind_to_value(PortState& input, const InputValue& value) {
  if (!has_kind_of(value, input)) {
    refuse(input.site,
           format("{} must be given {} {}", title_of(input),
                  input.is_array ? "a vector with each element a" : "one", noun_for(input)));
  }
  input.exprs = value.exprs;
  input.images = value.images;
  input.funcs = value.funcs;
  for (const Buffer<>& buffer : value.buffers) {
    if (!buffer.defined()) refuse(input.site, title_of(input) + " is given an undefined Buffer");
    if (input.kind == Kind::Func) {
      input.funcs.emplace_back(buffer, input.site);
    } else {
      input.images.emplace_back(buffer.type(), buffer.dimensions(), "", input.site).set(buffer);
    }
  }
  input.funcs.insert(input.funcs.end(), input.images.begin(), input.images.end());

  for (const Expr& scalar : input.exprs) settle(input, {{scalar.type(input.site)}}, input.site);
  for (const Func& func : input.funcs) settle(input, shape_of(func, input.site), input.site);
  settle(input, {.size = static_cast<int>(input.exprs.size() + input.funcs.size())}, input.site);
  input.is_bound = true;
}

std::vector<Argument> arguments_of(const PortState& input) {
  std::vector<Argument> arguments(input.images.begin(), input.images.end());
  for (const Param<>& param : input.params) {
    arguments.emplace_back(param).argument_estimates.scalar_def = input.initial;
  }
  return arguments;
}

void check_output(const PortState& output) {
  if (output.shape.size == unknown) {
    refuse(output.site, title_of(output) + " has no size",
           format("call its `resize`, or give it on the command line, as in `{}.size=2`",
                  output.name));
  }
  for (size_t i = 0; const Func& func : output.funcs) {
    const std::string name = element_name(output, i++);
    if (!func.defined()) {
      refuse(output.site, format("the output `{}` has no definition", name),
             "define it in `generate`");
    }
    Shape shape = output.shape;
    merge(output, shape, shape_of(func, output.site), output.site);
  }
}

void name_output_buffers(const PortState& output) {
  for (size_t i = 0; const Func& func : output.funcs) {
    const std::string name = element_name(output, i++);
    const auto& buffers = Access::function(func)->output_buffers;
    for (size_t value = 0; value < buffers.size(); ++value) {
      buffers[value]->name = buffers.size() == 1 ? name : format("{}.{}", name, value);
    }
  }
}

} // namespace sylvite::frontend

namespace sylvite::Internal {

using namespace frontend;

Port::Port(PortState state) : port_(std::move(state)) {
  merge(port_, port_.declared, port_.shape, port_.site);
  port_.shape = port_.declared;
  Construction::note(this);
}

void Port::set_type(const Type& type, CallSite site) {
  set_type(std::vector<Type>{type}, site);
}

void Port::set_type(const std::vector<Type>& types, CallSite site) {
  settle(port_, {types}, site);
}

void Port::set_dimensions(int count, CallSite site) {
  checked_count(port_.name + ".dim", std::to_string(count), max_dimensions, site);
  settle(port_, {.dimensions = count}, site);
}

void Port::set_array_size(int size, CallSite site) {
  checked_count(port_.name + ".size", std::to_string(size), max_array_size, site);
  settle(port_, {.size = size}, site);
}

const PortState& Port::bound_state(SourceLocation site) const {
  if (port_.is_bound) return port_;
  refuse(site, format("{} is used before `generate`", title_of(port_)));
}

size_t Port::checked_index(size_t index, SourceLocation site) const {
  const size_t size = std::max(bound_state(site).exprs.size(), port_.funcs.size());
  if (index < size) return index;
  refuse(site, format("{} has {}, so none at index {}", title_of(port_), count_of(size, "element"),
                      static_cast<ptrdiff_t>(index)));
}

void Port::estimate_scalar(size_t index, const Expr& value, SourceLocation site) {
  // An expression that another pipeline supplies has that pipeline's estimates.
  if (checked_index(index, site) < port_.params.size())
    port_.params[index].set_estimate(value, site);
}

void Port::estimate_dimension(const Var& var, const Range& range, SourceLocation site) {
  bound_state(site);
  for (Func& func : port_.funcs) func.set_estimate(var, range.min, range.extent, site);
  for (ImageParam& image : port_.images) {
    image.dim(var.implicit_index(), site).set_estimate(range.min, range.extent, site);
  }
}

void Port::estimate_region(const Region& region, SourceLocation site) {
  bound_state(site);
  for (ImageParam& image : port_.images) image.set_estimates(region, site);
  for (Func& func : port_.funcs) func.set_estimates(region, site);
}

void Port::resize_output(size_t size, SourceLocation site) {
  const int count = static_cast<int>(std::min<size_t>(size, max_array_size + 1));
  merge(port_, port_.shape, {.size = count}, site);
  if (port_.is_bound && port_.funcs.empty()) bind_to_new_handles(port_);
}

FuncInput::operator ExternFuncArgument() const {
  if (bound_state(port_.site).images.empty()) return {port_.funcs[0]};
  return {port_.images[0]};
}

Type FuncOutput::type(CallSite site) const {
  return port_.shape.types.size() == 1 ? port_.shape.types[0] : Func::type(site);
}

std::vector<Type> FuncOutput::types(CallSite site) const {
  return port_.shape.types.empty() ? Func::types(site) : port_.shape.types;
}

int FuncOutput::dimensions(CallSite site) const {
  return port_.shape.dimensions == unknown ? Func::dimensions(site) : port_.shape.dimensions;
}

void FuncOutput::assign(const Func& func, SourceLocation site) {
  Function& former = *Access::function(bound_state(site).funcs[0]);
  Function& next = *Access::function(func);
  if (&former == &next) return;
  if (defined()) {
    refuse(site, format("cannot assign `{}` to {}, which is already defined", func.name(),
                        title_of(port_)));
  }
  // What was said of the output's shape before now must hold for its new Func.
  if (std::ranges::any_of(former.output_buffers, is_in_use)) {
    PortState::Shape shape = port_.shape;
    merge(port_, shape, shape_of(func, site), site);
    if (std::ranges::any_of(next.output_buffers, is_in_use)) {
      refuse(site,
             format("both `{}` and {} have had their buffer's shape used", func.name(),
                    title_of(port_)),
             "assign the Func to the output first");
    }
    next.output_buffers = former.output_buffers;
  }
  port_.funcs[0] = func;
  take_binding();
}

} // namespace sylvite::Internal
