#include "common/program.h"
#include "harris_pipeline.h"

#include <algorithm>

using namespace apps;
using Halide::Runtime::Buffer;

namespace {

bool is_peak(const Buffer<float>& response, int x, int y) {
  for (int dy = -2; dy <= 2; ++dy)
    for (int dx = -2; dx <= 2; ++dx)
      if (response.contains(x + dx, y + dy) && response(x + dx, y + dy) > response(x, y))
        return false;
  return true;
}

void draw_cross(Buffer<float>& photo, int x, int y) {
  for (int step = -3; step <= 3; ++step)
    for (const auto& [column, row] : {std::pair(x + step, y), std::pair(x, y + step)})
      for (int c = 0; c < 3 && photo.contains(column, row, c); ++c)
        photo(column, row, c) = c == 1 ? 1 : 0;
}

} // namespace

int main(int argc, char** argv) {
  Program program("Marks the corners in an image with green crosses.");
  float sensitivity = 0.04F, threshold = 0.02F;
  program.option("--sensitivity", sensitivity, 0, 0.25F, "How strongly edges are rejected");
  program.option("--threshold", threshold, 0, 1, "The least response, as a part of the greatest");
  return program.run(argc, argv, [&] {
    Buffer<float> photo = program.load(halide_type_of<float>(), Channels::Colour);
    const Buffer<float> response =
        render(photo.type(), {photo.width(), photo.height()},
               [&](Image& output) { return harris(photo, sensitivity, output); });
    float greatest = 0;
    response.for_each_value([&](float value) { greatest = std::max(greatest, value); });
    response.for_each_element([&](int x, int y) {
      if (response(x, y) > threshold * greatest && is_peak(response, x, y)) draw_cross(photo, x, y);
    });
    program.save(photo);
  });
}
