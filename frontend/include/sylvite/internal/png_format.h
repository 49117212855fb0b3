// PNG files, through libpng.
#pragma once

#include <sylvite/internal/image_file.h>

#include <algorithm>

#include <png.h>

namespace sylvite::Internal {

/// libpng's state for one file, which it reads or writes once.
class PngCodec {
public:
  /// Palettes, greys of under 8 bits and transparent colours become plain channels.
  static Pixels read(std::FILE* file) {
    PngCodec codec(png_create_read_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignore), true);
    png_struct* png = codec.png_;
    png_info* info = codec.info_;
    png_set_read_fn(png, file, [](png_struct* from, png_byte* bytes, size_t count) {
      read_bytes(static_cast<std::FILE*>(png_get_io_ptr(from)), bytes, count);
    });
    // libpng would drop an optional chunk that is damaged, though it may hold the transparency.
    png_set_crc_action(png, PNG_CRC_ERROR_QUIT, PNG_CRC_ERROR_QUIT);
    png_read_info(png, info);
    check_sides(png_get_image_width(png, info), png_get_image_height(png, info));
    png_set_expand(png);
    codec.use_native_byte_order();
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    Pixels pixels = allocate_pixels(png_get_bit_depth(png, info), png_get_image_width(png, info),
                                    png_get_image_height(png, info), png_get_channels(png, info));
    for (int pass = 0; pass < passes; ++pass)
      for (const int y : pixels.dim(1)) png_read_row(png, row_of(pixels, y), nullptr);
    png_read_end(png, nullptr);
    return pixels;
  }

  static void write(const Pixels& pixels, std::FILE* file) {
    constexpr int colour_types[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                    PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
    if (pixels.channels() > 4) throw ImageError("PNG holds at most 4 channels");
    PngCodec codec(png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, fail, ignore), false);
    png_struct* png = codec.png_;
    check_sides(pixels.width(), pixels.height());
    const auto put = [](png_struct* to, png_byte* bytes, size_t count) {
      write_bytes(static_cast<std::FILE*>(png_get_io_ptr(to)), bytes, count);
    };
    png_set_write_fn(png, file, put, nullptr);
    png_set_IHDR(png, codec.info_, pixels.width(), pixels.height(), pixels.type().bits,
                 colour_types[pixels.channels() - 1], PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, codec.info_);
    codec.use_native_byte_order();
    for (const int y : pixels.dim(1)) png_write_row(png, row_of(pixels, y));
    png_write_end(png, nullptr);
  }

  PngCodec(const PngCodec&) = delete;
  PngCodec& operator=(const PngCodec&) = delete;
  ~PngCodec() {
    if (is_reading_)
      png_destroy_read_struct(&png_, &info_, nullptr);
    else
      png_destroy_write_struct(&png_, &info_);
  }

private:
  PngCodec(png_struct* png, bool is_reading)
      : png_(png), info_(png_create_info_struct(png)), is_reading_(is_reading) {
    if (!info_) throw ImageError("libpng could not start");
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  }

  /// libpng would call a larger size invalid, or else allocate rows of any length.
  static void check_sides(int64_t width, int64_t height) {
    if (std::max(width, height) > 1'000'000)
      throw ImageError("a side of it is over the limit of a million pixels");
  }

  [[noreturn]] static void fail(png_struct*, const char* why) { throw ImageError(why); }
  static void ignore(png_struct*, const char*) {}

  void use_native_byte_order() {
    if constexpr (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) png_set_swap(png_);
  }

  png_struct* png_;
  png_info* info_;
  bool is_reading_;
};

} // namespace sylvite::Internal
