#include "common/program.h"
#include "local_laplacian_pipeline.h"

using namespace apps;

int main(int argc, char** argv) {
  Program program("Brings out or smooths an image's detail, with no halos.");
  int tones = 8;
  float boost = 1;
  program.option("--tones", tones, 2, 64, "How many tones to sample; more make detail finer");
  program.option("--boost", boost, -1, 10, "Positive to bring out detail, negative to smooth it");
  return program.run_filter(
      argc, argv, halide_type_of<uint16_t>(), Channels::Colour,
      [&](Image& input, Image& output) { return local_laplacian(input, tones, boost, output); });
}
