#include "frontend/jit/jit_code.h"
#include "frontend/jit/scratch_array.h"
#include "frontend/parameters/parameters.h"
#include "frontend/terms.h"

namespace sylvite {

using namespace frontend;

namespace {

using Internal::ArgumentType;

std::string describe(const ArgumentType& argument) {
  std::string text = argument.is_buffer ? "a buffer" : "a scalar";
  if (argument.type != Type()) text += " of type " + to_string(argument.type);
  if (!argument.is_buffer || argument.dimensions == AnyDims) return text;
  return text + " with " + count_of(argument.dimensions, "dimension");
}

bool may_be(const ArgumentType& given, const Argument& wanted) {
  return given.is_buffer == wanted.is_buffer() &&
         (given.type == Type() || given.type == wanted.type) &&
         (given.dimensions == AnyDims || given.dimensions == wanted.dimensions);
}

} // namespace

struct Internal::CallableContents {
  CallableContents(const PipelineContents& pipeline, const std::vector<Argument>& inputs,
                   const Target& target, SourceLocation site)
      : code(pipeline, &inputs, target, site), handlers(pipeline.handlers) {
    for (size_t i = 0; i < code.input_count() + code.output_count(); ++i) {
      arguments.push_back(argument_for(code.parameters()[i]));
    }
  }

  /// `address_of` gives that of each argument.
  template <typename AddressOf>
  int run(JITUserContext* context, size_t count, const AddressOf& address_of) const {
    if (count != arguments.size()) return reject_count(context, count);
    ScratchArray<const void*> addresses(code.parameters().size());
    for (size_t i = 0; i < code.parameters().size(); ++i) {
      addresses[i] = i < count ? address_of(i) : code.parameters()[i]->bound.get();
    }
    return code.run(context, handlers, addresses.all());
  }

  int reject(JITUserContext* context, const std::string& message) const {
    return report_failure(context, handlers, halide_error_code_generic_error, message);
  }

  int reject_count(JITUserContext* context, size_t count) const {
    return reject(context, format("the Callable takes {}, but is given {}",
                                  count_of(arguments.size(), "argument"), count));
  }

  int reject_type(JITUserContext* context, size_t index, const ArgumentType& given) const {
    const Argument& wanted = arguments[index];
    return reject(context, format("argument {} of the Callable, `{}`, must be {}, not {}",
                                  index + 1, wanted.name,
                                  describe({wanted.is_buffer(), wanted.type, wanted.dimensions}),
                                  describe(given)));
  }

  JitCode code;
  JITHandlers handlers;
  std::vector<Argument> arguments;
};

namespace {

using Internal::CallableContents;

const CallableContents& defined_contents(const std::shared_ptr<const CallableContents>& contents) {
  if (!contents) refuse({}, "the Callable is not defined", "get one from `compile_to_callable`");
  return *contents;
}

} // namespace

Callable Internal::Compilable::compile_to_callable(Arguments arguments, const Target& target,
                                                   CallSite site) {
  const Target chosen = target.has_unknowns() ? get_jit_target_from_environment() : target;
  return Access::holding<Callable>(std::make_shared<CallableContents>(
      complete_contents_of(*this, site), arguments, chosen.with_feature(Target::JIT), site));
}

const std::vector<Argument>& Callable::arguments() const {
  return defined_contents(contents_).arguments;
}

int Callable::check(const std::vector<ArgumentType>& types, bool has_context) const {
  const CallableContents& contents = defined_contents(contents_);
  const auto given = std::span(types).subspan(has_context);
  if (given.size() != contents.arguments.size())
    return contents.reject_count(nullptr, given.size());
  for (size_t i = 0; i < given.size(); ++i) {
    if (!may_be(given[i], contents.arguments[i])) return contents.reject_type(nullptr, i, given[i]);
  }
  return 0;
}

int Callable::call(JITUserContext* context,
                   std::initializer_list<Internal::CallArgument> values) const {
  const CallableContents& contents = defined_contents(contents_);
  const Internal::CallArgument* const given = values.begin();
  for (size_t i = 0; i < std::min(values.size(), contents.arguments.size()); ++i) {
    const ArgumentType type{given[i].scalar_type == Type(), given[i].scalar_type};
    if (!may_be(type, contents.arguments[i])) return contents.reject_type(context, i, type);
  }
  return contents.run(context, values.size(), [&](size_t i) { return given[i].address; });
}

int Callable::call_argv_fast(size_t count, const void* const* addresses) const {
  if (count == 0) refuse({}, "`call_argv_fast` needs the address of a context pointer first");
  JITUserContext* const context = *static_cast<JITUserContext* const*>(addresses[0]);
  return defined_contents(contents_).run(context, count - 1,
                                         [&](size_t i) { return addresses[i + 1]; });
}

} // namespace sylvite
