#include "common/program.h"

#include "halide_image_io.h"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>
#include <utility>

namespace apps {
namespace {

using Halide::Runtime::Buffer;

Image converted(const Image& image, halide_type_t type) {
  return Halide::Tools::ImageTypeConversion::convert_image(image, type);
}

Image rgb_of(Image image) {
  if (image.dimensions() == 2) image.add_dimension();
  Image rgb(image.type(), image.width(), image.height(), 3);
  for (int c = 0; c < 3; ++c)
    rgb.sliced(2, c).copy_from(image.sliced(2, image.channels() < 3 ? 0 : c));
  return rgb;
}

Image grey_of(const Image& image) {
  if (image.dimensions() == 2) return image;
  if (image.channels() < 3) return image.sliced(2, 0).copy();
  const Buffer<float> rgb = converted(image, halide_type_of<float>());
  Buffer<float> grey(image.width(), image.height());
  grey.for_each_element([&](int x, int y) {
    grey(x, y) = 0.299F * rgb(x, y, 0) + 0.587F * rgb(x, y, 1) + 0.114F * rgb(x, y, 2);
  });
  return grey;
}

} // namespace

Program::Program(const std::string& description, const std::string& second,
                 const std::string& second_help)
    : parser_(std::make_unique<CLI::App>(description)) {
  parser_->add_option("input", input_, "The image to read")->required();
  parser_->add_option(second, second_, second_help)->required();
}

Program::~Program() = default;

void Program::option(const std::string& name, int& value, int min, int max,
                     const std::string& help) {
  parser_->add_option(name, value, help)->check(CLI::Range(min, max))->capture_default_str();
}

void Program::option(const std::string& name, float& value, float min, float max,
                     const std::string& help) {
  // CLI::Range lets NaN through.
  const auto is_number = [](const std::string& text) {
    return std::isnan(std::atof(text.c_str())) ? text + " is not a number" : "";
  };
  CLI::Option* const option = parser_->add_option(name, value, help);
  option->check(CLI::Range(min, max))->check(is_number)->capture_default_str();
}

void Program::option(const std::string& name, std::string& path, const std::string& help) {
  parser_->add_option(name, path, help)->check(CLI::ExistingFile);
}

int Program::run(int argc, char** argv, const std::function<void()>& work) try {
  CLI11_PARSE(*parser_, argc, argv);
  work();
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}

int Program::run_filter(int argc, char** argv, halide_type_t type, Channels channels,
                        const std::function<int(Image&, Image&)>& pipeline) {
  return run(argc, argv, [&] {
    Image input = load(type, channels);
    std::vector<int> extents{input.width(), input.height(), 3};
    extents.resize(input.dimensions());
    save(render(type, extents, [&](Image& output) { return pipeline(input, output); }));
  });
}

Image Program::load(halide_type_t type, Channels channels) {
  const Image image = load_array(input_);
  if (image.dimensions() < 2 || image.dimensions() > 3 || image.number_of_elements() == 0)
    throw std::runtime_error("error: " + input_ + " does not hold an image");
  input_bits_ = image.type().bits;
  return converted(channels == Channels::Grey ? grey_of(image) : rgb_of(image), type);
}

void Program::save(const Image& image) const {
  const Image result = input_bits_ == 8 ? converted(image, halide_type_of<uint8_t>()) : image;
  Halide::Tools::convert_and_save_image(result, second_);
}

void check(int error_code) {
  if (error_code != 0)
    throw std::runtime_error("error: the pipeline failed with code " + std::to_string(error_code));
}

Image render(halide_type_t type, std::vector<int> extents,
             const std::function<int(Image&)>& pipeline) {
  const int width = std::exchange(extents[0], std::max(extents[0], least_side));
  const int height = std::exchange(extents[1], std::max(extents[1], least_side));
  Image image(type, extents);
  check(pipeline(image));
  return image.cropped(0, 0, width).cropped(1, 0, height);
}

Image padded(const Image& image, int width, int height) {
  Image larger(image.type(), std::max(width, image.width()), std::max(height, image.height()));
  std::fill_n(static_cast<char*>(larger.data()), larger.size_in_bytes(), 0);
  larger.copy_from(image);
  return larger;
}

Image load_array(const std::string& path) {
  return Halide::Tools::load_image(path);
}

} // namespace apps
