// The JIT calls of pipeline.h, which take their inputs from the Params and ImageParams.
#include "frontend/jit/jit_code.h"
#include "frontend/jit/scratch_array.h"
#include "frontend/parameters/parameters.h"
#include "frontend/terms.h"

#include <algorithm>

namespace sylvite {

using namespace frontend;
using Internal::Compilable;

namespace {

using Outputs = Compilable::RealizationArg;

std::shared_ptr<const JitCode> current_code(PipelineContents& pipeline, const Target& wanted,
                                            SourceLocation site) {
  const std::lock_guard lock(pipeline.code_mutex);
  std::shared_ptr<const JitCode>& code = pipeline.code;
  const bool is_given = !wanted.has_unknowns();
  const Target target = is_given ? wanted.with_feature(Target::JIT)
                        : code   ? code->target()
                                 : get_jit_target_from_environment();
  if (!code || code->target() != target || !code->is_current()) {
    code = std::make_shared<JitCode>(pipeline, nullptr, target, site);
  }
  return code;
}

/// One use of a pipeline's code, with the present value of each parameter.
class Invocation {
public:
  Invocation(const Compilable& handle, JITUserContext* context, const Target& target,
             SourceLocation site)
      : pipeline_(complete_contents_of(handle, site)), context_(context), site_(site),
        code_(current_code(pipeline_, target, site)), scalars_(code_->input_count()),
        buffers_(code_->input_count()), addresses_(code_->parameters().size()) {
    for (size_t i = 0; i < code_->input_count(); ++i) {
      const auto& parameter = code_->parameters()[i];
      if (parameter->kind == Parameter::Kind::Scalar) {
        scalars_[i] = bits_of(*parameter);
        addresses_[i] = &scalars_[i];
      } else {
        buffers_[i] = parameter->bound;
        addresses_[i] = buffers_[i].get();
      }
    }
  }

  const JitCode& code() const { return *code_; }
  void set_input(size_t index, const halide_buffer_t* buffer) { addresses_[index] = buffer; }

  /// An input with no elements has no memory either, which would make each run a bounds query.
  void give_empty_inputs_an_address() {
    for (size_t i = 0; i < code_->input_count(); ++i) {
      const halide_buffer_t* const input = buffers_[i].get();
      if (!input || input->host || input->number_of_elements() != 0) continue;
      auto stand_in = std::make_shared<Runtime::Buffer<>>(*input);
      stand_in->allocate();
      buffers_[i] = {stand_in, stand_in->raw_buffer()};
      addresses_[i] = buffers_[i].get();
    }
  }

  /// Returns whether it succeeded.
  bool run(const Outputs& outputs) {
    if (outputs.size() != code_->output_count()) {
      refuse(site_,
             format("the pipeline fills {}, but is given {}",
                    count_of(code_->output_count(), "buffer"), outputs.size()),
             "give one for each value of each output");
    }
    for (size_t i = 0; i < outputs.size(); ++i) {
      addresses_[code_->input_count() + i] = outputs.data()[i];
    }
    return code_->run(context_, pipeline_.handlers, addresses_.all()) == 0;
  }

private:
  uint64_t bits_of(const Parameter& scalar) const {
    if (scalar.value) return scalar.value->bits();
    refuse(site_, format("the Param `{}` has no value", scalar.name),
           "call its `set` before running the pipeline");
  }

  PipelineContents& pipeline_;
  JITUserContext* context_;
  SourceLocation site_;
  std::shared_ptr<const JitCode> code_;
  ScratchArray<uint64_t> scalars_;
  /// They stay alive even if another thread sets an ImageParam meanwhile.
  ScratchArray<std::shared_ptr<halide_buffer_t>> buffers_;
  ScratchArray<const void*> addresses_;
};

/// Adds to a buffer's own error which buffer it is, and the user's line.
[[noreturn]] void fail_to_make(const Parameter& buffer, const RuntimeError& cause,
                               SourceLocation site) {
  const std::string_view text = cause.what();
  throw RuntimeError(ir::to_string(ir::Diagnostic{
      site, format("cannot make a buffer for `{}`:{}", buffer.name, text.substr(text.find(' ')))}));
}

Buffer<> unallocated(const Parameter& parameter, const std::vector<int>& extents,
                     SourceLocation site) try {
  return {Runtime::Buffer<>(public_type(parameter.type), nullptr, extents)};
} catch (const RuntimeError& error) {
  fail_to_make(parameter, error, site);
}

void allocate(Buffer<>& buffer, const Parameter& parameter, SourceLocation site) try {
  buffer.allocate();
} catch (const RuntimeError& error) {
  fail_to_make(parameter, error, site);
}

Realization unallocated_outputs(const Compilable& handle, const std::vector<int32_t>& sizes,
                                SourceLocation site) {
  if (std::any_of(sizes.begin(), sizes.end(), [](int size) { return size < 0; })) {
    refuse(site, "the size of an output is negative");
  }
  std::vector<Buffer<>> buffers;
  for (const auto& output : complete_contents_of(handle, site).program.outputs) {
    if (output->args.size() != sizes.size()) {
      refuse(site,
             format("`{}` has {}, but is given {}", output->name,
                    count_of(output->args.size(), "dimension"), count_of(sizes.size(), "size")),
             "give one size for each dimension, or a buffer for each output");
    }
    for (const auto& buffer : output->output_buffers)
      buffers.push_back(unallocated(*buffer, sizes, site));
  }
  return Realization(std::move(buffers));
}

/// The schedule and the constraints may move or enlarge an output, but not shrink it.
void require_sizes(const Buffer<>& buffer, const Parameter& parameter,
                   const std::vector<int32_t>& sizes, SourceLocation site) {
  for (int d = 0; d < buffer.dimensions(); ++d) {
    if (buffer.dim(d).extent() >= sizes[d]) continue;
    throw RuntimeError(ir::to_string(ir::Diagnostic{
        site, format("dimension {} of `{}` is limited to an extent of {}, but {} is asked for", d,
                     parameter.name, buffer.dim(d).extent(), sizes[d])}));
  }
}

bool covers(const Buffer<>& buffer, const std::vector<int32_t>& sizes) {
  for (int d = 0; d < buffer.dimensions(); ++d) {
    if (buffer.dim(d).min() > 0 || buffer.dim(d).max() < sizes[d] - 1) return false;
  }
  return true;
}

std::vector<halide_dimension_t> shapes_of(const std::map<size_t, Buffer<>>& buffers) {
  std::vector<halide_dimension_t> all;
  for (const auto& [index, buffer] : buffers) {
    all.insert(all.end(), buffer.raw_buffer()->dim, buffer.raw_buffer()->dim + buffer.dimensions());
  }
  return all;
}

} // namespace

Compilable::RealizationArg::RealizationArg(const Realization& buffers) {
  for (size_t i = 0; i < buffers.size(); ++i) several_.push_back(raw(buffers[i]));
}

void Compilable::compile_jit(const Target& target, CallSite site) {
  current_code(complete_contents_of(*this, site), target, site);
}

Realization Compilable::realize(const std::vector<int32_t>& sizes, const Target& target,
                                CallSite site) {
  return realize(nullptr, sizes, target, site);
}

Realization Compilable::realize(JITUserContext* context, const std::vector<int32_t>& sizes,
                                const Target& target, CallSite site) {
  Realization result = unallocated_outputs(*this, sizes, site);
  const Outputs outputs(result);
  Invocation call(*this, context, target, site);
  call.give_empty_inputs_an_address();

  // The schedule may compute more than was asked for, and constraints may choose the layout.
  const bool is_sound =
      call.code().target().has_feature(Target::NoBoundsQuery) || call.run(outputs);
  // A tile that it adds to an empty output would only read outside the inputs.
  const bool is_empty = std::ranges::count(sizes, 0) > 0;
  const bool is_idle = is_empty && result[0].number_of_elements() > 0;
  for (size_t i = 0; i < result.size(); ++i) {
    const Parameter& parameter = *call.code().parameters()[call.code().input_count() + i];
    if (is_sound && !is_empty) require_sizes(result[i], parameter, sizes, site);
    allocate(result[i], parameter, site);
  }
  if (is_sound && !is_idle) call.run(outputs);
  for (size_t i = 0; i < result.size(); ++i) {
    if (!covers(result[i], sizes)) continue;
    for (int d = 0; d < std::ssize(sizes); ++d) result[i].crop(d, 0, sizes[d]);
  }
  return result;
}

void Compilable::realize(const Outputs& outputs, const Target& target, CallSite site) {
  realize(nullptr, outputs, target, site);
}

void Compilable::realize(JITUserContext* context, const Outputs& outputs, const Target& target,
                         CallSite site) {
  Invocation(*this, context, target, site).run(outputs);
}

void Compilable::infer_input_bounds(const std::vector<int32_t>& sizes, const Target& target,
                                    CallSite site) {
  infer_input_bounds(nullptr, sizes, target, site);
}

void Compilable::infer_input_bounds(JITUserContext* context, const std::vector<int32_t>& sizes,
                                    const Target& target, CallSite site) {
  infer_input_bounds(context, unallocated_outputs(*this, sizes, site), target, site);
}

void Compilable::infer_input_bounds(const Outputs& outputs, const Target& target, CallSite site) {
  infer_input_bounds(nullptr, outputs, target, site);
}

void Compilable::infer_input_bounds(JITUserContext* context, const Outputs& outputs,
                                    const Target& target, CallSite site) {
  Invocation call(*this, context, target, site);
  if (call.code().target().has_feature(Target::NoBoundsQuery)) {
    refuse(site, "cannot infer the bounds of inputs for a target with `no_bounds_query`");
  }
  const auto& parameters = call.code().parameters();
  std::map<size_t, Buffer<>> queries;
  for (size_t i = 0; i < call.code().input_count(); ++i) {
    const Parameter& input = *parameters[i];
    if (input.kind != Parameter::Kind::Image || input.bound) continue;
    queries[i] = unallocated(input, std::vector<int>(input.dimensions.size()), site);
    call.set_input(i, queries[i].raw_buffer());
  }
  if (queries.empty()) return;

  // One input's region may depend on the shape of another, so ask until the answers settle.
  constexpr int most_rounds = 16;
  for (int round = 0; round < most_rounds; ++round) {
    const std::vector<halide_dimension_t> before = shapes_of(queries);
    if (!call.run(outputs)) return;
    if (shapes_of(queries) != before) continue;
    for (auto& [index, buffer] : queries) {
      allocate(buffer, *parameters[index], site);
      frontend::bind(*parameters[index], buffer);
    }
    return;
  }
  refuse(site, "cannot infer the bounds of the inputs: they keep growing",
         "the region read of an image depends on that image's own shape; set the image instead");
}

std::vector<Argument> Compilable::infer_arguments(CallSite site) const {
  const Reach reach(complete_contents_of(*this, site).program);
  std::vector<Argument> arguments;
  for (const auto& parameter : reach.parameters()) {
    if (parameter->kind == Parameter::Kind::Scalar || parameter->kind == Parameter::Kind::Image) {
      arguments.push_back(argument_for(parameter));
    }
  }
  std::sort(arguments.begin(), arguments.end(), [](const Argument& a, const Argument& b) {
    return a.is_buffer() != b.is_buffer() ? a.is_buffer() : a.name < b.name;
  });
  return arguments;
}

} // namespace sylvite
