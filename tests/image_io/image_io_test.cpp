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

/// Writes the kinds of PNG that save_image does not, from one byte for each sample.
void write_png(const std::string& path, const Buffer<uint8_t>& samples, int bits, int colour_type,
               int interlace, const std::vector<png_color>& palette = {},
               const std::vector<png_byte>& opacities = {}) {
  const Internal::File file = Internal::open_file(path, "wb");
  png_struct* png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_info* info = png_create_info_struct(png);
  png_init_io(png, file.get());
  png_set_IHDR(png, info, samples.width(), samples.height(), bits, colour_type, interlace, 0, 0);
  if (!palette.empty()) png_set_PLTE(png, info, palette.data(), static_cast<int>(palette.size()));
  if (!opacities.empty())
    png_set_tRNS(png, info, opacities.data(), static_cast<int>(opacities.size()), nullptr);
  png_write_info(png, info);
  png_set_packing(png);
  for (int passes = png_set_interlace_handling(png); passes > 0; --passes)
    for (const int y : samples.dim(1)) png_write_row(png, &samples(0, y));
  png_write_end(png, nullptr);
  png_destroy_write_struct(&png, &info);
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

TEST_CASE("palettes, transparency, small depths and interlacing become plain channels") {
  const ScratchFolder folder;
  Buffer<uint8_t> codes = random_image<uint8_t>(1);
  codes.for_each_value([](uint8_t& code) { code %= 4; });
  const std::vector<png_color> palette{{9, 8, 7}, {60, 50, 40}, {1, 2, 3}, {255, 0, 128}};
  const std::vector<png_byte> opacities{0, 77, 200, 255};
  for (const int interlace : {PNG_INTERLACE_NONE, PNG_INTERLACE_ADAM7}) {
    write_png(folder / "grey.png", codes, 2, PNG_COLOR_TYPE_GRAY, interlace);
    write_png(folder / "palette.png", codes, 4, PNG_COLOR_TYPE_PALETTE, interlace, palette,
              opacities);
    const Buffer<uint8_t, 2> grey = load_image(folder / "grey.png");
    const Buffer<uint8_t, 3> colour = load_image(folder / "palette.png");
    codes.for_each_element([&](int x, int y) {
      CHECK(grey(x, y) == codes(x, y) * 85);
      CHECK(colour(x, y, 1) == palette[codes(x, y)].green);
      CHECK(colour(x, y, 3) == opacities[codes(x, y)]);
    });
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

} // namespace
} // namespace sylvite::Tools
