#include <sylvite/buffer.h>
#include <sylvite/image_io.h>

#include "scratch_folder.h"

#include <doctest/doctest.h>

#include <random>

namespace sylvite::Tools {
namespace {

using doctest::Contains;
using testing::ScratchFolder;

template <typename T>
Buffer<T> random_image(int channels) {
  std::mt19937 random(channels);
  Buffer<T> image = channels == 1 ? Buffer<T>(13, 9) : Buffer<T>(13, 9, channels);
  image.for_each_value([&](T& sample) { sample = static_cast<T>(random()); });
  return image;
}

template <typename T>
int largest_difference(const Buffer<T>& a, const Buffer<T>& b) {
  int largest = 0;
  a.for_each_value([&](int p, int q) { largest = std::max(largest, std::abs(p - q)); }, b);
  return largest;
}

Buffer<> read(const std::string& path) {
  return load_image(path);
}

/// The kinds of PNG that save_image does not write.
struct PngKind {
  int colour_type;
  int bits;
  bool has_transparency; ///< A tRNS chunk: opacities for a palette, or else one clear colour.
  int interlace;

  bool has_palette() const { return colour_type == PNG_COLOR_TYPE_PALETTE; }
};

/// Channel 3 is the opacity.
uint8_t palette_entry(int code, int channel) {
  return static_cast<uint8_t>(37 * code + 91 * channel + 5);
}

/// The clear colour is that of the first pixel.
void write_png(const std::string& path, const Buffer<uint16_t>& codes, const PngKind& kind) {
  const Internal::File file = Internal::open_file(path, "wb");
  png_struct* png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_info* info = png_create_info_struct(png);
  png_init_io(png, file.get());
  png_set_IHDR(png, info, codes.width(), codes.height(), kind.bits, kind.colour_type,
               kind.interlace, 0, 0);
  std::vector<png_color> palette;
  std::vector<png_byte> opacities;
  for (int code = 0; kind.has_palette() && code < 1 << kind.bits; ++code) {
    palette.push_back({palette_entry(code, 0), palette_entry(code, 1), palette_entry(code, 2)});
    opacities.push_back(palette_entry(code, 3));
  }
  if (kind.has_palette()) png_set_PLTE(png, info, palette.data(), 1 << kind.bits);
  const auto first = [&](int c) { return codes(0, 0, c % codes.channels()); };
  png_color_16 clear{0, first(0), first(1), first(2), first(0)};
  if (kind.has_transparency)
    png_set_tRNS(png, info, opacities.data(), static_cast<int>(opacities.size()), &clear);
  png_write_info(png, info);
  png_set_packing(png);
  for (int passes = png_set_interlace_handling(png); passes > 0; --passes) {
    for (const int y : codes.dim(1)) {
      std::vector<png_byte> row;
      codes.sliced(1, y).transposed(0, 1).for_each_element([&](int c, int x) {
        if (kind.bits == 16) row.push_back(codes(x, y, c) >> 8);
        row.push_back(codes(x, y, c) & 0xff);
      });
      png_write_row(png, row.data());
    }
  }
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
}

/// What a sample should load as, from 0 to 1.
double brightness(const Buffer<uint16_t>& codes, const PngKind& kind, int x, int y, int c) {
  if (kind.has_palette()) return palette_entry(codes(x, y, 0), c) / 255.0;
  if (c < codes.channels()) return codes(x, y, c) / ((1 << kind.bits) - 1.0);
  for (const int channel : codes.dim(2))
    if (codes(x, y, channel) != codes(0, 0, channel)) return 1;
  return 0;
}

/// Rewrites a JPEG file's coefficients as several scans.
void make_progressive(const std::string& from, const std::string& to) {
  const Internal::File source = Internal::open_file(from, "rb");
  const Internal::File target = Internal::open_file(to, "wb");
  Internal::JpegSession<jpeg_decompress_struct> reader;
  Internal::JpegSession<jpeg_compress_struct> writer;
  jpeg_create_decompress(&reader.state);
  jpeg_create_compress(&writer.state);
  jpeg_stdio_src(&reader.state, source.get());
  jpeg_stdio_dest(&writer.state, target.get());
  jpeg_read_header(&reader.state, TRUE);
  jvirt_barray_ptr* const coefficients = jpeg_read_coefficients(&reader.state);
  jpeg_copy_critical_parameters(&reader.state, &writer.state);
  jpeg_simple_progression(&writer.state);
  jpeg_write_coefficients(&writer.state, coefficients);
  jpeg_finish_compress(&writer.state);
}

TEST_CASE_TEMPLATE("lossless formats give back what was saved", T, uint8_t, uint16_t) {
  const ScratchFolder folder;
  const std::pair<const char*, int> files[] = {{"a.png", 1}, {"a.png", 2}, {"a.png", 3},
                                               {"a.PNG", 4}, {"a.pgm", 1}, {"a.ppm", 3},
                                               {"a.npy", 1}, {"a.npy", 5}, {"a.mat", 3}};
  for (const auto& [name, channels] : files) {
    const Buffer<T> image = random_image<T>(channels);
    save_image(image, folder / name);
    const Buffer<T> loaded = load_image(folder / name);
    CHECK(largest_difference(image, loaded) == 0);
  }
}

TEST_CASE("the functions for one format pay no heed to a file's name") {
  const ScratchFolder folder;
  const Buffer<uint8_t> image = random_image<uint8_t>(3);
  Buffer<uint8_t> loaded;
  REQUIRE(save_png(image, folder / "picture.ppm"));
  CHECK(!load(folder / "picture.ppm", &loaded));
  REQUIRE(load_png(folder / "picture.ppm", &loaded));
  CHECK(largest_difference(image, loaded) == 0);
  CHECK(!save_pgm(image, folder / "colour"));
}

TEST_CASE("JPEG gives back nearly what was saved") {
  const ScratchFolder folder;
  const Buffer<uint8_t> grey = random_image<uint8_t>(1);
  Buffer<uint8_t> tinted(13, 9, 3);
  tinted.fill([&](int x, int y, int c) { return grey(x, y) / 2 + 40 * c; });
  for (const Buffer<uint8_t>& image : {grey, tinted}) {
    save_image(image, folder / "a.jpg");
    CHECK(largest_difference<uint8_t>(image, load_image(folder / "a.jpg")) <= 4);
  }
}

TEST_CASE("a view is saved as what it shows") {
  const ScratchFolder folder;
  const Buffer<uint8_t> image = random_image<uint8_t>(3);
  save_image(image.cropped(0, 2, 5).transposed(0, 1), folder / "a.png");
  Runtime::Buffer<uint8_t, 3> loaded;
  loaded = load_image(folder / "a.png");
  CHECK(loaded.height() == 5);
  loaded.for_each_element(
      [&](int x, int y, int c) { CHECK(loaded(x, y, c) == image(y + 2, x, c)); });
}

TEST_CASE("every kind of PNG loads as plain channels") {
  const ScratchFolder folder;
  const auto check = [&](int channels, const PngKind& kind) {
    Buffer<uint16_t> codes(13, 9, channels);
    std::mt19937 random(kind.bits);
    codes.for_each_value([&](uint16_t& code) { code = random() % (1 << kind.bits); });
    write_png(folder / "a.PNG", codes, kind);
    Buffer<double> loaded = load_and_convert_image(folder / "a.PNG");
    if (loaded.dimensions() == 2) loaded.add_dimension();
    INFO("colour type ", kind.colour_type, " of ", kind.bits, " bits");
    REQUIRE(loaded.channels() == (kind.has_palette() ? 3 : channels) + kind.has_transparency);
    double worst = 0;
    loaded.for_each_element([&](int x, int y, int c) {
      worst = std::max(worst, std::abs(loaded(x, y, c) - brightness(codes, kind, x, y, c)));
    });
    CHECK(worst < 1e-9);
  };
  for (const int interlace : {PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7}) {
    for (const int bits : {1, 2, 4, 8, 16}) {
      for (const bool is_clear : {false, true}) {
        check(1, {PNG_COLOR_TYPE_GRAY, bits, is_clear, interlace});
        if (bits <= 8) check(1, {PNG_COLOR_TYPE_PALETTE, bits, is_clear, interlace});
        if (bits >= 8) check(3, {PNG_COLOR_TYPE_RGB, bits, is_clear, interlace});
      }
      if (bits >= 8) check(2, {PNG_COLOR_TYPE_GRAY_ALPHA, bits, false, interlace});
      if (bits >= 8) check(4, {PNG_COLOR_TYPE_RGB_ALPHA, bits, false, interlace});
    }
  }
}

TEST_CASE("a PNG file with any one byte changed is an error") {
  const ScratchFolder folder;
  Buffer<uint16_t> codes(5, 3, 1);
  write_png(folder / "a.png", codes.fill(1), {PNG_COLOR_TYPE_PALETTE, 1, true, PNG_INTERLACE_NONE});
  const std::string whole = folder.read("a.png");
  const size_t end_chunk = whole.size() - 12;
  for (size_t at = 0; at < end_chunk; ++at) {
    std::string changed = whole;
    changed[at] ^= 1;
    INFO("byte ", at);
    CHECK_THROWS_WITH_AS(read(folder.write("a.png", changed)), Contains("a.png"), RuntimeError);
  }
}

TEST_CASE("a progressive JPEG loads as a baseline one does, and neither loads with a piece lost") {
  const ScratchFolder folder;
  for (const int channels : {1, 3}) {
    save_image(random_image<uint8_t>(channels), folder / "a.jpg");
    make_progressive(folder / "a.jpg", folder / "b.JPEG");
    CHECK(largest_difference<uint8_t>(read(folder / "a.jpg"), read(folder / "b.JPEG")) == 0);
    for (const std::string name : {"a.jpg", "b.JPEG"}) {
      std::string bytes = folder.read(name);
      bytes.erase(bytes.size() - 12, 10);
      CHECK_THROWS_WITH(read(folder.write(name, bytes)), Contains("Corrupt JPEG data"));
    }
  }
}

TEST_CASE("16-bit samples are big-endian in a file, and a PGM header may have comments") {
  const ScratchFolder folder;
  const Buffer<uint16_t> image(
      load_image(folder.write("a.pgm", "P5 # two\r\n2\t1\n# samples\n65535\n\x01\x02\x03\x04")));
  CHECK(image(0, 0) == 0x0102);
  CHECK(image(1, 0) == 0x0304);
  save_image(image, folder / "a.png");
  png_image png{.version = PNG_IMAGE_VERSION};
  uint16_t samples[2] = {};
  REQUIRE(png_image_begin_read_from_file(&png, (folder / "a.png").c_str()));
  REQUIRE(png_image_finish_read(&png, nullptr, samples, 0, nullptr));
  CHECK(samples[1] == 0x0304);
}

TEST_CASE("a plain PGM file loads as an editor saves it") {
  const ScratchFolder folder;
  const Buffer<uint8_t> image =
      read(folder.write("a.pgm", "\xef\xbb\xbfP2\r\n# Two rows.\r\n2 2\r\n99\r\n1\t2\r\n3 45"));
  CHECK(std::vector<int>(image.begin(), image.end()) == std::vector{1, 2, 3, 45});
  CHECK_THROWS_WITH(read(folder.write("a.pgm", "P2 1 1 9 10")), Contains("maximum"));
  CHECK_THROWS_WITH(read(folder.write("a.pgm", "P2 1 1 9# Nine.\n1 2")), Contains("more samples"));
}

TEST_CASE("NumPy's last axis is x, whatever the order in the file") {
  const ScratchFolder folder;
  const auto npy = [&](const std::string& fields, const std::string& data) {
    const std::string start("\x93NUMPY\1\0", 8);
    return read(folder.write("a.npy", start + char(fields.size()) + '\0' + fields + data));
  };
  const Buffer<int8_t> rows =
      npy("{'descr': '|i1', 'fortran_order': False, 'shape': (2, 3), }", "abcdef");
  const Buffer<int8_t> columns =
      npy("{'shape': (2, 3), 'descr': '|i1', 'fortran_order': True}", "adbecf");
  CHECK(rows.width() == 3);
  CHECK(rows(0, 1) == 'd');
  CHECK(largest_difference(rows, columns) == 0);
  CHECK(npy("{'descr': '>u2', 'fortran_order': False, 'shape': ()}", "\1\2").as<uint16_t>()() ==
        258);
  CHECK_THROWS_WITH(npy("{'descr': '<c8', 'fortran_order': False, 'shape': ()}", ""),
                    Contains("not bools"));
  CHECK_THROWS_WITH(npy("{'descr': '<f4', 'fortran_order': False, 'shape': (9999999999,)}", ""),
                    Contains("limit"));
  CHECK_THROWS_WITH(npy("{'descr': '|u1', 'fortran_order': False, 'shape': (3000000000,)}", ""),
                    Contains("limit"));
}

TEST_CASE("a .tmp file has four dimensions, and a TIFF file holds floats as they are") {
  const ScratchFolder folder;
  const Buffer<float> image = random_image<float>(3);
  save_image(image, folder / "a.tmp");
  const Buffer<float, 4> loaded = load_image(folder / "a.tmp");
  CHECK(loaded(12, 7, 2, 0) == image(12, 7, 2));
  save_image(loaded, folder / "a.tiff");
  CHECK(folder.read("a.tiff").substr(12, 4) ==
        std::string(reinterpret_cast<const char*>(&image(0, 0, 1)), 4));
}

TEST_CASE("conversions scale white to white, and clamp floats") {
  const ScratchFolder folder;
  float values[1][4] = {{-1, 0.2F, 1, 7}};
  convert_and_save_image(Buffer<float>(values), folder / "a.png");
  CHECK(read(folder / "a.png").type() == UInt(16));
  const Buffer<uint8_t> bytes = load_and_convert_image(folder / "a.png");
  CHECK(std::vector(bytes.begin(), bytes.end()) == std::vector<uint8_t>{0, 51, 255, 255});
  CHECK(ImageTypeConversion::convert_image<uint16_t>(bytes)(1, 0) == 51 * 257);
  CHECK(ImageTypeConversion::convert_image(bytes, Float(32)).as<float>()(1, 0) == 0.2F);

  Buffer<float> floats;
  CHECK_THROWS_WITH_AS(floats = load_image(folder / "a.png"), Contains("load_and_convert_image"),
                       RuntimeError);
}

TEST_CASE("a file that is cut short anywhere is an error that names it") {
  const ScratchFolder folder;
  for (const std::string name : {"a.png", "a.jpg", "a.ppm"}) {
    save_image(random_image<uint8_t>(3), folder / name);
    const std::string whole = folder.read(name);
    for (size_t size = 0; size < whole.size(); size += 7)
      CHECK_THROWS_WITH_AS(read(folder.write(name, whole.substr(0, size))), Contains(name.c_str()),
                           RuntimeError);
    CHECK(read(folder.write(name, whole)).width() == 13);
  }
}

TEST_CASE("an unreadable file is an error that says why") {
  const ScratchFolder folder;
  CHECK_THROWS_WITH(read(folder / "absent.png"), Contains("No such file"));
  CHECK_THROWS_WITH(read(folder.write("text.png", "Dear reader, ...")), Contains("Not a PNG"));
  CHECK_THROWS_WITH(read(folder.write("a.gif", "GIF89a")), Contains(".png .jpg"));
  CHECK_THROWS_WITH(read(folder.write("vast.pgm", "P5 99999 99999 255\n")), Contains("limit"));
  Buffer<uint8_t> image;
  CHECK(!load(folder / "text.png", &image));
}

TEST_CASE("a failed save leaves the old file, and no other") {
  const ScratchFolder folder;
  const std::string path = folder.write("a.jpg", "old");
  CHECK_THROWS_WITH(save_image(random_image<uint8_t>(4), path), Contains("1 or 3 channels"));
  CHECK_THROWS_WITH(save_image(random_image<float>(3), path), Contains("float32"));
  CHECK(!save(random_image<uint8_t>(3), folder / "absent/a.png"));
  CHECK(folder.read("a.jpg") == "old");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("a save follows a link, and writes through a pipe") {
  const ScratchFolder folder;
  const Buffer<uint8_t> image = random_image<uint8_t>(1);
  std::filesystem::create_symlink(folder.write("real.pgm", "old"), folder / "link.pgm");
  save_image(image, folder / "link.pgm");
  CHECK(read(folder / "real.pgm").width() == 13);

  const std::string pipe = folder / "pipe.pgm";
  REQUIRE(mkfifo(pipe.c_str(), S_IRWXU) == 0);
  const Internal::File reader = Internal::open_file(pipe, "r+");
  save_image(image, pipe);
  REQUIRE(std::filesystem::is_fifo(pipe));
  CHECK(std::getc(reader.get()) == 'P');
}

} // namespace
} // namespace sylvite::Tools
