#include "common/program.h"
#include "unsharp_pipeline.h"

using namespace apps;

int main(int argc, char** argv) {
  Program program("Sharpens an image with an unsharp mask.");
  float amount = 1.5F;
  program.option("--amount", amount, 0, 20, "How much of the detail to add again");
  return program.run_filter(
      argc, argv, halide_type_of<float>(), Channels::Colour,
      [&](Image& input, Image& output) { return unsharp(input, amount, output); });
}
