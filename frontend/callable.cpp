#include "frontend/jit_code.h"
#include "frontend/parameters.h"
#include "frontend/scratch_array.h"
#include "frontend/terms.h"

namespace sylvite {

using namespace frontend;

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
    if (count != arguments.size()) {
      return reject(context, format("the Callable takes {}, but is given {}",
                                    count_of(arguments.size(), "argument"), count));
    }
    ScratchArray<const void*> addresses(code.parameters().size());
    for (size_t i = 0; i < code.parameters().size(); ++i) {
      addresses[i] = i < count ? address_of(i) : code.parameters()[i]->bound.get();
    }
    return code.run(context, handlers, addresses.all());
  }

  int reject(JITUserContext* context, const std::string& message) const {
    return report_failure(context, handlers, halide_error_code_generic_error, message);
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

std::string kind_of(Type scalar_type) {
  return scalar_type == Type() ? "a buffer" : "a scalar of type " + to_string(scalar_type);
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

int Callable::call(JITUserContext* context,
                   std::initializer_list<Internal::CallArgument> values) const {
  const CallableContents& contents = defined_contents(contents_);
  const Internal::CallArgument* const given = values.begin();
  for (size_t i = 0; i < std::min(values.size(), contents.arguments.size()); ++i) {
    const Argument& argument = contents.arguments[i];
    const Type expected = argument.is_scalar() ? argument.type : Type();
    if (given[i].scalar_type == expected) continue;
    return contents.reject(context,
                           format("argument {} of the Callable, `{}`, must be {}, not {}", i + 1,
                                  argument.name, kind_of(expected), kind_of(given[i].scalar_type)));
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
