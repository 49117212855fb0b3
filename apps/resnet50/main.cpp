#include "common/program.h"
#include "resize_pipeline.h"
#include "resnet50/network.h"
#include "resnet50_pipeline.h"

#include <algorithm>
#include <cstdio>
#include <fstream>
#include <numeric>
#include <stdexcept>

using namespace apps;
using Halide::Runtime::Buffer;

namespace {

/// The middle of the photograph, once its shorter side is 256 pixels long.
Buffer<float> framed(Image photo) {
  constexpr int size = resnet::image_size;
  const float scale =
      std::clamp(256.0F / std::min(photo.width(), photo.height()), 1.0F / 64, 64.0F);
  const auto margin = [&](int side) { return (static_cast<int>(side * scale) - size) / 2; };
  Buffer<uint8_t> middle(size, size, 3);
  middle.set_min(margin(photo.width()), margin(photo.height()));
  check(resize(photo, scale, middle));
  middle.set_min(0, 0);
  Buffer<float> result(size, size, 3);
  return result.fill([&](int x, int y, int c) { return middle(x, y, c) / 255.0F; });
}

Image load_weights(const std::string& path) {
  Image weights = load_array(path);
  if (weights.type() != halide_type_of<float>() || weights.dimensions() != 2 ||
      weights.width() != resnet::group || weights.height() != resnet::weight_rows)
    throw std::runtime_error("error: " + path + " is not a file that convert_weights.py wrote");
  return weights;
}

std::vector<std::string> lines_of(const std::string& path) {
  std::vector<std::string> lines;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

} // namespace

int main(int argc, char** argv) {
  Program program("Prints the five likeliest ImageNet classes of a photograph.", "weights",
                  "The .npy file from convert_weights.py");
  std::string labels_path;
  program.option("--labels", labels_path, "A file with the name of a class on each line");
  return program.run(argc, argv, [&] {
    Buffer<float> input = framed(program.load(halide_type_of<uint8_t>(), Channels::Colour));
    Image weights = load_weights(program.second_argument());
    Buffer<float> probabilities(resnet::classes);
    check(resnet50(input, weights, probabilities));

    std::vector<std::string> labels = lines_of(labels_path);
    labels.resize(resnet::classes);
    std::vector<int> classes(resnet::classes);
    std::iota(classes.begin(), classes.end(), 0);
    std::ranges::sort(classes, std::greater(), [&](int index) { return probabilities(index); });
    classes.resize(5);
    for (const int index : classes)
      std::printf("%5.1f%% %4d %s\n", 100 * probabilities(index), index, labels[index].c_str());
  });
}
