#include "blur_pipeline.h"
#include "common/program.h"

using namespace apps;

int main(int argc, char** argv) {
  Program program("Blurs an image with a 3x3 box.");
  return program.run_filter(argc, argv, halide_type_of<uint16_t>(), Channels::Colour, blur);
}
