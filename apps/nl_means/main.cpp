#include "common/program.h"
#include "nl_means_pipeline.h"

using namespace apps;

int main(int argc, char** argv) {
  Program program("Removes noise from an image by non-local means.");
  int radius = 3;
  float strength = 0.1F;
  program.option("--radius", radius, 0, 32, "How far to search for similar patches");
  program.option("--strength", strength, 0.001F, 1, "About the deviation of the noise");
  return program.run_filter(
      argc, argv, halide_type_of<float>(), Channels::Colour,
      [&](Image& input, Image& output) { return nl_means(input, radius, strength, output); });
}
