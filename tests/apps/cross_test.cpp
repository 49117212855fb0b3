// The demo's pipelines as object files for each architecture, run under qemu.
#include "demo/mat_vec.h"
#include "demo/sharpen.h"
#include "scratch_folder.h"

#include <doctest/doctest.h>

#include <random>

namespace sylvite::apps {
namespace {

constexpr int size = 128;
constexpr int width = 75;
constexpr int height = 29;

/// Reads a matrix, a vector and a photo, and writes their product and the sharpened photo.
constexpr const char* driver = R"(
  #include <sylvite/abi.h>
  #include <stdio.h>
  int multiply(halide_buffer_t*, halide_buffer_t*, halide_buffer_t*, float, halide_buffer_t*);
  int sharpen(halide_buffer_t*, halide_buffer_t*);

  #define BUFFER(data, code, rank, shape) \
    &(halide_buffer_t){.host = (uint8_t*)data, .type = {code, 8 * sizeof *data, 1}, \
                       .dimensions = rank, .dim = shape}
  int8_t matrix[SIZE * SIZE], vector[SIZE];
  float scale[SIZE], product[SIZE];
  uint8_t photo[WIDTH * HEIGHT], sharp[WIDTH * HEIGHT];

  int main(void) {
    halide_dimension_t line[] = {{0, SIZE, 1}};
    halide_dimension_t blocks[] = {{0, 4, 1}, {0, SIZE, 4}, {0, SIZE / 4, 4 * SIZE}};
    halide_dimension_t plane[] = {{0, WIDTH, 1}, {0, HEIGHT, WIDTH}, {0, 1, 0}};
    for (int i = 0; i < SIZE; ++i) scale[i] = 1 << i % 3;
    return !fread(matrix, sizeof matrix, 1, stdin) || !fread(vector, sizeof vector, 1, stdin) ||
           !fread(photo, sizeof photo, 1, stdin) ||
           multiply(BUFFER(matrix, halide_type_int, 3, blocks),
                    BUFFER(scale, halide_type_float, 1, line),
                    BUFFER(vector, halide_type_int, 1, line), 0.5f,
                    BUFFER(product, halide_type_float, 1, line)) ||
           sharpen(BUFFER(photo, halide_type_uint, 3, plane),
                   BUFFER(sharp, halide_type_uint, 3, plane)) ||
           !fwrite(product, sizeof product, 1, stdout) || !fwrite(sharp, sizeof sharp, 1, stdout);
  })";

template <typename T>
std::string bytes_of(const Buffer<T>& buffer) {
  return {reinterpret_cast<const char*>(buffer.data()), buffer.size_in_bytes()};
}

TEST_CASE("object code for either architecture gives the values of this one") {
  std::mt19937 random(5);
  Buffer<int8_t> matrix(4, size, size / 4), vector(size);
  Buffer<uint8_t> photo(width, height, 1);
  for (Buffer<int8_t> operand : {matrix, vector}) {
    operand.for_each_value([&](int8_t& value) { value = static_cast<int8_t>(random()); });
  }
  photo.for_each_value([&](uint8_t& value) { value = static_cast<uint8_t>(random()); });

  Buffer<float> product(size);
  product.fill(0);
  matrix.for_each_element([&](int lane, int i, int block) {
    product(i) +=
        0.5f * static_cast<float>((1 << i % 3) * matrix(lane, i, block) * vector(4 * block + lane));
  });
  ImageParam in(UInt(8), 3, "in");
  in.set(photo);
  const Buffer<uint8_t> sharp = sharpen(in, get_host_target()).realize({width, height, 1});

  for (const std::string name :
       {"arm-64-linux-arm_dot_prod", "arm-64-linux", "x86-64-linux-avx2"}) {
    INFO(name);
    const Target target(name);
    const std::string arch = target.arch == Target::ARM ? "aarch64" : "x86_64";
    const testing::ScratchFolder folder;
    MatVec mat_vec(size);
    mat_vec.in_integers(target).compile_to_object(folder / "a.o", mat_vec.arguments(), "multiply",
                                                  target);
    sharpen(in, target).compile_to_object(folder / "b.o", {in}, "sharpen", target);
    folder.write("driver.c", driver);
    folder.write("in", bytes_of(matrix) + bytes_of(vector) + bytes_of(photo));
    const std::string command =
        "cd '" + folder.path() + "' && " + arch + "-linux-gnu-gcc -static -I '" ABI_FOLDER "'" +
        " -DSIZE=" + std::to_string(size) + " -DWIDTH=" + std::to_string(width) +
        " -DHEIGHT=" + std::to_string(height) + " driver.c a.o b.o -o driver && qemu-" + arch +
        " -cpu max driver <in >out";
    REQUIRE(std::system(command.c_str()) == 0);
    CHECK((folder.read("out") == bytes_of(product) + bytes_of(sharp)));
  }
}

} // namespace
} // namespace sylvite::apps
