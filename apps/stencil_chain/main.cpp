#include "common/program.h"
#include "stencil_chain_pipeline.h"

using namespace apps;

int main(int argc, char** argv) {
  Program program("Diffuses the brightness of an image in 32 steps.");
  return program.run_filter(argc, argv, halide_type_of<uint8_t>(), Channels::Grey, stencil_chain);
}
