#include "common/program.h"
#include "equalize_pipeline.h"

using namespace apps;

int main(int argc, char** argv) {
  Program program("Spreads an image's brightness evenly from black to white.");
  return program.run_filter(argc, argv, halide_type_of<uint8_t>(), Channels::Colour, equalize);
}
