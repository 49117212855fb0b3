// A program that handles buffers and image files, and is not linked with Sylvite.
#include "HalideBuffer.h"
#include "halide_image_io.h"

int main() {
  Halide::Runtime::Buffer<float> grey(8, 8);
  Halide::Tools::convert_and_save_image(grey.fill(0.2F), "grey.jpg");
  const Halide::Runtime::Buffer<uint8_t> loaded = Halide::Tools::load_image("grey.jpg");
  return loaded.all_equal(51) ? 0 : 1;
}
