#include "call.h"

#include <sylvite/image_io.h>

#include <algorithm>
#include <span>

namespace sylvite::driver {
namespace {

using Runtime::Buffer;

/// The model's dimensions as far as they go, and then the argument's estimates, or else 1.
Shape following(const Shape& model, const Argument& argument) {
  Shape shape = estimated_shape(argument).value_or(Shape(argument.dimensions, {0, 1, 0}));
  std::copy_n(model.begin(), std::min(model.size(), shape.size()), shape.begin());
  return Internal::packed(shape);
}

/// The same points, nested and padded as in the pipeline's answer to a query.
Shape laid_out(Shape shape, const halide_buffer_t& answer) {
  int64_t stride = 1;
  for (const int d : Internal::storage_order(answer)) {
    stride = std::max<int64_t>(stride, answer.dim[d].stride);
    if (stride > INT32_MAX) fail("a buffer is too large: a stride needs over 31 bits");
    shape[d].stride = static_cast<int>(stride);
    stride *= shape[d].extent;
  }
  return shape;
}

} // namespace

Call::Call(const Registration& pipeline, const Options& options)
    : pipeline_(pipeline), options_(options) {
  read_values();
  for (Slot& slot : slots_) {
    if (slot.is_output()) slot.shape = output_shape(slot.argument);
  }
  query();
  if (model() != nullptr && options.output_extents.empty()) fit_outputs(*model());
  for (Slot& slot : slots_) {
    if (slot.is_input() || slot.is_output()) allocate(slot);
  }
}

void Call::read_values() {
  const halide_filter_metadata_t& metadata = *pipeline_.metadata;
  const std::span arguments(metadata.arguments, metadata.num_arguments);
  for (const auto& [name, text] : options_.values) {
    if (std::ranges::find(arguments, name, &Argument::name) != arguments.end()) continue;
    fail(format("`{}` has no argument `{}`", metadata.name, name), "--describe lists them");
  }
  for (const Argument& argument : arguments) {
    const auto given = options_.values.find(argument.name);
    slots_.push_back({argument, given != options_.values.end() ? given->second : ""});
    Slot& slot = slots_.back();
    if (slot.is_input()) {
      if (slot.text.empty()) slot.text = options_.default_buffer;
      if (slot.text.empty()) {
        fail(format("the input `{}` has no value", argument.name),
             format("give a file, as in {0}=photo.png, or {0}=random", argument.name));
      }
      slot.input = parse_input(argument, slot.text, options_.is_quiet);
    } else if (!slot.is_output()) {
      slot.scalar =
          choose_scalar(argument, slot.text.empty() ? options_.default_scalar : slot.text);
    }
  }
}

const Call::Slot* Call::model() const {
  const auto found = std::ranges::find_if(slots_, [](const Slot& slot) {
    return slot.input.shape && !slot.input.shape->empty() && !slot.input.is_estimate;
  });
  return found != slots_.end() ? &*found : nullptr;
}

Shape Call::output_shape(const Argument& output) const {
  const std::string& wanted = options_.output_extents;
  if (output.dimensions == 0) return {};
  if (!wanted.empty() && wanted != "estimate") return parse_extents(output, wanted);
  if (wanted.empty() && model() != nullptr) return following(*model()->input.shape, output);
  if (const std::optional<Shape> shape = estimated_shape(output)) return *shape;
  fail(format("the output `{}` has no estimates", output.name),
       "give its size, as in --output_extents=[640,480]");
}

void Call::query() {
  const Shape first_output = std::ranges::find_if(slots_, &Slot::is_output)->shape;
  addresses_.clear();
  for (Slot& slot : slots_) {
    // A boundary condition reads no more of an input than it is offered.
    if (slot.is_input())
      slot.shape = slot.input.shape.value_or(following(first_output, slot.argument));
    slot.buffer = Buffer<>(slot.argument.type, nullptr, slot.shape);
    const bool is_buffer = slot.is_input() || slot.is_output();
    addresses_.push_back(is_buffer ? static_cast<void*>(slot.buffer.raw_buffer()) : &slot.scalar);
  }
  if (std::strstr(pipeline_.metadata->target, "no_bounds_query") == nullptr) run();
}

void Call::fit_outputs(const Slot& model) {
  for (Slot& slot : slots_) {
    if (!slot.is_output()) continue;
    for (int d = 0; d < std::min(slot.argument.dimensions, model.argument.dimensions); ++d) {
      const Buffer<>::Dimension has(model.shape[d]);
      const int before = std::max(has.min() - model.buffer.dim(d).min(), 0);
      const int after = std::max(model.buffer.dim(d).max() - has.max(), 0);
      if (int64_t{before} + after >= has.extent()) continue;
      slot.shape[d].min += before;
      slot.shape[d].extent -= before + after;
    }
  }
  query();
}

void Call::allocate(Slot& slot) const {
  if (slot.input.shape) {
    const Shape shape = laid_out(slot.shape, *slot.buffer.raw_buffer());
    std::ranges::copy(shape, slot.buffer.raw_buffer()->dim);
  }
  slot.buffer.allocate();
  if (slot.is_input()) {
    slot.input.fill(slot.buffer);
  } else {
    std::memset(slot.buffer.begin(), 0, slot.buffer.size_in_bytes()); // It may be updated in place.
  }
  if (options_.is_verbose) {
    fmt::print("{}: {}\n", slot.argument.name, to_string(slot.buffer.untyped().shape()));
  }
}

void Call::run() {
  if (const int code = pipeline_.function(addresses_.data())) {
    const bool is_guess = options_.output_extents.empty() && model() != nullptr;
    fail(format("`{}` failed with code {}", pipeline_.metadata->name, code),
         is_guess && code == halide_error_code_access_out_of_bounds
             ? "the size of the outputs was a guess; give one with --output_extents"
             : "");
  }
}

void Call::save() const {
  for (const Slot& slot : slots_) {
    if (!slot.is_output() || slot.text.empty()) continue;
    Buffer<> wanted = slot.buffer;
    for (int d = 0; d < wanted.dimensions(); ++d) {
      const Buffer<>::Dimension asked(slot.shape[d]);
      const bool has_more = wanted.min(d) <= asked.min() && asked.max() <= wanted.dim(d).max();
      // A guess of one point says nothing, as for the channels of a grey input.
      const bool is_meant = asked.extent() > 1 || !options_.output_extents.empty();
      if (has_more && is_meant) wanted.crop(d, asked.min(), asked.extent());
    }
    Tools::convert_and_save_image(wanted, slot.text);
  }
}

double Call::pixels() const {
  double count = 0;
  for (const Slot& slot : slots_) {
    if (slot.is_output()) count += double(slot.buffer.width()) * slot.buffer.height();
  }
  return count;
}

} // namespace sylvite::driver
