// The table of file formats, and reading and writing by a file's extension.
#pragma once

#include <sylvite/internal/convert_image.h>
#include <sylvite/internal/mat_format.h>
#include <sylvite/internal/netpbm_format.h>
#include <sylvite/internal/npy_format.h>
#include <sylvite/internal/tiff_format.h>
#include <sylvite/internal/tmp_format.h>
#ifndef HALIDE_NO_JPEG
#include <sylvite/internal/jpeg_format.h>
#endif
#ifndef HALIDE_NO_PNG
#include <sylvite/internal/png_format.h>
#endif

#include <string>
#include <string_view>

namespace sylvite::Internal {

struct ImageFormat {
  std::string_view extension;
  /// The type that the format would hold in place of the given one.
  halide_type_t (*nearest_type)(halide_type_t);
  Runtime::Buffer<> (*read)(std::FILE*);
  void (*write)(const Runtime::Buffer<>&, std::FILE*);
};

template <uint8_t MostBits>
halide_type_t nearest_sample_type(halide_type_t type) {
  return {halide_type_uint, type.bits > 8 ? MostBits : uint8_t{8}};
}

template <Pixels (*Read)(std::FILE*)>
Runtime::Buffer<> read_picture(std::FILE* file) {
  Runtime::Buffer<> image = Read(file).copy_to_planar();
  if (image.channels() == 1) image.slice(2);
  return image;
}

template <void (*Write)(const Pixels&, std::FILE*)>
void write_picture(const Runtime::Buffer<>& source, std::FILE* file) {
  Runtime::Buffer<> image = source;
  for (int d = image.dimensions() - 1; d >= 3; --d) {
    if (image.extent(d) != 1) throw ImageError("the image has more than 3 dimensions");
    image.slice(d);
  }
  while (image.dimensions() < 3) image.add_dimension();
  image.set_min(0, 0, 0);
  Write(image.copy_to_interleaved(), file);
}

inline constexpr ImageFormat image_formats[] = {
#ifndef HALIDE_NO_PNG
    {".png", nearest_sample_type<16>, read_picture<PngCodec::read>, write_picture<PngCodec::write>},
#endif
#ifndef HALIDE_NO_JPEG
    {".jpg", nearest_sample_type<8>, read_picture<read_jpeg>, write_picture<write_jpeg>},
    {".jpeg", nearest_sample_type<8>, read_picture<read_jpeg>, write_picture<write_jpeg>},
#endif
    {".pgm", nearest_sample_type<16>, read_picture<read_netpbm<1>>, write_picture<write_netpbm<1>>},
    {".ppm", nearest_sample_type<16>, read_picture<read_netpbm<3>>, write_picture<write_netpbm<3>>},
    {".tif", nearest_plain_type, read_picture<read_tiff>, write_picture<write_tiff>},
    {".tiff", nearest_plain_type, read_picture<read_tiff>, write_picture<write_tiff>},
    {".npy", nearest_npy_type, read_npy, write_npy},
    {".mat", nearest_plain_type, MatFile::read, MatFile::write},
    {".tmp", nearest_plain_type, read_tmp, write_tmp},
};

inline const ImageFormat& format_of(const std::string& path) {
  std::string extension = path.substr(std::min(path.rfind('.'), path.size()));
  for (char& c : extension) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  std::string known;
  for (const ImageFormat& format : image_formats) {
    if (format.extension == extension) return format;
    (known += " ") += format.extension;
  }
  throw ImageError("its name must end in one of" + known);
}

/// An extension that is given stands for the path's own.
inline Runtime::Buffer<> read_image(const std::string& path, const char* extension = nullptr) try {
  const ImageFormat& format = format_of(extension ? extension : path);
  return format.read(open_file(path, "rb").get());
} catch (const ImageError& error) {
  throw RuntimeError("error: cannot read " + path + ": " + error.what());
} catch (const RuntimeError& error) { // There is no memory for its pixels.
  throw RuntimeError(error.what() + ("\n  note: while reading " + path));
}

enum class Conversion { Refuse, Allow };

inline void write_image(const UntypedBuffer& source, const std::string& path, Conversion conversion,
                        const char* extension = nullptr) try {
  const ImageFormat& format = format_of(extension ? extension : path);
  Runtime::Buffer<> image(source);
  const halide_type_t type = format.nearest_type(image.type());
  if (image.number_of_elements() == 0 || !image.data()) throw ImageError("the image is empty");
  if (image.type() != type) {
    if (conversion == Conversion::Refuse)
      throw ImageError("the format does not hold " + element_name(image.type()) +
                       "; convert_and_save_image would convert it");
    image = convert_samples(source, type);
  }
  replace_file(path, [&](std::FILE* file) { format.write(image, file); });
} catch (const ImageError& error) {
  throw RuntimeError("error: cannot write " + path + ": " + error.what());
}

} // namespace sylvite::Internal
