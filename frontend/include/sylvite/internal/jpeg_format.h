// JPEG files, through libjpeg.
#pragma once

#include <sylvite/internal/image_file.h>

#include <jpeglib.h>

#include <jerror.h>

namespace sylvite::Internal {

/// libjpeg's state for one file. Its errors are thrown, and so are the warnings that pixels are
/// lost, which it would otherwise fill with grey or with noise.
template <typename State>
struct JpegSession {
  JpegSession() {
    state.err = jpeg_std_error(&errors);
    errors.error_exit = fail;
    errors.emit_message = [](j_common_ptr common, int) {
      for (const int loss : {JWRN_JPEG_EOF, JWRN_HIT_MARKER, JWRN_HUFF_BAD_CODE, JWRN_MUST_RESYNC,
                             JWRN_BOGUS_PROGRESSION})
        if (common->err->msg_code == loss) fail(common);
    };
  }
  JpegSession(const JpegSession&) = delete;
  JpegSession& operator=(const JpegSession&) = delete;
  ~JpegSession() { jpeg_destroy(reinterpret_cast<j_common_ptr>(&state)); }

  [[noreturn]] static void fail(j_common_ptr common) {
    char why[JMSG_LENGTH_MAX];
    common->err->format_message(common, why);
    throw ImageError(why);
  }

  State state{};
  jpeg_error_mgr errors{};
};

inline Pixels read_jpeg(std::FILE* file) {
  JpegSession<jpeg_decompress_struct> session;
  jpeg_decompress_struct* jpeg = &session.state;
  jpeg_create_decompress(jpeg);
  jpeg_stdio_src(jpeg, file);
  jpeg_read_header(jpeg, TRUE);
  if (jpeg->num_components != 1 && jpeg->num_components != 3)
    throw ImageError("only grey and RGB JPEG files are supported");

  Pixels pixels = allocate_pixels(8, jpeg->image_width, jpeg->image_height, jpeg->num_components);
  jpeg_start_decompress(jpeg);
  for (const int y : pixels.dim(1)) {
    uint8_t* row = row_of(pixels, y);
    jpeg_read_scanlines(jpeg, &row, 1);
  }
  jpeg_finish_decompress(jpeg);
  return pixels;
}

inline void write_jpeg(const Pixels& pixels, std::FILE* file) {
  constexpr int quality = 99;
  if (pixels.channels() != 1 && pixels.channels() != 3)
    throw ImageError("JPEG holds 1 or 3 channels");
  JpegSession<jpeg_compress_struct> session;
  jpeg_compress_struct* jpeg = &session.state;
  jpeg_create_compress(jpeg);
  jpeg_stdio_dest(jpeg, file);
  jpeg->image_width = pixels.width();
  jpeg->image_height = pixels.height();
  jpeg->input_components = pixels.channels();
  jpeg->in_color_space = pixels.channels() == 1 ? JCS_GRAYSCALE : JCS_RGB;
  jpeg_set_defaults(jpeg);
  jpeg_set_quality(jpeg, quality, TRUE);

  jpeg_start_compress(jpeg, TRUE);
  for (const int y : pixels.dim(1)) {
    uint8_t* row = row_of(pixels, y);
    jpeg_write_scanlines(jpeg, &row, 1);
  }
  jpeg_finish_compress(jpeg);
}

} // namespace sylvite::Internal
