// Making a Func, and asking what it is.
#include "frontend/definition.h"
#include "frontend/pipeline_contents.h"
#include "frontend/terms.h"
#include "ir/pipeline/inlining.h"
#include "ir/pipeline/ownership.h"

#include <cstring>

namespace sylvite {

using namespace frontend;

namespace {

const Function& declared(const Func& func, SourceLocation site) {
  const Function& function = *Access::function(func);
  if (function.types.empty()) require_definition(function, "tell the type or the shape of", site);
  return function;
}

const std::vector<ir::Type>& known_types(const Func& func, SourceLocation site) {
  const Function& function = *Access::function(func);
  const bool is_required = function.types.empty() && !function.required_types.empty();
  return is_required ? function.required_types : declared(func, site).types;
}

const pipeline::Definition& update_at(const Func& func, int index, SourceLocation site) {
  if (index < 0 || index >= func.num_update_definitions()) {
    refuse(site, format("`{}` has {}, so none at index {}", func.name(),
                        count_of(func.num_update_definitions(), "update"), index));
  }
  return Access::function(func)->definitions[index + 1];
}

std::vector<Expr> lent(const Func& func, std::vector<TermPtr> terms, SourceLocation site) {
  for (TermPtr& term : terms) term = pipeline::lend(term, Access::function(func));
  return exprs_of(terms, site);
}

Expr only_value(const Func& func, const Tuple& values, SourceLocation site) {
  if (values.size() == 1) return {values[0], site};
  refuse(site, format("`{}` has {} values at each point", func.name(), values.size()),
         "ask for them all, with the plural of this method");
}

std::vector<ir::Type> ir_types(const std::vector<Type>& types, SourceLocation site) {
  if (types.empty()) refuse(site, "a Func needs at least one type");
  std::vector<ir::Type> result;
  for (const Type type : types) result.push_back(ir_type(type, site));
  return result;
}

Func lambda_of(const std::vector<Expr>& args, const Expr& value) {
  Func func(unique_name("lambda_"), site_of(value));
  func(args, site_of(value)) = value;
  return func;
}

} // namespace

const std::shared_ptr<Function>& Access::function(const Func& func) {
  return func.contents_->program.outputs.front();
}

Func::Func(const std::shared_ptr<void>& function) {
  contents_ = std::make_shared<Internal::PipelineContents>();
  contents_->program.outputs.push_back(std::static_pointer_cast<Function>(function));
}

Func::Func(CallSite site) : Func(std::string(), site) {}

Func::Func(const std::string& name, CallSite site)
    : Func(std::shared_ptr<void>(make_function(name, site))) {}

Func::Func(const Type& type, int dimensions, const std::string& name, CallSite site)
    : Func(std::vector<Type>{type}, dimensions, name, site) {}

Func::Func(const std::vector<Type>& types, int dimensions, const std::string& name, CallSite site)
    : Func(name, site) {
  Function& function = *Access::function(*this);
  if (!types.empty() && dimensions != AnyDims) {
    declare(function, ir_types(types, site), dimension_count(dimensions, site));
  } else if (!types.empty()) {
    function.required_types = ir_types(types, site);
  } else if (dimensions != AnyDims) {
    function.required_dimensions = dimension_count(dimensions, site);
  }
}

Func::Func(const Expr& value, CallSite site) : Func(site) {
  (*this)(std::vector<Expr>{_}, site) = value;
}

FuncRef Func::operator()(CallSite site) const {
  return Access::call(Access::function(*this), {}, site);
}

FuncRef Func::operator()(const std::vector<Expr>& args, CallSite site) const {
  return Access::call(Access::function(*this), args, site);
}

FuncRef Func::operator()(const std::vector<Var>& args, CallSite site) const {
  return Access::call(Access::function(*this), {args.begin(), args.end()}, site);
}

ExternFuncArgument::ExternFuncArgument(const Func& func)
    : parameter_(image_behind(*Access::function(func))) {
  if (!parameter_) function_ = Access::function(func);
}

bool ExternFuncArgument::is_buffer() const {
  return parameter_ && Access::parameter(*this)->kind == pipeline::Parameter::Kind::Buffer;
}

void Func::define_extern(const std::string& function, ExternArguments arguments,
                         const std::vector<Type>& types, const std::vector<Var>& dimensions,
                         NameMangling mangling, DeviceAPI device, CallSite site) {
  if (device != DeviceAPI::Host && device != DeviceAPI::None) unsupported("define_extern", site);
  pipeline::ExternDefinition external{function};
  if (mangling != NameMangling::Default) external.is_mangled = mangling == NameMangling::CPlusPlus;
  for (const auto& argument : arguments) external.arguments.push_back(Access::parts(argument));
  std::vector<TermPtr> args;
  for (const Var& var : dimensions) args.push_back(Access::term(var));
  frontend::define_extern(*Access::function(*this), std::move(external), ir_types(types, site),
                          args, site);
}

void Func::define_extern(const std::string& function, ExternArguments arguments, Type type,
                         const std::vector<Var>& dimensions, NameMangling mangling,
                         DeviceAPI device, CallSite site) {
  define_extern(function, arguments, std::vector<Type>{type}, dimensions, mangling, device, site);
}

void Func::define_extern(const std::string& function, ExternArguments arguments,
                         const std::vector<Type>& types, int dimensions, NameMangling mangling,
                         DeviceAPI device, CallSite site) {
  std::vector<Var> vars;
  while (vars.size() < dimension_count(dimensions, site)) {
    vars.push_back(Var::implicit(static_cast<int>(vars.size())));
  }
  define_extern(function, arguments, types, vars, mangling, device, site);
}

void Func::define_extern(const std::string& function, ExternArguments arguments, Type type,
                         int dimensions, NameMangling mangling, DeviceAPI device, CallSite site) {
  define_extern(function, arguments, std::vector<Type>{type}, dimensions, mangling, device, site);
}

const std::string& Func::name() const {
  return Access::function(*this)->name;
}

bool Func::defined() const {
  return !Access::function(*this)->definitions.empty();
}

int Func::dimensions(CallSite site) const {
  const std::optional<size_t> required = Access::function(*this)->required_dimensions;
  return static_cast<int>(required ? *required : declared(*this, site).args.size());
}

int Func::outputs(CallSite site) const {
  return static_cast<int>(known_types(*this, site).size());
}

Type Func::type(CallSite site) const {
  if (outputs(site) == 1) return types(site)[0];
  refuse(site, format("`{}` has {} types", name(), outputs(site)), "ask for its `types()`");
}

std::vector<Type> Func::types(CallSite site) const {
  std::vector<Type> result;
  for (const ir::Type type : known_types(*this, site)) result.push_back(public_type(type));
  return result;
}

std::vector<Var> Func::args() const {
  const std::vector<std::string>& names = Access::function(*this)->args;
  return {names.begin(), names.end()};
}

Expr Func::value(CallSite site) const {
  return only_value(*this, values(site), site);
}

Tuple Func::values(CallSite site) const {
  const Function& function = *Access::function(*this);
  require_definition(function, "give the value of", site);
  if (function.external) refuse(site, format("the value of `{}` is up to a C function", name()));
  return Tuple(lent(*this, function.definitions[0].values, site));
}

int Func::num_update_definitions() const {
  return std::max(static_cast<int>(Access::function(*this)->definitions.size()) - 1, 0);
}

std::vector<Expr> Func::update_args(int index, CallSite site) const {
  return lent(*this, update_at(*this, index, site).args, site);
}

Expr Func::update_value(int index, CallSite site) const {
  return only_value(*this, update_values(index, site), site);
}

Tuple Func::update_values(int index, CallSite site) const {
  return Tuple(lent(*this, update_at(*this, index, site).values, site));
}

std::vector<RVar> Func::rvars(int index, CallSite site) const {
  const std::shared_ptr<ReductionDomain> domain(Access::function(*this),
                                                update_at(*this, index, site).domain.get());
  std::vector<RVar> result;
  for (int d = 0; domain && d < std::ssize(domain->dimensions); ++d) {
    const Expr value = node(Term::ReductionVariable{domain, d}, Int(32), {}, site);
    result.push_back(Access::rvar(domain->dimensions[d].name, value));
  }
  return result;
}

bool Func::is_extern() const {
  return Access::function(*this)->external.has_value();
}

std::string Func::extern_function_name() const {
  const auto& external = Access::function(*this)->external;
  return external ? external->name : "";
}

Func::operator Stage() const {
  require_definition(*Access::function(*this), "schedule the loops of", {});
  return Access::stage(stage_of(Access::function(*this), 0));
}

Stage Func::update(int index, CallSite site) const {
  update_at(*this, index, site);
  return Access::stage(stage_of(Access::function(*this), index + 1));
}

OutputImageParam Func::output_buffer(CallSite site) const {
  if (outputs(site) == 1) return output_buffers(site)[0];
  refuse(site, format("`{}` has {} output buffers", name(), outputs(site)),
         "ask for its `output_buffers()`");
}

std::vector<OutputImageParam> Func::output_buffers(CallSite site) const {
  std::vector<OutputImageParam> result;
  for (const auto& buffer : declared(*this, site).output_buffers) {
    result.push_back(Access::referring_to<OutputImageParam>(buffer));
  }
  return result;
}

// clang-format off
Func lambda(Expr value) { return lambda_of({_}, value); }
Func lambda(const Var& x, Expr value) { return lambda_of({x}, value); }
Func lambda(const Var& x, const Var& y, Expr value) { return lambda_of({x, y}, value); }
// clang-format on

Func lambda(const Var& x, const Var& y, const Var& z, Expr value) {
  return lambda_of({x, y, z}, value);
}

Func lambda(const Var& x, const Var& y, const Var& z, const Var& w, Expr value) {
  return lambda_of({x, y, z, w}, value);
}

Func lambda(const Var& x, const Var& y, const Var& z, const Var& w, const Var& v, Expr value) {
  return lambda_of({x, y, z, w, v}, value);
}

void Internal::evaluate_into(JITUserContext* context, const std::vector<Expr>& values,
                             const std::vector<Type>& types, const std::vector<void*>& results,
                             SourceLocation site) {
  Func func(std::string("evaluate"), site);
  func(site) = Tuple(values);
  if (func.types() != types) {
    refuse(site, format("cannot evaluate {} as another type", quote_typed(values[0])),
           "give `evaluate` exactly the type of each value");
  }
  const Realization buffers = func.realize(context, std::vector<int32_t>{}, Target(), site);
  for (size_t i = 0; i < results.size(); ++i) {
    std::memcpy(results[i], buffers[i].data(), types[i].bytes());
  }
}

} // namespace sylvite
