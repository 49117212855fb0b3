// A Halide program that uses each of Halide's headers.
#include "Halide.h"
#include "HalideBuffer.h"
#include "halide_benchmark.h"
#include "halide_image_io.h"

using namespace Halide;
using namespace Halide::Tools;

int main() {
  Runtime::Buffer<uint8_t> ramp(40, 30);
  ramp.fill([](int x, int y) { return x + 3 * y; });
  save_image(ramp, "ramp.png");
  const Buffer<uint8_t> input = load_image("ramp.png");

  Var x, y;
  Func negative;
  negative(x, y) = 255 - input(x, y);
  negative.vectorize(x, 16).parallel(y);
  Buffer<uint8_t> output(40, 30);
  const double seconds = benchmark(2, 2, [&] { negative.realize(output); });
  return seconds > 0 && output(37, 20) == 255 - 97 ? 0 : 1;
}
