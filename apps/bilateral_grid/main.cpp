#include "bilateral_grid_pipeline.h"
#include "common/program.h"

using namespace apps;

int main(int argc, char** argv) {
  Program program("Smooths the brightness of an image, and keeps its edges.");
  int bins = 10;
  program.option("--bins", bins, 1, 255, "Steps from black to white; more keep fainter edges");
  return program.run_filter(
      argc, argv, halide_type_of<float>(), Channels::Grey,
      [&](Image& input, Image& output) { return bilateral_grid(input, bins, output); });
}
