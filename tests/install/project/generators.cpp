// A Halide generator.
#include "Halide.h"
#include "offset.h"

#ifndef NEGATE
#define NEGATE 0
#endif

class Brighten : public Halide::Generator<Brighten> {
public:
  GeneratorParam<int> gain{"gain", 1};
  Input<Buffer<int, 1>> input{"input"};
  Output<Buffer<int, 1>> output{"output"};

  void generate() {
    const Var x;
    output(x) = (NEGATE ? -1 : 1) * input(x) * gain + offset;
    output.vectorize(x, natural_vector_size<int>(), TailStrategy::GuardWithIf).parallel(x);
  }
};

HALIDE_REGISTER_GENERATOR(Brighten, brighten)
