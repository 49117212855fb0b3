// What the apps' command-line programs share: options, image files and errors.
#pragma once

#include "HalideBuffer.h"

#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace CLI {
class App;
} // namespace CLI

namespace apps {

using Image = Halide::Runtime::Buffer<>;

/// A grey image is indexed by x and y. A colour one has a third index, for red, green and blue.
enum class Channels { Grey, Colour };

/// A program that reads an image file, which is its first argument.
class Program {
public:
  /// The second argument is the image to write, unless the program has another use for it.
  explicit Program(const std::string& description, const std::string& second = "output",
                   const std::string& second_help = "The image to write");
  ~Program();

  /// An option whose default is the value that it has now.
  void option(const std::string& name, int& value, int min, int max, const std::string& help);
  void option(const std::string& name, float& value, float min, float max, const std::string& help);
  void option(const std::string& name, std::string& path, const std::string& help);

  /// Reads the command line, does the work, and returns the exit code.
  int run(int argc, char** argv, const std::function<void()>& work);

  /// The whole of a program whose result is like its input.
  int run_filter(int argc, char** argv, halide_type_t type, Channels channels,
                 const std::function<int(Image& input, Image& output)>& pipeline);

  /// The input, without any alpha. Floats run from 0 to 1.
  Image load(halide_type_t type, Channels channels);

  /// Writes no more bits to a sample than the input had.
  void save(const Image& image) const;

  const std::string& second_argument() const { return second_; }

private:
  std::unique_ptr<CLI::App> parser_;
  std::string input_;
  std::string second_;
  int input_bits_ = 8;
};

/// Every schedule's tiles fit in an image with sides of this length.
inline constexpr int least_side = 64;

/// Throws unless a pipeline succeeded.
void check(int error_code);

/// Has the pipeline fill an image whose sides are at least `least_side`, and crops that.
Image render(halide_type_t type, std::vector<int> extents,
             const std::function<int(Image& output)>& pipeline);

/// A copy of a grey image that is at least this large, with zeros to the right and below.
Image padded(const Image& image, int width, int height);

/// Any file that halide_image_io.h reads, as it is.
Image load_array(const std::string& path);

} // namespace apps
