#include "common/program.h"
#include "resize_pipeline.h"

#include <algorithm>
#include <cmath>

using namespace apps;

int main(int argc, char** argv) {
  Program program("Resizes an image with a Lanczos filter.");
  float scale = 0.5F;
  program.option("--scale", scale, 1.0F / 64, 64, "The new width over the old");
  return program.run(argc, argv, [&] {
    Image input = program.load(halide_type_of<uint8_t>(), Channels::Colour);
    const auto scaled = [&](int side) {
      return std::max(1, static_cast<int>(std::lround(side * scale)));
    };
    program.save(render(input.type(), {scaled(input.width()), scaled(input.height()), 3},
                        [&](Image& output) { return resize(input, scale, output); }));
  });
}
