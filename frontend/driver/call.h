// A call of a pipeline, with its arguments made from the command line.
#pragma once

#include "input.h"
#include "options.h"

namespace sylvite::driver {

struct Registration {
  int (*function)(void** arguments);
  const halide_filter_metadata_t* metadata;
};

class Call {
public:
  /// Asks the pipeline what shapes it needs, and then allocates and fills the buffers.
  Call(const Registration& pipeline, const Options& options);
  Call(const Call&) = delete;
  Call& operator=(const Call&) = delete;

  /// A failure is a RuntimeError, after the pipeline has printed why.
  void run();
  /// Writes each output that the command line names.
  void save() const;
  /// The width times the height, over all outputs.
  double pixels() const;

private:
  struct Slot {
    const Argument& argument;
    std::string text; ///< What the command line gives, if anything.
    halide_scalar_value_t scalar;
    Input input;
    Shape shape; ///< What is given or wanted. The buffer of an output may be larger.
    Runtime::Buffer<> buffer;

    bool is_input() const { return argument.kind == halide_argument_kind_input_buffer; }
    bool is_output() const { return argument.kind == halide_argument_kind_output_buffer; }
  };

  void read_values();
  /// The first input whose size the user chose, or null.
  const Slot* model() const;
  Shape output_shape(const Argument& output) const;
  /// Gives each buffer no memory and the shape that the pipeline asks for.
  void query();
  /// Shrinks outputs that follow the model by the margins that they read beyond it.
  void fit_outputs(const Slot& model);
  void allocate(Slot& slot) const;

  Registration pipeline_;
  const Options& options_;
  std::vector<Slot> slots_;
  std::vector<void*> addresses_;
};

} // namespace sylvite::driver
