#include "camera_pipeline.h"
#include "common/program.h"

#include <stdexcept>

using namespace apps;

int main(int argc, char** argv) {
  Program program("Develops a grey image of an RG/GB sensor's values, less a border of 4 pixels.");
  int black = 0, white = 65535;
  float red_gain = 1, blue_gain = 1, saturation = 1, gamma = 2.2F;
  program.option("--black", black, 0, 65535, "The 16-bit value of darkness");
  program.option("--white", white, 0, 65535, "The 16-bit value at which the sensor saturates");
  program.option("--red", red_gain, 0, 8, "The gain of red, for white balance");
  program.option("--blue", blue_gain, 0, 8, "The gain of blue");
  program.option("--saturation", saturation, 0, 4, "How far the colour matrix goes from grey");
  program.option("--gamma", gamma, 0.1F, 10, "The exponent of the display");
  return program.run(argc, argv, [&] {
    if (black >= white) throw std::runtime_error("error: --black must be below --white");
    constexpr int borders = 8;
    const Image sensor = program.load(halide_type_of<uint16_t>(), Channels::Grey);
    const int width = (sensor.width() - borders) & ~1, height = (sensor.height() - borders) & ~1;
    if (width <= 0 || height <= 0) throw std::runtime_error("error: the input is under 10x10");

    Image raw = padded(sensor, least_side + borders, least_side + borders);
    Halide::Runtime::Buffer<float> matrix(3, 3);
    matrix.fill([&](int x, int y) { return (1 - saturation) / 3 + (x == y ? saturation : 0); });
    program.save(render(halide_type_of<uint8_t>(), {width, height, 3}, [&](Image& output) {
      return camera(raw, matrix, black, white, red_gain, blue_gain, gamma, output);
    }));
  });
}
