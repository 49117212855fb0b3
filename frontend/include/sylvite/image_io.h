// Loads and saves PNG, JPEG, PGM and PPM files, by their extension, with either kind of Buffer.
//
// An image is indexed by x, y and channel, or by x and y alone if it has one channel. A failure is
// a RuntimeError, and leaves no partial file. This needs libpng and libjpeg, unless HALIDE_NO_PNG
// or HALIDE_NO_JPEG is defined, but not the compiler.
#pragma once

#include <sylvite/internal/convert_image.h>
#include <sylvite/internal/netpbm_format.h>
#ifndef HALIDE_NO_JPEG
#include <sylvite/internal/jpeg_format.h>
#endif
#ifndef HALIDE_NO_PNG
#include <sylvite/internal/png_format.h>
#endif

#include <string>
#include <string_view>

namespace sylvite {
namespace Internal {

struct ImageFormat {
  std::string_view extension;
  int most_bits;
  Pixels (*read)(std::FILE*);
  void (*write)(const Pixels&, std::FILE*);
};

inline constexpr ImageFormat image_formats[] = {
#ifndef HALIDE_NO_PNG
    {".png", 16, PngCodec::read, PngCodec::write},
#endif
#ifndef HALIDE_NO_JPEG
    {".jpg", 8, read_jpeg, write_jpeg},
    {".jpeg", 8, read_jpeg, write_jpeg},
#endif
    {".pgm", 16, read_netpbm<1>, write_netpbm<1>},
    {".ppm", 16, read_netpbm<3>, write_netpbm<3>},
};

inline const ImageFormat& format_of(std::string path) {
  for (char& c : path) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  std::string known;
  for (const ImageFormat& format : image_formats) {
    if (path.ends_with(format.extension)) return format;
    (known += " ") += format.extension;
  }
  throw ImageError("its name must end in one of" + known);
}

inline Runtime::Buffer<> read_image(const std::string& path) try {
  const ImageFormat& format = format_of(path);
  Runtime::Buffer<> image = format.read(open_file(path, "rb").get()).copy_to_planar();
  if (image.channels() == 1) image.slice(2);
  return image;
} catch (const ImageError& error) {
  throw RuntimeError("error: cannot read " + path + ": " + error.what());
}

enum class Conversion { Refuse, Allow };

inline void write_image(const UntypedBuffer& source, const std::string& path,
                        Conversion conversion) try {
  const ImageFormat& format = format_of(path);
  Runtime::Buffer<> image(source);
  const int bits = image.type().bits > 8 ? format.most_bits : 8;
  const halide_type_t type(halide_type_uint, static_cast<uint8_t>(bits));
  if (image.dimensions() > 3) throw ImageError("the image has more than 3 dimensions");
  if (image.number_of_elements() == 0 || !image.data()) throw ImageError("the image is empty");
  if (image.type() != type) {
    if (conversion == Conversion::Refuse)
      throw ImageError("the format does not hold " + element_name(image.type()) +
                       "; convert_and_save_image would convert it");
    image = convert_samples(source, type);
  }

  while (image.dimensions() < 3) image.add_dimension();
  image.set_min(0, 0, 0);
  replace_file(path, [&](std::FILE* file) { format.write(image.copy_to_interleaved(), file); });
} catch (const ImageError& error) {
  throw RuntimeError("error: cannot write " + path + ": " + error.what());
}

template <typename T>
concept Image = requires { typename T::ElemType; };

/// The same kind of Buffer as `Model`, with other elements.
template <Image Model, typename Element>
using ImageOf = decltype(std::declval<Model>().copy().template as<void>().template as<Element>());

/// A file, which is read when it is converted to a Buffer.
template <Conversion conversion>
class ImageFile {
public:
  explicit ImageFile(std::string path) : path_(std::move(path)) {}

  template <Image Result>
  operator Result() const {
    Runtime::Buffer<> image = read_image(path_);
    if (conversion == Conversion::Allow && Result::has_static_halide_type)
      image = convert_samples(image.untyped(), Result::static_halide_type());
    if (!Result::can_convert_from(image))
      throw RuntimeError("error: " + path_ + " holds " + image.untyped().describe() +
                         ", which is not what the Buffer takes" +
                         (conversion == Conversion::Refuse
                              ? "\n  help: load_and_convert_image converts the elements"
                              : ""));
    return Result(std::move(image));
  }

private:
  std::string path_;
};

} // namespace Internal

namespace Tools {

/// `Buffer<uint8_t> photo = load_image("photo.png");` The type must be the file's, or void.
using load_image = Internal::ImageFile<Internal::Conversion::Refuse>;

/// Scales the samples to the Buffer's type, so that floats run from 0 to 1.
using load_and_convert_image = Internal::ImageFile<Internal::Conversion::Allow>;

/// The elements must be uint8, or uint16 in a format other than JPEG.
void save_image(const Internal::Image auto& image, const std::string& path) {
  Internal::write_image(image.untyped(), path, Internal::Conversion::Refuse);
}

/// Scales the samples to 8 or 16 bits, and clamps floats to the range from 0 to 1.
void convert_and_save_image(const Internal::Image auto& image, const std::string& path) {
  Internal::write_image(image.untyped(), path, Internal::Conversion::Allow);
}

/// As load_image, but returns whether it worked.
template <Internal::Image Image>
bool load(const std::string& path, Image* image) try {
  *image = load_image(path);
  return true;
} catch (const RuntimeError&) {
  return false;
}

/// As save_image, but returns whether it worked.
bool save(const Internal::Image auto& image, const std::string& path) try {
  save_image(image, path);
  return true;
} catch (const RuntimeError&) {
  return false;
}

/// Scales samples as load_and_convert_image does.
struct ImageTypeConversion {
  template <typename Element = void, Internal::Image Image>
  static auto convert_image(const Image& image, halide_type_t type = halide_type_of<Element>()) {
    return Internal::ImageOf<Image, Element>(Internal::convert_samples(image.untyped(), type));
  }
};

} // namespace Tools
} // namespace sylvite
