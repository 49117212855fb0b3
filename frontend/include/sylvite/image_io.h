// Loads and saves images and arrays, by their files' extensions, with either kind of Buffer.
//
// An image is indexed by x, y and channel, or by x and y alone if it has one channel. A failure is
// a RuntimeError, and leaves no partial file. This needs C++17, and libpng and libjpeg unless
// HALIDE_NO_PNG or HALIDE_NO_JPEG is defined, but not the compiler.
#pragma once

#include <sylvite/internal/image_formats.h>

#include <string>

namespace sylvite {
namespace Internal {

/// The same kind of Buffer as `Model`, with other elements.
template <typename Model, typename Element>
using ImageOf = decltype(std::declval<Model>().copy().template as<void>().template as<Element>());

/// A file, which is read when it is converted to a Buffer.
template <Conversion conversion>
class ImageFile {
public:
  explicit ImageFile(std::string path, const char* extension = nullptr)
      : path_(std::move(path)), extension_(extension) {}

  template <typename Result, typename = typename Result::ElemType>
  operator Result() const {
    Runtime::Buffer<> image = read_image(path_, extension_);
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
  const char* extension_;
};

/// Each returns whether it worked. With an extension, the format is that one's whatever the path.
struct TryLoad {
  template <typename Image>
  bool operator()(const std::string& path, Image* image) const try {
    *image = ImageFile<Conversion::Refuse>(path, extension);
    return true;
  } catch (const RuntimeError&) {
    return false;
  }

  const char* extension = nullptr;
};

struct TrySave {
  template <typename Image>
  bool operator()(const Image& image, const std::string& path) const try {
    write_image(image.untyped(), path, Conversion::Refuse, extension);
    return true;
  } catch (const RuntimeError&) {
    return false;
  }

  const char* extension = nullptr;
};

} // namespace Internal

namespace Tools {

/// `Buffer<uint8_t> photo = load_image("photo.png");` The type must be the file's, or void.
using load_image = Internal::ImageFile<Internal::Conversion::Refuse>;

/// Scales the samples to the Buffer's type, so that floats run from 0 to 1.
using load_and_convert_image = Internal::ImageFile<Internal::Conversion::Allow>;

/// The elements must be of a type that the format holds.
template <typename Image>
void save_image(const Image& image, const std::string& path) {
  Internal::write_image(image.untyped(), path, Internal::Conversion::Refuse);
}

/// Scales the samples to the nearest type that the format holds. Floats run from 0 to 1.
template <typename Image>
void convert_and_save_image(const Image& image, const std::string& path) {
  Internal::write_image(image.untyped(), path, Internal::Conversion::Allow);
}

/// As load_image, but returns whether it worked.
template <typename Image>
bool load(const std::string& path, Image* image) {
  return Internal::TryLoad()(path, image);
}

/// As save_image, but returns whether it worked.
template <typename Image>
bool save(const Image& image, const std::string& path) {
  return Internal::TrySave()(image, path);
}

/// As load and save, but of one format whatever the file's name.
inline constexpr Internal::TryLoad load_png{".png"}, load_jpg{".jpg"}, load_pgm{".pgm"},
    load_ppm{".ppm"}, load_npy{".npy"}, load_mat{".mat"}, load_tmp{".tmp"};
inline constexpr Internal::TrySave save_png{".png"}, save_jpg{".jpg"}, save_pgm{".pgm"},
    save_ppm{".ppm"}, save_npy{".npy"}, save_mat{".mat"}, save_tmp{".tmp"}, save_tiff{".tiff"};

/// Scales samples as load_and_convert_image does.
struct ImageTypeConversion {
  template <typename Element = void, typename Image>
  static auto convert_image(const Image& image, halide_type_t type = halide_type_of<Element>()) {
    return Internal::ImageOf<Image, Element>(Internal::convert_samples(image.untyped(), type));
  }
};

} // namespace Tools
} // namespace sylvite
