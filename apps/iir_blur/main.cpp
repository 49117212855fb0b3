#include "common/program.h"
#include "iir_blur_pipeline.h"

using namespace apps;

int main(int argc, char** argv) {
  Program program("Blurs an image with a recursive filter.");
  float feedback = 0.8F;
  program.option("--feedback", feedback, 0, 1, "The nearer to 1, the wider the blur");
  return program.run_filter(
      argc, argv, halide_type_of<float>(), Channels::Colour,
      [&](Image& input, Image& output) { return iir_blur(input, feedback, output); });
}
